import { type Direction, DIRECTIONS } from './constants';

/** Hears where each tile goes, by cell. */
export interface SlideObserver {
  slid(from: number, to: number): void;
  merged(from: number, into: number): void;
}

/**
 * A line, be it a row or a column, is one integer: log2 of each tile, first cell lowest. A cell has
 * five bits for that and a spare one above them, which lets one sum test all five cells.
 */
type Line = number;
const SIZE = 5;
const BITS = 6;
const CELL = 0b011111;

const ONES = 0b000001_000001_000001_000001_000001;
const FULL = ONES * CELL;

/** A line with 1 in each cell that has a tile in the given one. */
const tilesOf = (line: Line): Line => ((line + FULL) >> 5) & ONES;

/** Widens each 1 in a line of ones and zeros to all the bits of its cell. */
const maskOf = (marks: Line): number => (marks << 5) - marks;

/** Turns rows into columns, or columns into rows, by swapping cells across the diagonal. */
// prettier-ignore
function transpose(lines: Line[]): void {
  let a = lines[0], b = lines[1], c = lines[2], d = lines[3], e = lines[4];
  // In the first four lines and cells: two blocks of two by two, then a pair in each block.
  let swap = ((a >> 12) ^ c) & 0o3737;  a ^= swap << 12;  c ^= swap;
  swap = ((b >> 12) ^ d) & 0o3737;      b ^= swap << 12;  d ^= swap;
  swap = ((a >> 6) ^ b) & 0o370037;     a ^= swap << 6;   b ^= swap;
  swap = ((c >> 6) ^ d) & 0o370037;     c ^= swap << 6;   d ^= swap;
  // The last cell of each line, with its cell of the last line. Two octal digits are one cell.
  swap = ((a >> 24) ^ e) & 0o37;        a ^= swap << 24;  e ^= swap;
  swap = ((b >> 18) ^ e) & 0o3700;      b ^= swap << 18;  e ^= swap;
  swap = ((c >> 12) ^ e) & 0o370000;    c ^= swap << 12;  e ^= swap;
  swap = ((d >> 6) ^ e) & 0o37000000;   d ^= swap << 6;   e ^= swap;
  lines[0] = a; lines[1] = b; lines[2] = c; lines[3] = d; lines[4] = e;
}

const bitOf = (direction: Direction): number => 1 << DIRECTIONS.indexOf(direction);
const isIn = (set: number, direction: number): boolean => ((set >> direction) & 1) === 1;
const VERTICAL = bitOf('up') | bitOf('down');
const TO_LAST = bitOf('right') | bitOf('down');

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
    return COLUMNS_BY_BITS[(Math.imul(tilesOf(this.rows[row]) ^ ONES, 0x108421) >> 20) & CELL];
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
    const index = DIRECTIONS.indexOf(direction);
    if (index < 0) throw new TypeError(`A direction is one of ${DIRECTIONS.join(', ')}.`);
    if (observer === undefined) return this.collapse(index);
    const before = this.clone();
    const changed = this.collapse(index);
    report(observer, before, this, index);
    return changed;
  }

  /**
   * @internal `slide` for a place in `DIRECTIONS`. `a` is the line at the wall and `e` the furthest
   * from it. Masks work all five lanes at once, since a CPU cannot predict where the gaps are.
   */
  // prettier-ignore
  collapse(direction: number): boolean {
    const vertical = isIn(VERTICAL, direction);
    const toLast = isIn(TO_LAST, direction);
    const lines = this.rows;
    if (!vertical) transpose(lines);
    let a = lines[0], b = lines[1], c = lines[2], d = lines[3], e = lines[4];
    if (toLast) { a = lines[4]; b = lines[3]; d = lines[1]; e = lines[0]; }

    // Close the gaps, the furthest first: whatever lies behind a gap moves up one.
    let up = ~maskOf(tilesOf(d));
    let moved = e & up;
    d |= e & up;  e &= ~up;
    up = ~maskOf(tilesOf(c));
    moved |= d & up;
    c |= d & up;  d ^= (d ^ e) & up;  e &= ~up;
    up = ~maskOf(tilesOf(b));
    moved |= c & up;
    b |= c & up;  c ^= (c ^ d) & up;  d ^= (d ^ e) & up;  e &= ~up;
    up = ~maskOf(tilesOf(a));
    moved |= b & up;
    a |= b & up;  b ^= (b ^ c) & up;  c ^= (c ^ d) & up;  d ^= (d ^ e) & up;  e &= ~up;

    // Equal neighbours merge, unless the nearer one has merged already.
    const ab = tilesOf(a) & ~tilesOf(a ^ b);
    const bc = tilesOf(b) & ~(tilesOf(b ^ c) | ab);
    const cd = tilesOf(c) & ~(tilesOf(c ^ d) | bc);
    const de = tilesOf(d) & ~(tilesOf(d ^ e) | cd);
    this.merges = this.mergedSum = this.mergedPowers = 0;
    if ((ab | bc | cd | de) !== 0) {
      // The nearer one gains a power. The other goes, and whatever lies behind it moves up one.
      up = maskOf(de);
      d += de;  e &= ~up;
      let far = d & up;
      up = maskOf(cd);
      c += cd;  d ^= (d ^ e) & up;  e &= ~up;
      far |= c & up;
      up = maskOf(bc);
      b += bc;  c ^= (c ^ d) & up;  d ^= (d ^ e) & up;  e &= ~up;
      let near = b & up;
      up = maskOf(ab);
      a += ab;  b ^= (b ^ c) & up;  c ^= (c ^ d) & up;  d ^= (d ^ e) & up;  e &= ~up;
      near |= a & up;
      this.tally(near, far);
      moved = 1;
    }

    lines[2] = c;
    if (toLast) { lines[4] = a; lines[3] = b; lines[1] = d; lines[0] = e; }
    else { lines[0] = a; lines[1] = b; lines[3] = d; lines[4] = e; }
    if (!vertical) transpose(lines);
    return moved !== 0;
  }

  /** A lane makes two new tiles at most, so two lines hold them all. */
  private tally(near: Line, far: Line): void {
    for (let rest = tilesOf(near) | (tilesOf(far) << 1); rest !== 0; rest &= rest - 1) {
      const bit = 31 - Math.clz32(rest & -rest);
      const power = ((near ^ ((near ^ far) & -(bit & 1))) >> (bit & ~1)) & CELL;
      this.merges++;
      this.mergedSum += 1 << power;
      this.mergedPowers += power;
    }
  }
}

/** Tells where each tile went, by lining up the tiles before a slide with those after it. */
function report(observer: SlideObserver, before: Board, after: Board, direction: number): void {
  const vertical = isIn(VERTICAL, direction);
  const toLast = isIn(TO_LAST, direction);
  const wall = toLast ? SIZE - 1 : 0;
  const inward = toLast ? -1 : 1;
  for (let lane = 0; lane < SIZE; lane++) {
    const cell = (at: number) => (vertical ? at * SIZE + lane : lane * SIZE + at);
    const power = (board: Board, at: number) =>
      vertical ? board.powerAt(at, lane) : board.powerAt(lane, at);
    let awaitsPartner = false;
    for (let from = wall, to = wall; from >= 0 && from < SIZE; from += inward) {
      if (power(before, from) === 0) continue;
      if (awaitsPartner) observer.merged(cell(from), cell(to));
      else if (from !== to) observer.slid(cell(from), cell(to));
      awaitsPartner = !awaitsPartner && power(after, to) !== power(before, from);
      if (!awaitsPartner) to += inward;
    }
  }
}
