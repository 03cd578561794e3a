import { LIMITS, type Answer, type BoardScope, type NamedBoard, type Per } from '#contracts';
import type { RankIndex, RankKey } from '../index/index';
import type { Change } from './changes';
import type { ChangedPlayer } from './facts';
import type { Period } from './periods';

/** A kind of board says which of its rows follow from a change, and how they print. */
export interface BoardKind {
  /** The `Facts` have taken the change already. If it returns a promise, the next change waits. */
  apply(change: Change, players: ChangedPlayer[]): void | Promise<void>;
  /** Undefined for a board of another kind. `carried` is what a cursor kept of its `FoundBoard`. */
  find(scope: BoardScope, now: number, carried?: string): Answer<FoundBoard> | undefined;
}

export interface FoundBoard {
  course: NamedBoard;
  period: Period | null;
  /** Set if it is ranked only one way, whatever is asked. */
  per?: Per;
  /** A period or a round, which a cursor keeps, so that paging carries on past its end. */
  carried?: string;
  /** Changes whenever anything on it may have. */
  revision(): number;
  /** Waits until the board is whole. The view may be out of date as soon as `use` has returned. */
  read<T>(use: (view: View) => T): Promise<T>;
}

/** All that pages, cursors, podiums and the rows around a player need of a board. */
export interface View {
  rows: Record<Per, RankIndex>;
  /** Among players, by a player's key; null if they have no row here. */
  rankOf(player: string): number | null;
  /** The name that a search finds a row by. It may be left out if it lacks the text. */
  nameWith(text: string, row: number): string | undefined;
  playerOf(row: number): string;
  /** A row as JSON. A snapshot gives the score that it had. */
  print(row: number, rank: number, score?: number): string;
  /** Where more of a row than its score can change: a view that goes on printing them as they are now. */
  frozen?(): View;
  /** Of a frozen view: a row's key as it was. */
  keyOf?(row: number): RankKey;
}

/** The JSON of each row between two offsets. */
export function printSlice({ rows, print }: View, per: Per, start: number, end: number): string[] {
  return rows[per].slice(start, end).map((row, offset) => print(row, start + offset + 1));
}

/** The members `"scores":[…],"podium":[…]` of a page. */
export function printRows(view: View, per: Per, start: number, end: number): string {
  const podium = printSlice(view, 'player', 0, LIMITS.podiumRows);
  return `"scores":[${printSlice(view, per, start, end)}],"podium":[${podium}]`;
}
