import * as constants from './constants';
import type { Shelf } from './generator';

// Local copies, which V8 folds into compiled code as it cannot imported ones.
const { BODY_RADIUS, SHELF_KEEPS } = constants;

export interface Point {
  x: number;
  y: number;
}

export interface Body extends Point {
  vx: number;
  vy: number;
}

export interface Box {
  x0: number;
  x1: number;
  y0: number;
  y1: number;
}

/**
 * Shrinks `calm` until no shelf is within a body's radius of it, while it still holds all of `kept`.
 * Returns false if a shelf is too near `kept` for that.
 */
export function shrinkClearOf(shelves: readonly Shelf[], calm: Box, kept: Box): boolean {
  for (let index = 0; index < shelves.length; index++) {
    const { x0, x1, y0, y1 } = shelves[index];
    if (kept.y1 < y0 - BODY_RADIUS) calm.y1 = Math.min(calm.y1, y0 - BODY_RADIUS);
    else if (kept.y0 > y1 + BODY_RADIUS) calm.y0 = Math.max(calm.y0, y1 + BODY_RADIUS);
    else if (kept.x1 < x0 - BODY_RADIUS) calm.x1 = Math.min(calm.x1, x0 - BODY_RADIUS);
    else if (kept.x0 > x1 + BODY_RADIUS) calm.x0 = Math.max(calm.x0, x1 + BODY_RADIUS);
    else return false;
  }
  return true;
}

/** Whether the segment from `a` to `b` touches any of the shelves. */
export function crossesShelf(shelves: readonly Shelf[], a: Point, b: Point): boolean {
  for (let index = 0; index < shelves.length; index++) {
    const shelf = shelves[index];
    if ((a.y < shelf.y0 && b.y < shelf.y0) || (a.y > shelf.y1 && b.y > shelf.y1)) continue;
    if ((a.x < shelf.x0 && b.x < shelf.x0) || (a.x > shelf.x1 && b.x > shelf.x1)) continue;
    if (lineTouches(shelf, a, b)) return true;
  }
  return false;
}

/** The endless line through `a` and `b` misses a shelf only if all four corners lie to one side. */
function lineTouches({ x0, x1, y0, y1 }: Shelf, a: Point, b: Point): boolean {
  const bottom = (b.x - a.x) * (y0 - a.y);
  const top = (b.x - a.x) * (y1 - a.y);
  const left = (b.y - a.y) * (x0 - a.x);
  const right = (b.y - a.y) * (x1 - a.x);
  return (
    Math.min(bottom, top) <= Math.max(left, right) && Math.max(bottom, top) >= Math.min(left, right)
  );
}

/** Whether a body centred here is in a shelf. Against shelves the body counts as its bounding square. */
export function isInShelf(shelf: Shelf, x: number, y: number): boolean {
  return (
    x > shelf.x0 - BODY_RADIUS &&
    x < shelf.x1 + BODY_RADIUS &&
    y > shelf.y0 - BODY_RADIUS &&
    y < shelf.y1 + BODY_RADIUS
  );
}

/** Stops a body that has just come from `from` at the face of any shelf in its path. */
export function bumpShelves(shelves: readonly Shelf[], body: Body, from: Point): void {
  for (let index = 0; index < shelves.length; index++) {
    const shelf = shelves[index];
    const bottom = shelf.y0 - BODY_RADIUS;
    const top = shelf.y1 + BODY_RADIUS;
    if ((from.y <= bottom && body.y <= bottom) || (from.y >= top && body.y >= top)) continue;
    bumpShelf(shelf, body, from);
  }
}

function bumpShelf(shelf: Shelf, body: Body, { x: fromX, y: fromY }: Point): void {
  const left = shelf.x0 - BODY_RADIUS;
  const right = shelf.x1 + BODY_RADIUS;
  const bottom = shelf.y0 - BODY_RADIUS;
  const top = shelf.y1 + BODY_RADIUS;
  if ((fromX <= left && body.x <= left) || (fromX >= right && body.x >= right)) return;

  const enterX = entryTime(fromX, body.x, left, right);
  const enterY = entryTime(fromY, body.y, bottom, top);
  const leave = Math.min(
    exitTime(fromX, body.x, left, right),
    exitTime(fromY, body.y, bottom, top),
  );
  // A path that passes outside a corner. One that ends inside is never excused by rounding.
  if (Math.max(enterX, enterY) >= leave && !isInShelf(shelf, body.x, body.y)) return;

  if (enterY >= enterX) body.y = fromY <= bottom ? bottom : top;
  else body.x = fromX <= left ? left : right;
  body.vx *= SHELF_KEEPS.vx;
  body.vy *= SHELF_KEEPS.vy;
}

/** The fraction of a move at which it enters the range, or -1 if it began there. */
function entryTime(from: number, to: number, low: number, high: number): number {
  if (from <= low) return (low - from) / (to - from);
  return from >= high ? (high - from) / (to - from) : -1;
}

/** The fraction of a move at which it leaves the range, or 1 if it ends there. */
function exitTime(from: number, to: number, low: number, high: number): number {
  if (to <= low) return (low - from) / (to - from);
  return to >= high ? (high - from) / (to - from) : 1;
}
