/**
 * What the services ask of each other. Every request is safe to send twice. One whose body is a
 * list is a batch: the reply has one item for each, in the same order, and each fails by itself.
 */
import type {
  AdminReplay,
  AdminRunDetail,
  Backlog,
  BanPage,
  Competition,
  CompetitionList,
  Me,
  ModerationPage,
  PublishedEvent,
  Reverification,
  RunPage,
  RunStatus,
  Ticket,
  VerifierStatus,
} from './index';
import type { BoardRequests } from './board-requests';
import type { CheckRequests } from './check-requests';
import type { Answer } from './errors';
import type { CompetitionTerms, RunSubmitted } from './events';
import type { Traced } from './traced';
import type { Verdict } from './verification';
import type { WebhookRequests } from './webhook-requests';

/** The sender chooses `commandId` once, so that every copy of a command has the same. */
export interface Cause {
  commandId: string;
  requestId: string;
}

/** The run's id is also the command's. Without a version, the ticket gets the game's current one. */
export interface Opening {
  runId: string;
  requestId: string;
  /** An entry in a competition needs no game or mode, and any that it names must be the round's. */
  game?: string;
  rulesVersion?: number;
  mode?: string;
  competition?: string;
  playerId?: string;
  /** The client's key, with who it is if anonymous. The run's id then follows from this. */
  idempotencyKey?: string;
}

/** What the gateway made of a run's receipts; see `paceOf`. */
export type Receipts = RunSubmitted['data']['receipts'];

/** A ticket, with what the gateway needs to judge receipts. */
export type DatedTicket = Ticket & { openedAt: string };

export interface Submission extends Traced {
  runId: string;
  requestId: string;
  /** Tidied. It is ignored if the ticket is bound to an account. */
  name: string;
  /** The name's key or, if the ticket is bound to an account, that account's. */
  player: string;
  /** Canonical. */
  log: string;
  durationMs: number;
  expectedScore?: number;
  receipts?: Receipts;
}

/** Where a submitted run stands in the log. */
export interface RunPositions extends Traced {
  /** Of the run's `RunSubmitted` event. The leaderboard knows runs by it. */
  position: number;
  /** Of the run's latest event. Boards that have reached it show all that is known of the run. */
  latest: number;
}

export interface RunFacts extends DatedTicket {
  /** Its round has not closed, so only its owner may see its seed. */
  secret: boolean;
  receipts?: Receipts;
  copiedFrom?: string;
  /** A verified run stays `verified` while it is being verified again. */
  status: RunStatus;
  positions: RunPositions | null;
  /** The game's reason, if the status is `rejected`. */
  rejection?: string;
}

/** The gateway has checked a JWT's signature; a guest's secret is checked against the log. */
export type Credential =
  | { playerId: string; tokenHash: string }
  | { subject: string; name?: string; country?: string; issuedAt?: number };

/** Names are tidied, and countries in capitals. */
export type AccountCommand = Cause & { playerId: string } & (
    | { action: 'register'; name: string; country?: string; tokenHash: string }
    | { action: 'update'; name?: string; country?: string | null }
    | { action: 'replace-token'; tokenHash: string }
  );

export interface AdminCause extends Cause {
  actor: string;
  reason: string;
  /**
   * The log's head when the act was asked for (`run-ticket.head`). A copy that arrives after a
   * later act on the same run or player does nothing.
   */
  asOf: number;
}

/** `player` is a key. `name` is that of an anonymous player; an account's own is looked up. */
export type ModerationCommand = AdminCause &
  (
    | { action: 'disqualify' | 'reinstate' | 'reverify' | 'approve'; runId: string }
    | { action: 'ban' | 'unban'; player: string; name?: string }
    | { action: 'reset-name'; playerId: string }
    | { action: 'erase'; player: string }
    | { action: 'erase-by-run'; runId: string }
    | { action: 'reverify-game' | 'stop-reverification'; game: string }
    /** The bulk act's id is its `commandId`, a UUID. A ban is of the players of these runs. */
    | { action: 'bulk'; act: 'disqualify' | 'ban'; runIds: string[] }
    | { action: 'undo-bulk'; bulkId: string }
  );

/** In `change`, null takes away an optional term. */
export type CompetitionCommand = Cause & { actor: string; competition: string } & (
    | { action: 'create'; terms: CompetitionTerms }
    | {
        action: 'change';
        terms: { [Term in keyof CompetitionTerms]?: CompetitionTerms[Term] | null };
      }
    | { action: 'cancel'; reason: string }
    /** By default, the earliest round that has closed and is not final. */
    | { action: 'finalize'; round?: number }
  );

export interface Moderated {
  changed: boolean;
  position: number;
  /** For a bulk act or its undoing: how many runs or players it changed. */
  parts?: number;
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

export interface Requests extends BoardRequests, CheckRequests, WebhookRequests {
  /** `unavailable` when the backlog is past its limit; `client_outdated` for too old a version. */
  'run-ticket.open': { body: Opening[]; reply: Answer<DatedTicket>[] };
  /** Accepts a first submission or a repeat of it, and gives `run_rejected` if that is known. */
  'run-ticket.submit': {
    body: Submission[];
    reply: Answer<RunPositions & { receipts?: Receipts }>[];
  };
  /** By run id, which is a lower-case UUID here and everywhere else. */
  'run-ticket.runs': { body: string[]; reply: Answer<RunFacts>[] };
  /** `moderator` also shows disqualified, banned and unverified runs, and their engine's error. */
  'run-ticket.replay': {
    /** `viewer` is the id of a signed-in caller. `withoutLog` leaves the log empty, and unread. */
    body: { runId: string; moderator: boolean; viewer?: string; withoutLog?: boolean };
    /** `hash` is the submission's. A `restricted` replay must be kept by no cache on the way. */
    reply: Answer<AdminReplay & { hash: string; restricted: boolean }>;
  };
  'run-ticket.verdicts': { body: Verdict[]; reply: null };

  /** `unauthorized` for a wrong or dead token. A new subject's account is made here. */
  'run-ticket.sign-in': { body: (Credential & Cause)[]; reply: Answer<Me>[] };
  /** `name_taken` if another guest holds the name or a look-alike. */
  'run-ticket.account': { body: AccountCommand; reply: Answer<Me> };
  /** The id of each subject's account; null if it has none, or was erased. */
  'run-ticket.resolve': { body: string[]; reply: (string | null)[] };
  /** An account's events and those of its runs, with logs. Only an empty page marks the end. */
  'run-ticket.player-events': {
    body: { playerId: string; after: number };
    reply: PublishedEvent[];
  };

  /** With `all`, the cancelled ones too. */
  'run-ticket.competitions': { body: { playerId?: string; all?: boolean }; reply: CompetitionList };
  'run-ticket.competition': {
    body: { competition: string; round?: number; playerId?: string };
    reply: Answer<Competition>;
  };
  'run-ticket.organise': { body: CompetitionCommand; reply: Answer<Competition> };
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
