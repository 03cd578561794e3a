import { assertSeed, Random } from '../random';
import { Board, type SlideObserver } from './board';
import type { Action, Direction } from './constants';
import * as constants from './constants';

// Local copies, which V8 folds into compiled code as it cannot imported ones.
const {
  ACTIONS,
  CHARGE_MAX,
  COMBO_MAX,
  COMBO_WINDOW_MS,
  DIRECTIONS,
  MERGES_PER_LEVEL,
  riseIntervalMs,
  SIZE,
} = constants;

export type SpawnCause = 'opening' | 'feed' | 'rise';

/** Hears of each change to the cells as it happens. */
export interface BoardObserver extends SlideObserver {
  spawned(cell: number, value: number, cause: SpawnCause): void;
  rose(): void;
  vented(): void;
}

const VENT = ACTIONS.indexOf('vent');
const OPENING_TILES = 4;
/** Every cell below the top row, in row-major order. */
const OPENING_CELLS = Array.from({ length: SIZE * (SIZE - 1) }, (_, index) => SIZE + index);
const BOTTOM_ROW = SIZE - 1;
const INDEXES = [0, 1, 2, 3, 4];

const valueOf = (power: number): number => (power === 0 ? 0 : 1 << power);

/** The rules of Surge. Read its fields freely, and change them only through `advance` and `act`. */
export class Engine {
  board = new Board();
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
    const empty = OPENING_CELLS.slice();
    for (let tile = 0; tile < OPENING_TILES; tile++) {
      const [cell] = empty.splice(this.random.pick(empty.length), 1);
      this.spawn(Math.floor(cell / SIZE), cell % SIZE, this.random.draw() > 0.8 ? 2 : 1, 'opening');
    }
  }

  /** Tile values by row, top row first, with 0 for an empty cell. */
  get grid(): number[][] {
    return INDEXES.map((row) => INDEXES.map((col) => valueOf(this.board.powerAt(row, col))));
  }

  get level(): number {
    return Math.floor(this.merges / MERGES_PER_LEVEL);
  }

  get bestTile(): number {
    let best = 0;
    for (let row = 0; row < SIZE; row++) {
      for (let col = 0; col < SIZE; col++) best = Math.max(best, this.board.powerAt(row, col));
    }
    return valueOf(best);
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
    if (action === 'vent') return this.vent();
    return !this.over && this.board.slide(action, this.observer) && this.settle();
  }

  /** @internal `act` for a place in `ACTIONS`, as a log has it. It tells no observer of slides. */
  perform(action: number): boolean {
    if (action === VENT) return this.vent();
    return !this.over && this.board.collapse(action) && this.settle();
  }

  /** The directions that would change the board. */
  legalMoves(): Direction[] {
    return this.over ? [] : DIRECTIONS.filter((direction) => this.board.clone().slide(direction));
  }

  /** An independent copy, with the same draws to come and no observer. */
  clone(): Engine {
    const copy = new Engine(this.seed);
    copy.board = this.board.clone();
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

  /** What follows a slide that changed the board. */
  private settle(): true {
    const { board } = this;
    if (board.merges > 0) {
      this.score += board.mergedSum * this.combo;
      this.combo = Math.min(COMBO_MAX, this.combo + board.merges);
      this.comboEndsAtMs = this.elapsedMs + COMBO_WINDOW_MS;
      this.charge = Math.min(CHARGE_MAX, this.charge + board.mergedPowers);
      this.merges += board.merges;
    }
    this.moves++;
    this.feed();
    return true;
  }

  private feed(): void {
    const { board, random } = this;
    for (let row = BOTTOM_ROW; row > 0; row--) {
      const columns = board.emptyColumns(row);
      if (columns.length === 0) continue;
      // `pick` and a choice of 2 or 4, without rounding or a branch: each move waits on these.
      const col = columns[(random.draw() * columns.length) | 0];
      return this.spawn(row, col, 1 + Number(random.draw() > 0.85), 'feed');
    }
  }

  private vent(): boolean {
    if (!this.canVent) return false;
    this.board.shiftDown();
    this.charge = 0;
    this.ventArmed = false;
    this.observer?.vented();
    return true;
  }

  private rise(): void {
    const { board, random, level } = this;
    this.over = board.hasTileIn(0);
    board.shiftUp();
    this.ventArmed = true;
    this.observer?.rose();
    if (this.over) return;

    const columns = [...INDEXES];
    for (let last = SIZE - 1; last > 0; last--) {
      const other = random.pick(last + 1);
      [columns[last], columns[other]] = [columns[other], columns[last]];
    }
    const count = Math.min(4, 2 + Math.floor(level / 4));
    for (let tile = 0; tile < count; tile++) {
      const draw = random.draw();
      const power = draw > 0.9 && level >= 8 ? 3 : draw > 0.72 ? 2 : 1;
      this.spawn(BOTTOM_ROW, columns[tile], power, 'rise');
    }
    this.riseDueAtMs += riseIntervalMs(level);
  }

  private spawn(row: number, col: number, power: number, cause: SpawnCause): void {
    this.board.place(row, col, power);
    this.observer?.spawned(row * SIZE + col, valueOf(power), cause);
  }
}
