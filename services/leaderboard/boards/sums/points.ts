import type { Board } from '../runs/board';
import type { Ladder } from '../runs/ladder';
import type { RunTable } from '../runs/run-table';

/** Small, so that little more is held than the places that earn points. */
const FILL_ROWS = 256;

interface Mode {
  ladder: Ladder;
  /** Filled from the top, and only as far as it takes. */
  board: Board;
  isWhole: boolean;
  /** The runs that were last given the places. */
  placed: number[];
}

/** Which runs earn points: in each mode, the best runs of the first players. */
export class Points {
  /** By row. */
  readonly earned = new Map<number, number>();
  /** By ladder's id. */
  private readonly modes = new Map<number, Mode>();
  private readonly stale = new Set<Mode>();

  constructor(
    private readonly byPlace: readonly number[],
    ladders: Ladder[],
    private readonly runs: RunTable,
    admits: (row: number) => boolean,
  ) {
    for (const ladder of ladders) {
      const board = ladder.newBoard({ admits });
      const mode = { ladder, board, isWhole: board.fill(ladder.allTime, 0), placed: [] };
      this.modes.set(ladder.id, mode);
      this.stale.add(mode);
    }
  }

  get heldRuns(): number {
    return [...this.modes.values()].reduce((sum, { board }) => sum + board.run.size + 1, 0);
  }

  /** Takes any run of its ladders that has been listed or hidden. */
  note(row: number, isListed: boolean, withAll: boolean): void {
    const mode = this.modes.get(this.runs.ladder[row])!;
    if (isListed) mode.board.add(row);
    else mode.board.remove(row, withAll);
    this.stale.add(mode);
  }

  /** Works on one mode, and notes whose points change. Gives the rows that it read, or 0 if none is left. */
  advance(changed: Set<number>): number {
    const [mode] = this.stale;
    if (!mode) return 0;
    const { ladder, board, placed: before } = mode;
    if (!mode.isWhole && board.player.size < this.byPlace.length) {
      mode.isWhole = board.fill(ladder.allTime, FILL_ROWS);
      return FILL_ROWS;
    }

    this.stale.delete(mode);
    const after = (mode.placed = board.player.slice(0, this.byPlace.length));
    for (const [place, row] of before.entries()) {
      if (after[place] !== row && this.earned.delete(row)) changed.add(this.runs.player[row]);
    }
    for (const [place, row] of after.entries()) {
      if (before[place] === row || this.byPlace[place] === 0) continue;
      this.earned.set(row, this.byPlace[place]);
      changed.add(this.runs.player[row]);
    }
    return 1 + after.length;
  }
}
