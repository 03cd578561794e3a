import { type Direction, DIRECTIONS } from './constants';

/** Hears where each tile goes, by cell. */
export interface SlideObserver {
  slid(from: number, to: number): void;
  merged(from: number, into: number): void;
}

/** A line, be it a row or a column, is one integer: log2 of each tile, first cell lowest. */
type Line = number;
const SIZE = 5;
const BITS = 5;
const CELL = (1 << BITS) - 1;

const ONES = 0b00001_00001_00001_00001_00001;
const LOW_FOUR_BITS = ONES * 0b01111;

/** A line with 1 in each cell that is empty in the given one. */
function gapsOf(line: Line): Line {
  return ~((line | ((line & LOW_FOUR_BITS) + LOW_FOUR_BITS)) >> (BITS - 1)) & ONES;
}

/** Widens each 1 in a line of ones and zeros to all the bits of its cell. */
const maskOf = (marks: Line): number => (marks << BITS) - marks;

/** Turns rows into columns, or columns into rows. */
function transpose(lines: Line[]): void {
  const a = lines[0];
  const b = lines[1];
  const c = lines[2];
  const d = lines[3];
  const e = lines[4];
  for (let index = 0, shift = 0; index < SIZE; index++, shift += BITS) {
    lines[index] =
      ((a >> shift) & CELL) |
      (((b >> shift) & CELL) << BITS) |
      (((c >> shift) & CELL) << (2 * BITS)) |
      (((d >> shift) & CELL) << (3 * BITS)) |
      (((e >> shift) & CELL) << (4 * BITS));
  }
}

/** For each set of columns as bits, those columns from left to right. */
const COLUMNS_BY_BITS = Array.from({ length: 1 << SIZE }, (_, bits) =>
  [0, 1, 2, 3, 4].filter((column) => (bits >> column) & 1),
);

/** The tiles in the well. A tile's power is its log2, and an empty cell's is 0. */
export class Board {
  /** What the last slide made by merging: how many tiles, their sum, and the sum of their powers. */
  merges = 0;
  mergedSum = 0;
  mergedPowers = 0;

  constructor(private readonly rows: Line[] = [0, 0, 0, 0, 0]) {}

  clone(): Board {
    return new Board([...this.rows]);
  }

  powerAt(row: number, col: number): number {
    return (this.rows[row] >> (BITS * col)) & CELL;
  }

  hasTileIn(row: number): boolean {
    return this.rows[row] !== 0;
  }

  emptyColumns(row: number): readonly number[] {
    // The product gathers the five marks into five neighbouring bits.
    return COLUMNS_BY_BITS[(Math.imul(gapsOf(this.rows[row]), 0x11111) >> 16) & CELL];
  }

  /** The cell must be empty. */
  place(row: number, col: number, power: number): void {
    this.rows[row] |= power << (BITS * col);
  }

  shiftUp(): void {
    this.rows.shift();
    this.rows.push(0);
  }

  shiftDown(): void {
    this.rows.pop();
    this.rows.unshift(0);
  }

  /** Returns whether anything changed. */
  slide(direction: Direction, observer?: SlideObserver): boolean {
    const vertical = direction === 'down' || direction === 'up';
    if (!vertical && direction !== 'left' && direction !== 'right') {
      throw new TypeError(`A direction is one of ${DIRECTIONS.join(', ')}.`);
    }
    const inward = direction === 'down' || direction === 'right' ? -1 : 1;
    const lines = this.rows;
    if (!vertical) transpose(lines);
    const before = observer && [...lines];
    const changed = this.collapse(inward);
    if (observer && before) report(observer, before, lines, inward, vertical);
    if (!vertical) transpose(lines);
    return changed;
  }

  /**
   * Slides toward the first line or the last. Each of the five lanes is a stack of tiles, `a` on
   * top, and masks work all five at once: a CPU cannot predict branches on where the gaps are.
   */
  private collapse(inward: number): boolean {
    const lines = this.rows;
    const wall = inward > 0 ? 0 : SIZE - 1;
    let a = 0, b = 0, c = 0, d = 0, e = 0; // prettier-ignore

    // Push each tile, the furthest from the wall first, which leaves out the gaps.
    for (let at = SIZE - 1 - wall; at >= 0 && at < SIZE; at -= inward) {
      const line = lines[at];
      const tiles = ~maskOf(gapsOf(line));
      e ^= (e ^ d) & tiles;
      d ^= (d ^ c) & tiles;
      c ^= (c ^ b) & tiles;
      b ^= (b ^ a) & tiles;
      a ^= (a ^ line) & tiles;
    }

    // Pop them back from the wall on: one tile, or two as one where the top two are equal.
    let changed = 0;
    this.merges = this.mergedSum = this.mergedPowers = 0;
    for (let at = wall; at >= 0 && at < SIZE; at += inward) {
      const pairs = gapsOf(a ^ b) & ~gapsOf(a);
      const line = a + pairs;
      changed |= lines[at] ^ line;
      lines[at] = line;
      if (pairs !== 0) this.tally(line, pairs);
      const paired = maskOf(pairs);
      a = b ^ ((b ^ c) & paired);
      b = c ^ ((c ^ d) & paired);
      c = d ^ ((d ^ e) & paired);
      d = e & ~paired;
      e = 0;
    }
    return changed !== 0;
  }

  private tally(line: Line, merged: Line): void {
    for (let rest = merged; rest !== 0; rest &= rest - 1) {
      const power = (line >> (31 - Math.clz32(rest & -rest))) & CELL;
      this.merges++;
      this.mergedSum += 1 << power;
      this.mergedPowers += power;
    }
  }
}

/** Tells where each tile went, by lining up the tiles before a slide with those after it. */
function report(
  observer: SlideObserver,
  before: Line[],
  after: Line[],
  inward: number,
  vertical: boolean,
): void {
  const wall = inward > 0 ? 0 : SIZE - 1;
  for (let lane = 0; lane < SIZE; lane++) {
    const cell = (at: number) => (vertical ? at * SIZE + lane : lane * SIZE + at);
    const power = (line: Line) => (line >> (BITS * lane)) & CELL;
    let awaitsPartner = false;
    for (let from = wall, to = wall; from >= 0 && from < SIZE; from += inward) {
      if (power(before[from]) === 0) continue;
      if (awaitsPartner) observer.merged(cell(from), cell(to));
      else if (from !== to) observer.slid(cell(from), cell(to));
      awaitsPartner = !awaitsPartner && power(after[to]) !== power(before[from]);
      if (!awaitsPartner) to += inward;
    }
  }
}
