import type { BoardDifference, CheckedRow } from '#contracts';
import { neutralNameOf } from '#names';

/** The runs that are ranked together. `version` is the oldest that shares the boards, and no mode is ''. */
export interface LadderName {
  game: string;
  version: number;
  mode: string;
}

export interface BoardName extends LadderName {
  kind: 'all' | 'day' | 'week' | 'month' | 'pace' | 'country' | 'team' | 'round';
  /** The period, `live`, the country, the team, or `<competition>/<round>`. */
  title: string;
}

export interface Place extends CheckedRow {
  player: string;
}

/** Rows from the top of a board. `cut` says that there may be more. */
export interface Top {
  rows: Place[];
  cut: boolean;
}

export const isSameLadder = (a: LadderName, b: LadderName): boolean =>
  a.game === b.game && a.version === b.version && a.mode === b.mode;

export const isSameBoard = (a: BoardName, b: BoardName): boolean =>
  a.title === b.title && a.kind === b.kind && isSameLadder(a, b);

/** Such as `surge v1, day 2026-12-25, per run`. */
export function describe({ game, version, mode, kind, title }: BoardName, part: string): string {
  const board = kind === 'all' ? 'all time' : `${kind} ${title}`;
  return [`${game} v${version}`, mode, board, part].filter(Boolean).join(', ');
}

export function differenceAt(
  board: string,
  place: number,
  expected: Place | undefined,
  found: Place | undefined,
): BoardDifference | undefined {
  const isSame =
    expected?.runId === found?.runId &&
    expected?.score === found?.score &&
    (found?.name === null ||
      expected?.name === found?.name ||
      found?.name === neutralNameOf(expected!.player));
  return isSame ? undefined : { board, place, expected: rowOf(expected), found: rowOf(found) };
}

/** Without what has moved, the two are the starts of one list, however far apart they were read. */
export function compareTops(
  board: string,
  expected: Top,
  found: Top,
  hasMoved: (row: Place) => boolean,
): BoardDifference | undefined {
  const [log, live] = [expected, found].map(({ rows }) => rows.filter((row) => !hasMoved(row)));
  const length = Math.min(
    Math.max(log.length, live.length),
    expected.cut ? log.length : Infinity,
    found.cut ? live.length : Infinity,
  );
  for (let index = 0; index < length; index++) {
    const difference = differenceAt(board, index + 1, log[index], live[index]);
    if (difference) return difference;
  }
  return undefined;
}

function rowOf(place: Place | undefined): CheckedRow | null {
  return place ? { runId: place.runId, score: place.score, name: place.name } : null;
}
