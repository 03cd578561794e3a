/**
 * What the services ask of each other. Every request is safe to send twice. One whose body is a
 * list is a batch: the reply has one item for each, in the same order, and each fails by itself.
 */
import type {
  AdminRunDetail,
  Backlog,
  BanPage,
  ModerationPage,
  PublishedEvent,
  Reverification,
  RunPage,
  VerifierStatus,
  WordsAct,
} from './index';
import type { AccountRequests } from './account-requests';
import type { BoardRequests } from './board-requests';
import type { Cause } from './cause';
import type { CheckRequests } from './check-requests';
import type { CompetitionRequests } from './competition-requests';
import type { Answer, Refusal } from './errors';
import type { FeedRequests } from './public-events';
import type { RebuildRequests } from './rebuild-requests';
import type { RunRequests } from './run-requests';
import type { UpkeepRequests } from './upkeep-requests';
import type { WebhookRequests } from './webhook-requests';

export interface AdminCause extends Cause {
  actor: string;
  reason: string;
  /** Gives the answer that the act would get, and keeps nothing. */
  dryRun?: boolean;
}

/** How much an act touches. */
export interface Reach {
  runs?: number;
  players?: number;
  namelessRuns?: number;
}

/** `player` is a key. `name` is that of an anonymous player; an account's own is looked up. */
export type ModerationCommand = AdminCause &
  (
    | { action: 'disqualify' | 'reinstate' | 'reverify' | 'unapprove'; runId: string }
    /** Only an owner may watch an entry before its round closes. */
    | { action: 'approve'; runId: string; byOwner: boolean }
    | { action: 'ban' | 'unban'; player: string; name?: string }
    | { action: 'allow-name' | 'disallow-name'; player: string; name?: string }
    | ({ action: 'list-words' } & Pick<WordsAct, 'words' | 'list'>)
    | { action: 'reset-name'; playerId: string }
    | { action: 'erase'; player: string }
    | { action: 'erase-by-run'; runId: string }
    | { action: 'reverify-game' | 'stop-reverification'; game: string }
    /** The bulk act's id is its `commandId`, a UUID. A ban is of the players of these runs. */
    | { action: 'bulk'; act: 'disqualify' | 'ban'; runIds: string[]; reach: Reach }
    | { action: 'undo-bulk'; bulkId: string }
    /** The gateway found nothing to aim at. If the command has come before, its first answer holds. */
    | { action: 'refuse'; refusal: Refusal }
  );

export interface Moderated extends Reach {
  /** Whether anything stands otherwise than before. A ruling is recorded even if nothing does. */
  changed: boolean;
  recorded: boolean;
  position: number;
  /** A large erasure is stored, and not yet carried out. */
  underWay?: true;
}

interface PageRequest {
  before?: number;
  limit: number;
}

/** Answered promptly even while Postgres hangs. `obstacle` says why the replica is not ready. */
export interface Pong {
  postgres: boolean;
  obstacle?: string;
  /** Only run-ticket tells these: why Postgres cannot store a run, and why the queue takes no jobs. */
  writesFail?: string;
  queueFails?: string;
}

export interface Requests
  extends
    RunRequests,
    AccountRequests,
    CompetitionRequests,
    BoardRequests,
    RebuildRequests,
    CheckRequests,
    FeedRequests,
    UpkeepRequests,
    WebhookRequests {
  /** Tickets of one game that an account opened, and those of them that it never finished. */
  'run-ticket.tickets': {
    body: { playerId: string; game: string }[];
    reply: { opened: number; dropped: number }[];
  };

  'run-ticket.head': { body: null; reply: number };
  /** With logs. Cut by count and by bytes, so only an empty page marks the end. */
  'run-ticket.events': { body: { after: number; limit: number }; reply: PublishedEvent[] };
  'run-ticket.moderate': { body: ModerationCommand; reply: Answer<Moderated> };
  'run-ticket.detail': { body: { runId: string }; reply: Answer<AdminRunDetail> };
  'run-ticket.history': {
    body: PageRequest & { only?: 'whole-acts' | 'erasures' };
    reply: ModerationPage;
  };
  'run-ticket.bans': { body: PageRequest; reply: BanPage };
  /** A page may be short, or empty, and still have a `nextBefore`. */
  'run-ticket.unused': {
    body: PageRequest & { game?: string; status: 'open' | 'expired' };
    reply: Pick<RunPage, 'runs' | 'nextBefore'>;
  };
  'run-ticket.overview': {
    body: null;
    reply: { head: number; backlog: Backlog; reverifications: Reverification[] };
  };
  'run-ticket.ping': { body: null; reply: Pong };
  /** Postgres's, in milliseconds since 1970, for a process whose own clock has jumped. */
  'run-ticket.time': { body: null; reply: number };

  /** Every verifier answers. */
  'replay-verifier.status': { body: null; reply: VerifierStatus };
}

export type RequestName = keyof Requests;
export type BodyOf<Name extends RequestName> = Requests[Name]['body'];
export type ReplyOf<Name extends RequestName> = Requests[Name]['reply'];
