/** What the gateway asks of the leaderboard. No answer lacks a run that the log held when it was asked. */
import type { FoundPlayer, ReviewQuery, ReviewQueue, Stats, StatsQuery } from './admin';
import type {
  ActivitySample,
  AdminRun,
  Board,
  BoardWindow,
  CountedRuns,
  Entry,
  Overview,
  Per,
  PlayerPage,
  Row,
  RunPage,
  RunResult,
  RunStatus,
  SnapshotHead,
  SummedBoard,
  SummedBy,
} from './index';
import type { Cause } from './cause';
import type { Answer } from './errors';
import type { BoardTerms, Course, RoundRef, RoundStandings } from './events';
import type { Pong } from './requests';
import type { RunPositions } from './run-requests';

/**
 * It names a game, rules version and mode that exist, a competition, or a summed board. The leaderboard checks
 * the period, and finds the round: by default the last that opened. A round's board is per player
 * and for all time, whatever else is asked.
 */
export interface BoardScope extends Partial<Course> {
  /** A summed board's slug. */
  board?: string;
  window: BoardWindow;
  period?: string;
  pace?: 'live';
  /** In capitals. */
  country?: string;
  team?: string;
  /** Ids of accounts, to be ranked among themselves. */
  players?: readonly string[];
  /** If the board has to be built first, it is refused as `unavailable`, and delays no other query. */
  promptly?: boolean;
}

export interface BoardQuery extends BoardScope {
  per: Per;
  limit: number;
  cursor?: string;
  /** Part of a name, `unaccented`. */
  q?: string;
  /** The ETag of the copy that the asker holds. */
  have?: string;
}

/** The fields by which a page names its board. Only a summed one has the last two. */
export type NamedBoard = Course & { board?: string; by?: SummedBy };

export type BoardCommand = Cause &
  ({ action: 'define'; terms: BoardTerms } | { action: 'delete'; slug: string });

export interface AroundQuery extends BoardScope {
  /** Empty if the query names only a team. */
  player: string;
  size: number;
}

/** Some rows of a snapshot, as NDJSON, and the offset of the next. */
export interface SnapshotPiece {
  lines: string;
  next: number;
}

/** A snapshot with its first rows. The replica `holder` keeps the rest under `id`. */
export interface OpenedSnapshot extends SnapshotHead, SnapshotPiece {
  holder: string;
  id: number;
  board: NamedBoard & Pick<Board, 'per' | 'window' | 'period'>;
}

/** A reply body as JSON text, with a quoted hash of it. */
export interface Document {
  etag: string;
  json: string;
}

/** Answers that each hold a `Document`, or `Absent`, as `packDocuments` writes them. */
export type Packed<Absent extends null = never> = Uint8Array & { readonly absent?: Absent };

export interface Standing {
  /** An account's name as it is now. */
  name: string;
  playerId: string | null;
  verifiedScore: number;
  rank: number | null;
  playerRank: number | null;
  personalBest: boolean;
  wonPodium: boolean;
  entry: Entry;
  result: RunResult;
  flags: string[];
}

export type Progress =
  | { status: 'pending' | 'failed' | 'rejected' | 'disqualified' }
  /** `banned` is a verified run of a banned player. `top` is an index into the reply's `tops`. */
  | { status: 'verified' | 'banned'; standing: Standing; top: number };

export interface Standings {
  runs: Progress[];
  /** The JSON text `"scores":[…],"podium":[…]` of the runs' all-time boards or, with a shared seed, rounds. */
  tops: string[];
}

/** Which submitted runs a moderator means. Never for status `open` or `expired`. */
export interface RunFilter {
  game?: string;
  mode?: string;
  status?: RunStatus;
  /** Any part of a name, tidied. */
  name?: string;
  /** A whole name, tidied: an anonymous player's, or an account's current one. */
  exactName?: string;
  /** A player's key. */
  player?: string;
  /** The start of a run's id, in lower case. */
  id?: string;
  runIds?: string[];
  exceptRunIds?: readonly string[];
  flag?: string;
  rescored?: boolean;
  minScore?: number;
  maxScore?: number;
  /** Submitted from this time, and before that one. */
  from?: string;
  to?: string;
}

/** A run that waits for a moderator's review. */
export interface RunToReview extends AdminRun, Partial<RoundRef> {
  why: ('winner' | 'top' | 'flagged')[];
  /** A winner's place in its round. For any other run, its `rank` as in a finish's reply. */
  rank: number | null;
}

