/**
 * What the services ask of each other. Every request is safe to send twice. One whose body is a
 * list is a batch: the reply has one item for each, in the same order.
 */
import type {
  ActivitySample,
  AdminRunDetail,
  Backlog,
  ModerationPage,
  Rebuild,
  Reverification,
  RunPage,
  RunSearch,
  VerifierStatus,
} from './admin';
import type {
  BoardWindow,
  Entry,
  Per,
  PlayerPage,
  Replay,
  RunResult,
  RunStatus,
  Ticket,
} from './api';
import type { Answer } from './errors';
import type { Justification, LoggedEvent } from './events';
import type { Verdict } from './verification';

export interface Submission {
  runId: string;
  /** Tidied. */
  name: string;
  /** The name's key: one for all its spellings. */
  player: string;
  /** Canonical. */
  log: string;
  durationMs: number;
  requestId: string;
}

export interface Stored {
  /** Of the run's `RunSubmitted` event. The leaderboard knows runs by it. */
  position: number;
  /** Of the run's latest event. Boards that have reached it show all that is known of the run. */
  latest: number;
}

export interface RunFacts extends Ticket {
  /** A verified run stays `verified` while it is being verified again. */
  status: RunStatus;
  stored: Stored | null;
}

export type ModerationCommand = Justification & { requestId: string } & (
    | { action: 'disqualify' | 'reinstate' | 'reverify'; runId: string }
    | { action: 'ban' | 'unban'; name: string; player: string }
    | { action: 'reverify-game'; game: string }
  );

export interface Moderated {
  changed: boolean;
  position: number;
}

/** The game and rules version exist; the leaderboard checks the period. */
export interface BoardScope {
  game: string;
  rulesVersion: number;
  window: BoardWindow;
  period?: string;
}

export interface BoardQuery extends BoardScope {
  per: Per;
  limit: number;
  cursor?: string;
  /** The ETag of the copy that the asker holds. */
  have?: string;
}

export interface AroundQuery extends BoardScope {
  player: string;
  size: number;
}

/** A reply body as JSON text, with a quoted hash of it. */
export interface Document {
  etag: string;
  json: string;
}

export interface Standing {
  name: string;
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
  | { status: 'pending' | 'failed' | 'disqualified' }
  /** A verified run of a banned player, whose name must not be shown. */
  | { status: 'banned'; standing: Standing }
  /** `top` is an index into the reply's `tops`. */
  | { status: 'verified'; standing: Standing; top: number };

export interface Standings {
  runs: Progress[];
  /** The JSON text `"scores":[…],"podium":[…]` of each all-time board that the runs are on. */
  tops: string[];
}

export interface Requests {
  /** `unavailable` when the backlog is past its limit. */
  'run-ticket.open': { body: { game: string }[]; reply: Answer<Ticket>[] };
  /** Accepts a first submission or a repeat of it. */
  'run-ticket.submit': { body: Submission[]; reply: Answer<Stored>[] };
  /** By run id, which is a lower-case UUID here and everywhere else. */
  'run-ticket.runs': { body: string[]; reply: Answer<RunFacts>[] };
  /** `moderator` also shows disqualified and banned runs. */
  'run-ticket.replay': { body: { runId: string; moderator: boolean }; reply: Answer<Replay> };
  'run-ticket.verdicts': { body: Verdict[]; reply: null };
  /** Cut by count and by bytes, so only an empty page means that the head has been reached. */
  'run-ticket.events': {
    body: { after: number; limit: number; logs: boolean };
    reply: LoggedEvent[];
  };
  'run-ticket.moderate': { body: ModerationCommand; reply: Answer<Moderated> };
  'run-ticket.detail': { body: { runId: string }; reply: Answer<AdminRunDetail> };
  'run-ticket.history': { body: { before?: number; limit: number }; reply: ModerationPage };
  /** A page may be short, or empty, and still have a `nextBefore`. */
  'run-ticket.unused': {
    body: { game?: string; status: 'open' | 'expired'; before?: number; limit: number };
    reply: RunPage;
  };
  'run-ticket.overview': {
    body: null;
    reply: { head: number; backlog: Backlog; reverifications: Reverification[] };
  };
  'run-ticket.ping': { body: null; reply: { postgres: boolean } };

  /** A `Board`; null when the query's `have` is still right. Never stale. */
  'leaderboard.boards': { body: BoardQuery[]; reply: Answer<Document | null>[] };
  /** An `Around`; `not_found` for a player who is not on that board. */
  'leaderboard.around': { body: AroundQuery[]; reply: Answer<Document>[] };
  'leaderboard.player': { body: { player: string }; reply: Answer<PlayerPage> };
  /**
   * Where runs stand. With `wait`, the reply is held until all have a verdict on the boards, or
   * briefly once some have, and for a second at most; ask again for those still pending. Without,
   * it is held only until the boards have reached each run's `latest`.
   */
  'leaderboard.standings': { body: { runs: Stored[]; wait: boolean }; reply: Standings };
  /** Waits up to a second for the boards to reach a log position, and says whether they have. */
  'leaderboard.reached': { body: { position: number }; reply: boolean };
  /** `name` is part of a player key. Never for status `open` or `expired`. */
  'leaderboard.search': { body: RunSearch & { limit: number }; reply: RunPage };
  /** Starts a rebuild, unless one is under way. */
  'leaderboard.rebuild': { body: null; reply: Rebuild };
  'leaderboard.overview': {
    body: null;
    reply: {
      generation: number;
      checkpoint: number;
      rebuild: Rebuild | null;
      activity: ActivitySample[];
    };
  };
  'leaderboard.ping': { body: null; reply: { postgres: boolean } };

  /** Every verifier answers. */
  'replay-verifier.status': { body: null; reply: VerifierStatus };
}

export type RequestName = keyof Requests;
export type BodyOf<Name extends RequestName> = Requests[Name]['body'];
export type ReplyOf<Name extends RequestName> = Requests[Name]['reply'];
