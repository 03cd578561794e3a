import { BOARD_LIMITS, type Course } from '#contracts';
import { Board } from './board';
import type { BoardKind, Shelf } from './board-kinds';
import type { Order } from './order';
import { nextTurn } from './turns';

interface KeptBoard {
  board: Board;
  shelf: Shelf;
  /** Set until the board is whole. */
  filling?: Promise<void>;
}

export type LadderLimits = Record<'sliceRuns' | 'unkeptRuns', number>;

const everyRun = (): boolean => true;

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
    private readonly limits: LadderLimits = BOARD_LIMITS,
  ) {
    this.allTime = this.newBoard();
  }

  get isRound(): boolean {
    return this.course.competition !== undefined;
  }

  add(slot: number): void {
    this.revision++;
    this.allTime.add(slot);
    for (const { board } of this.kept.values()) board.add(slot);
  }

  remove(slot: number): void {
    this.revision++;
    this.allTime.remove(slot);
    for (const { board } of this.kept.values()) board.remove(slot);
  }

  /** A board that no later run reaches, for one read. */
  newBoard(kind?: BoardKind): Board {
    return new Board(this.order, this.id, kind?.admits ?? everyRun);
  }

  /** Hands a board to `use` once it is whole. It may be out of date as soon as `use` has returned. */
  async read<T>(kind: BoardKind | undefined, use: (board: Board) => T): Promise<T> {
    if (!kind) return use(this.allTime);
    if (this.allTime.run.size <= this.limits.unkeptRuns) {
      const board = this.newBoard(kind);
      board.fill(this.allTime, Infinity);
      return use(board);
    }

    const kept = this.kept.get(kind.key) ?? this.keep(kind);
    this.kept.delete(kind.key);
    this.kept.set(kind.key, kept);
    kept.shelf = kind.shelf;
    if (!kept.filling) return use(kept.board);
    await kept.filling;
    return this.read(kind, use);
  }

  /** Fills a board a slice at a time, so that other reads are answered meanwhile. */
  private keep(kind: BoardKind): KeptBoard {
    const kept: KeptBoard = { board: this.newBoard(kind), shelf: kind.shelf };
    const fill = async (): Promise<void> => {
      while (!kept.board.fill(this.allTime, this.limits.sliceRuns)) await nextTurn();
    };
    kept.filling = fill().then(() => {
      this.makeRoom(kept.shelf);
      kept.filling = undefined;
    });
    return kept;
  }

  private makeRoom(shelf: Shelf): void {
    const whole = [...this.kept].filter(([, kept]) => kept.shelf === shelf && !kept.filling);
    while (whole.length >= BOARD_LIMITS.keptBoards[shelf]) this.kept.delete(whole.shift()![0]);
  }
}
