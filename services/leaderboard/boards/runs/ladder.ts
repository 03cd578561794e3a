import { BOARD_LIMITS, type Course } from '#contracts';
import { nextSlice, type Order } from '../../index/index';
import { inTurn } from '../build-queue';
import { UTC } from '../periods';
import { Board } from './board';
import type { Filter, Group } from './filters';
import type { RunTable } from './run-table';

interface KeptBoard {
  board: Board;
  filter: Filter;
  /** Set until the board is whole. */
  filling?: Promise<void>;
}

export type Limits = Record<'sliceRows' | 'movedRuns' | 'unkeptRuns' | 'waitingBoards', number>;

/** All the boards of one round, or of a game, a mode and the rules versions that share them. */
export class Ladder {
  /** Changes whenever anything on these boards may have. */
  revision = 0;
  readonly allTime: Board;
  /** Made when first asked for, and kept up to date from then on. The least recently read is first. */
  private readonly kept = new Map<string, KeptBoard>();

  constructor(
    readonly id: number,
    readonly course: Course,
    readonly order: Order,
    private readonly runs: RunTable,
    private readonly limits: Limits,
    readonly calendar = UTC,
  ) {
    this.allTime = this.newBoard();
  }

  add(row: number): void {
    this.revision++;
    this.allTime.add(row);
    for (const { board } of this.kept.values()) board.add(row);
  }

  remove(row: number, withAll: boolean): void {
    this.revision++;
    this.allTime.remove(row, withAll);
    for (const { board } of this.kept.values()) board.remove(row, withAll);
  }

  /** For a listed run whose player has moved between these countries. */
  refile(row: number, countries: number[]): void {
    for (const { board, filter } of this.kept.values())
      if (filter.country && countries.includes(filter.country)) board.refile(row);
  }

  /** An empty board, which is not kept up to date. */
  newBoard(filter?: Pick<Filter, 'admits'>): Board {
    return new Board(this.runs, this.order, this.id, filter?.admits ?? (() => true));
  }

  /** Hands a board to `use` once it is whole. It may be out of date as soon as `use` has returned. */
  async read<T>(filter: Filter | undefined, use: (board: Board) => T): Promise<T> {
    if (!filter) return use(this.allTime);
    if (this.allTime.run.size <= this.limits.unkeptRuns) {
      const board = this.newBoard(filter);
      board.fill(this.allTime, Infinity);
      return use(board);
    }

    const kept = this.kept.get(filter.key) ?? this.keep(filter);
    this.kept.delete(filter.key);
    this.kept.set(filter.key, kept);
    kept.filter = filter;
    if (!kept.filling) return use(kept.board);
    await kept.filling;
    return this.read(filter, use);
  }

  /** Fills a board a slice at a time, so that other reads are answered meanwhile. */
  private keep(filter: Filter): KeptBoard {
    const kept: KeptBoard = { board: this.newBoard(filter), filter };
    // This sets its frontier at the top, so that it takes no run that the filling will bring.
    kept.board.fill(this.allTime, 0);
    const fill = async (): Promise<void> => {
      do await nextSlice();
      while (!kept.board.fill(this.allTime, this.limits.sliceRows));
      this.makeRoom(kept.filter.group, kept.board.run.size);
      kept.filling = undefined;
    };
    const isQueued = filter.group === 'past' || filter.group === 'team';
    kept.filling = isQueued ? inTurn(fill, this.limits) : fill();
    return kept;
  }

  private makeRoom(group: Group, runs: number): void {
    const whole = [...this.kept].filter(([, kept]) => kept.filter.group === group && !kept.filling);
    const isFull = (): boolean =>
      whole.length >= BOARD_LIMITS.keptBoards[group] ||
      (group === 'past' &&
        whole.reduce((sum, [, { board }]) => sum + board.run.size, runs) >
          BOARD_LIMITS.keptPastRuns);
    while (whole.length > 0 && isFull()) this.kept.delete(whole.shift()![0]);
  }
}
