import { hash } from 'node:crypto';
import { accept, refuse, type Answer, type BoardQuery } from '#contracts';
import type { RankKey } from '../index/index';

/**
 * A place between two rows: just ahead of `key`. It is no offset, so runs that arrive between two
 * pages neither repeat a row nor hide one.
 */
export interface Cursor {
  /** As in `FoundBoard`. */
  carried?: string;
  direction: 'next' | 'prev';
  key: RankKey;
  /** In a search: it is among the whole names, which come first. */
  exact?: boolean;
}

const CHECK_LENGTH = 6;
const FORM = /^(.+) (\S+) (next|prev)(=?) (-?[\d.e+]{1,24}) (-?\d{1,16}) (\d{1,16})$/;

/** It catches damage. A forged cursor does no harm, as it only names a place on a public board. */
const checkOf = (body: string): string => hash('sha1', body, 'hex').slice(0, CHECK_LENGTH);

/** A list of friends is no part of it, so one that changes between two pages does no harm. */
function boardOf(query: BoardQuery): string {
  const { game, rulesVersion, per, window, mode, country, pace, competition, q, team } = query;
  const filters = [country, pace, ...(team ? [q, team] : q ? [q] : [])];
  if (query.board) return `${query.board} sum ${checkOf(JSON.stringify([window, ...filters]))}`;
  if (competition) return `${competition} ${checkOf(JSON.stringify(filters))}`;
  const board = `${game} ${rulesVersion} ${per} ${window}`;
  const rest = [mode, ...filters];
  return rest.some(Boolean) ? `${board} ${checkOf(JSON.stringify(rest))}` : board;
}

export function printCursor(scope: BoardQuery, { carried, direction, key, exact }: Cursor): string {
  const way = exact ? `${direction}=` : direction;
  const text = `${boardOf(scope)} ${carried ?? '-'} ${way} ${key.score} ${key.tieBreak} ${key.position}`;
  const body = Buffer.from(text).toString('base64url');
  return body + checkOf(body);
}

export function parseCursor(scope: BoardQuery, text: string): Answer<Cursor> {
  const body = text.slice(0, -CHECK_LENGTH);
  const match =
    body + checkOf(body) === text && FORM.exec(Buffer.from(body, 'base64url').toString());
  if (!match)
    return refuse(
      'invalid_request',
      'cursor is garbled: pass on nextCursor or prevCursor unchanged.',
    );

  const [, board, carried, direction, exact, score, tieBreak, position] = match;
  const named = scope.competition ? scope.round?.toString() : scope.period?.toUpperCase();
  if (board !== boardOf(scope) || (named && named !== carried)) {
    return refuse(
      'invalid_request',
      'cursor is from another board: keep its game, rulesVersion, mode, country, team, pace, q, per, window and period, or its board, or its competition and round.',
    );
  }
  return accept({
    carried: carried === '-' ? undefined : carried,
    direction: direction as Cursor['direction'],
    ...(exact && { exact: true }),
    key: { score: Number(score), tieBreak: Number(tieBreak), position: Number(position) },
  });
}