export interface BoardRequests {
  /** Terms without `modes` take all that their game has. It gives the board that was made or deleted. */
  'run-ticket.board': { body: BoardCommand; reply: Answer<SummedBoard> };
  /** Those defined after a position, as many as fit a message. Ask again after `next`. */
  'leaderboard.summed-boards': {
    body: { game?: string; after: number };
    reply: { boards: SummedBoard[]; next: number | null };
  };
  'leaderboard.counted-runs': {
    body: BoardScope & { player: string; before?: number; limit: number };
    reply: Answer<CountedRuns>;
  };
  /** A `Board`; null when the query's `have` is still right. */
  'leaderboard.boards': { body: BoardQuery[]; reply: Packed<null> };
  'leaderboard.snapshot': {
    body: BoardScope & { per: Per; keys: boolean };
    reply: Answer<OpenedSnapshot>;
  };
  /** Only the holder answers. It lets a snapshot go once it has been asked for the end. */
  [holder: `leaderboard.snapshot-${string}`]: {
    body: { id: number; from: number };
    reply: Answer<SnapshotPiece>;
  };
  /** An `Around`; `not_found` for a player who is not on that board. */
  'leaderboard.around': { body: AroundQuery[]; reply: Packed };
  /**
   * The podiums of the periods that have one, newest first. `period` is named as on a board, and so
   * is null for all time. A garbled cursor, or one from another window, is `invalid_request`.
   */
  'leaderboard.podiums': {
    body: Course & { window: BoardWindow; limit: number; cursor?: string };
    reply: Answer<{
      podiums: { period: string | null; podium: Row[] }[];
      nextCursor: string | null;
    }>;
  };
  /** An account has a page even before its first run. */
  'leaderboard.player': {
    body: Partial<Course> & { player: string; pace?: 'live'; before?: number };
    reply: Answer<PlayerPage>;
  };
  /** Verified runs, newest first. */
  'leaderboard.player-runs': {
    body: { player: string; game?: string; mode?: string; before?: number; limit: number };
    reply: { runs: PlayerPage['recentRuns']; nextBefore: number | null };
  };
  /** Of the modes that they have played: the game's own in its order, then published ones. It starts at index `from`. Ask again from `next`. */
  'leaderboard.bests': {
    body: { player: string; game: string; rulesVersion: number; from: number };
    reply: {
      bests: { mode: string | null; rank: number; total: number; best: Row }[];
      next: number | null;
    };
  };
  /**
   * Where runs stand. With `wait`, the reply is held until all have a verdict on the boards, or
   * briefly once some have, and for a second at most; ask again for those still pending. Without,
   * it is held only until the boards have reached each run's `latest`.
   */
  'leaderboard.standings': { body: { runs: RunPositions[]; wait: boolean }; reply: Standings };
  /** Waits up to a second for the boards and their tables to reach a log position. */
  'leaderboard.reached': { body: { position: number }; reply: boolean };
  'leaderboard.search': {
    body: RunFilter & {
      sort?: 'newest' | 'score';
      before?: number;
      cursor?: string;
      limit: number;
    };
    reply: Answer<RunPage>;
  };
  /**
   * What an act on a filter's matches would touch: each matching run, or one run of each of their
   * players. `runs` then counts all of those players' runs, and nameless runs, which have no one
   * player, are left out. Past `most`, it is refused.
   */
  'leaderboard.matches': {
    body: { filter: RunFilter; per: Per; most: number };
    reply: Answer<{ runIds: string[]; runs: number; players: number; namelessRuns?: number }>;
  };
  /** By a tidied name, or by an account's key. */
  'leaderboard.players': { body: { name?: string; player?: string }; reply: FoundPlayer[] };
  /** A page of the runs that wait for review: winners, then top runs, then flagged ones. */
  'leaderboard.review': {
    body: ReviewQuery & { limit: number };
    reply: Answer<Omit<ReviewQueue, 'runs'> & { runs: RunToReview[] }>;
  };
  'leaderboard.stats': { body: StatsQuery; reply: Answer<Stats> };
  /** For run-ticket: each round's board as it stands. Null if its game is not loaded. */
  'leaderboard.rounds': { body: RoundRef[]; reply: (RoundStandings | null)[] };
  /**
   * For run-ticket: the runs that a copy would be made from. They are the top 100 runs and the top
   * 100 players' bests, open and live, of a round's board; or else those of the course's all-time
   * board, and the podiums of the current day, week and month.
   */
  'leaderboard.leaders': {
    body: Course[];
    reply: { runId: string; position: number; player: string }[][];
  };
  'leaderboard.overview': {
    body: null;
    reply: Omit<NonNullable<Overview['projection']>, 'lag'> & {
      activity: ActivitySample[];
      desyncs: NonNullable<Overview['desyncs']>;
    };
  };
  'leaderboard.ping': { body: null; reply: Pong };
}
