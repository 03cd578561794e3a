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
  await nextSlice();
  await inSlices(rows.length, BOARD_LIMITS.searchedRows, (start, end) => {
    for (let at = start; at < end; at++) {
      const name = unaccented(view.nameOf(rows[at]));
      if (!name.includes(text)) continue;
      const exact = name === text;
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
