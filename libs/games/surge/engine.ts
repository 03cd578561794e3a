import { assertSeed, Random } from '../random';
import {
  type Action,
  CELLS,
  CHARGE_MAX,
  COMBO_MAX,
  COMBO_WINDOW_MS,
  type Direction,
  DIRECTIONS,
  MERGES_PER_LEVEL,
  riseIntervalMs,
  SIZE,
} from './constants';

export type SpawnCause = 'opening' | 'feed' | 'rise';

/** Hears of each change to the cells as it happens. */
export interface BoardObserver {
  spawned(cell: number, value: number, cause: SpawnCause): void;
  slid(from: number, to: number): void;
  merged(from: number, into: number): void;
  rose(): void;
  vented(): void;
}

const OPENING_TILES = 4;
const BOTTOM_ROW = CELLS - SIZE;

/** How to walk the board for a move: from a corner on the wall, `inward` along each line. */
const WALKS = {
  up: { corner: 0, inward: SIZE, nextLine: 1 },
  right: { corner: SIZE - 1, inward: -1, nextLine: SIZE },
  down: { corner: BOTTOM_ROW, inward: -SIZE, nextLine: 1 },
  left: { corner: 0, inward: 1, nextLine: SIZE },
};

function walkFor(direction: Direction): (typeof WALKS)[Direction] {
  if (direction === 'down') return WALKS.down;
  if (direction === 'left') return WALKS.left;
  if (direction === 'right') return WALKS.right;
  if (direction === 'up') return WALKS.up;
  throw new TypeError(`A direction is one of ${DIRECTIONS.join(', ')}.`);
}

/** The rules of Surge. Read its fields freely, and change them only through `advance` and `act`. */
export class Engine {
  /** log2 of each tile in row-major order, and 0 for an empty cell. */
  readonly cells = new Uint8Array(CELLS);
  over = false;
  score = 0;
  combo = 1;
  charge = 0;
  ventArmed = true;
  moves = 0;
  merges = 0;
  elapsedMs = 0;
  comboEndsAtMs = 0;
  riseDueAtMs = riseIntervalMs(0);
  private readonly random: Random;

  constructor(
    readonly seed: number,
    private readonly observer?: BoardObserver,
  ) {
    assertSeed(seed);
    this.random = new Random(seed);
    for (let tile = 0; tile < OPENING_TILES; tile++) {
      const cell = this.pickEmpty(SIZE, CELLS);
      this.spawn(cell, this.random.draw() > 0.8 ? 2 : 1, 'opening');
    }
  }

  get level(): number {
    return Math.floor(this.merges / MERGES_PER_LEVEL);
  }

  get bestTile(): number {
    let best = 0;
    for (let cell = 0; cell < CELLS; cell++) best = Math.max(best, this.cells[cell]);
    return best === 0 ? 0 : 1 << best;
  }

  get canVent(): boolean {
    return !this.over && this.ventArmed && this.charge >= CHARGE_MAX;
  }

  /** Lets time run on to `atMs` from the start of the run. It never runs back. */
  advance(atMs: number): void {
    if (this.over || atMs <= this.elapsedMs) return;
    this.elapsedMs = atMs;
    if (atMs >= this.comboEndsAtMs) this.combo = 1;
    while (!this.over && this.riseDueAtMs <= atMs) this.rise();
  }

  /** Acts at the current time, and returns whether that changed anything. */
  act(action: Action): boolean {
    return action === 'vent' ? this.vent() : this.move(action);
  }

  /** The directions that would change the board. */
  legalMoves(): Direction[] {
    return DIRECTIONS.filter((direction) => this.clone().move(direction));
  }

  /** An independent copy, with the same draws to come and no observer. */
  clone(): Engine {
    const copy = new Engine(this.seed);
    copy.cells.set(this.cells);
    copy.random.state = this.random.state;
    copy.over = this.over;
    copy.score = this.score;
    copy.combo = this.combo;
    copy.charge = this.charge;
    copy.ventArmed = this.ventArmed;
    copy.moves = this.moves;
    copy.merges = this.merges;
    copy.elapsedMs = this.elapsedMs;
    copy.comboEndsAtMs = this.comboEndsAtMs;
    copy.riseDueAtMs = this.riseDueAtMs;
    return copy;
  }

