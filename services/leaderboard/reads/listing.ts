import { BOARD_LIMITS, type Per } from '#contracts';
import { unaccented } from '#names';
import type { View } from '../boards/kind';
import { inSlices, nextSlice } from '../index/index';
import type { Cursor } from './cursor';

/** The rows that a page is cut from. */
export interface Listing {
  total: number;
  /** How many lie ahead of the cursor. */
  place: number;
  slice(start: number, end: number): { row: number; rank: number; exact?: boolean }[];
}

const [LISTED, PARTIAL, WHOLE] = [1, 2, 3];
/** Passing over a row is far quicker than reading its name. */
const PASSED_ROWS = 50 * BOARD_LIMITS.searchedRows;

export function wholeBoard(view: View, per: Per, cursor?: Cursor): Listing {
  const index = view.rows[per];
  return {
    total: index.size,
    place: cursor ? index.countAhead(cursor.key) : 0,
    slice: (start, end) => index.slice(start, end).map((row, n) => ({ row, rank: start + n + 1 })),
  };
}

/** The rows whose name is `text`, then those whose name holds it, as the board stands at the call. */
export async function matchesOf(
  text: string,
  view: View,
  per: Per,
  cursor?: Cursor,
): Promise<Listing> {
  const rows = view.rows[per].copy();
  const cursorAt = cursor ? view.rows[per].countAhead(cursor.key) : 0;
  const [whole, partial]: number[][] = [[], []];
  let place = 0;
  const marks = await markMatches(text, view, rows, view.rows[per].order.rows.count);
  await inSlices(rows.length, PASSED_ROWS, (start, end) => {
    for (let at = start; at < end; at++) {
      if (marks[rows[at]] < PARTIAL) continue;
      const exact = marks[rows[at]] === WHOLE;
      (exact ? whole : partial).push(at);
      if (cursor && (exact === !!cursor.exact ? at < cursorAt : exact)) place++;
    }
  });

  const total = whole.length + partial.length;
  const match = (n: number): ReturnType<Listing['slice']>[number] => {
    const exact = n < whole.length;
    const at = exact ? whole[n] : partial[n - whole.length];
    return { row: rows[at], rank: at + 1, exact };
  };
  const slice: Listing['slice'] = (start, end) =>
    Array.from({ length: Math.min(end, total) - start }, (_, n) => match(start + n));
  return { total, place, slice };
}

/** By row. Names are read in the table's order, as the board's would miss the cache at each. */
async function markMatches(
  text: string,
  view: View,
  rows: Uint32Array,
  lastRow: number,
): Promise<Uint8Array> {
  const marks = new Uint8Array(lastRow + 1);
  await inSlices(rows.length, PASSED_ROWS, (start, end) => {
    for (let at = start; at < end; at++) marks[rows[at]] = LISTED;
  });
  let read = 0;
  for (let row = -1; (row = marks.indexOf(LISTED, row + 1)) >= 0;) {
    if (read++ % BOARD_LIMITS.searchedRows === 0) await nextSlice();
    const written = view.nameWith(text, row);
    const name = written && unaccented(written);
    if (name?.includes(text)) marks[row] = name === text ? WHOLE : PARTIAL;
  }
  return marks;
}
