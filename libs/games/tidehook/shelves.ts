import * as constants from './constants';
import type { Anchor, Shelf } from './generator';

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
 * Shrinks `calm` until no shelf is within a body's radius of it, while it still holds the body and
 * its hook, wherever that sways. Returns false if a shelf is too near them for that.
 */
export function shrinkClearOf(
  shelves: readonly Shelf[],
  calm: Box,
  { x, y }: Point,
  held: Anchor | null,
): boolean {
  for (let index = 0; index < shelves.length; index++) {
    const shelf = shelves[index];
    const bottom = shelf.y0 - BODY_RADIUS;
    const top = shelf.y1 + BODY_RADIUS;
    const left = shelf.x0 - BODY_RADIUS;
    const right = shelf.x1 + BODY_RADIUS;
    if (y < bottom && (held === null || held.y < bottom)) {
      if (bottom < calm.y1) calm.y1 = bottom;
      // Shelves are in order of height, so the rest are further up still.
      break;
    } else if (y > top && (held === null || held.y > top)) {
      if (top > calm.y0) calm.y0 = top;
    } else if (x < left && (held === null || held.restX + held.amplitude < left)) {
      if (left < calm.x1) calm.x1 = left;
    } else if (x > right && (held === null || held.restX - held.amplitude > right)) {
      if (right > calm.x0) calm.x0 = right;
    } else return false;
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