  private move(direction: Direction): boolean {
    const { corner, inward, nextLine } = walkFor(direction);
    if (this.over) return false;
    const { cells, observer } = this;
    let slid = false;
    let merges = 0;
    let mergedSum = 0;
    let charge = 0;

    for (let line = 0, wall = corner; line < SIZE; line++, wall += nextLine) {
      let to = wall;
      let mergeable = 0;
      for (let depth = 0, from = wall; depth < SIZE; depth++, from += inward) {
        const power = cells[from];
        if (power === 0) continue;
        cells[from] = 0;
        if (power === mergeable) {
          cells[to - inward] = power + 1;
          observer?.merged(from, to - inward);
          mergeable = 0;
          merges++;
          mergedSum += 2 << power;
          charge += power + 1;
        } else {
          cells[to] = power;
          if (from !== to) {
            observer?.slid(from, to);
            slid = true;
          }
          mergeable = power;
          to += inward;
        }
      }
    }

    if (merges > 0) {
      this.score += mergedSum * this.combo;
      this.combo = Math.min(COMBO_MAX, this.combo + merges);
      this.comboEndsAtMs = this.elapsedMs + COMBO_WINDOW_MS;
      this.charge = Math.min(CHARGE_MAX, this.charge + charge);
      this.merges += merges;
    } else if (!slid) {
      return false;
    }
    this.moves++;
    this.feed();
    return true;
  }

  private feed(): void {
    for (let row = BOTTOM_ROW; row >= SIZE; row -= SIZE) {
      const cell = this.pickEmpty(row, row + SIZE);
      if (cell >= 0) return this.spawn(cell, this.random.draw() > 0.85 ? 2 : 1, 'feed');
    }
  }

  private vent(): boolean {
    if (!this.canVent) return false;
    this.cells.copyWithin(SIZE, 0).fill(0, 0, SIZE);
    this.charge = 0;
    this.ventArmed = false;
    this.observer?.vented();
    return true;
  }

  private rise(): void {
    const { cells, random, level } = this;
    for (let cell = 0; cell < SIZE; cell++) if (cells[cell] !== 0) this.over = true;
    cells.copyWithin(0, SIZE).fill(0, BOTTOM_ROW);
    this.ventArmed = true;
    this.observer?.rose();
    if (this.over) return;

    const columns = [0, 1, 2, 3, 4];
    for (let last = SIZE - 1; last > 0; last--) {
      const other = random.pick(last + 1);
      [columns[last], columns[other]] = [columns[other], columns[last]];
    }
    const count = Math.min(4, 2 + Math.floor(level / 4));
    for (let tile = 0; tile < count; tile++) {
      const draw = random.draw();
      const power = draw > 0.9 && level >= 8 ? 3 : draw > 0.72 ? 2 : 1;
      this.spawn(BOTTOM_ROW + columns[tile], power, 'rise');
    }
    this.riseDueAtMs += riseIntervalMs(level);
  }

  /** Picks among the empty cells from `first` up to `end`. With none, gives -1 and draws nothing. */
  private pickEmpty(first: number, end: number): number {
    let empty = 0;
    let count = 0;
    // A bit mask in place of branches: which cells are empty is too random for a CPU to predict.
    for (let cell = first; cell < end; cell++) {
      const isEmpty = (this.cells[cell] - 1) >>> 31;
      empty |= isEmpty << cell;
      count += isEmpty;
    }
    if (count === 0) return -1;
    for (let skip = this.random.pick(count); skip > 0; skip--) empty &= empty - 1;
    return 31 - Math.clz32(empty & -empty);
  }

  private spawn(cell: number, power: number, cause: SpawnCause): void {
    this.cells[cell] = power;
    this.observer?.spawned(cell, 1 << power, cause);
  }
}
