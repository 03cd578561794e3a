import type { AdminReplay, RunStatus, Ticket } from './index';
import type { Answer } from './errors';
import type { RunSubmitted } from './events';
import type { ModeRequests } from './mode-requests';
import type { Sightings } from './pace';
import type { Traced } from './traced';
import type { Verdict } from './verification';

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
  /** Of a guest's token, which may have been replaced since it was checked. */
  tokenHash?: string;
  /** The client's key, with who it is if anonymous. The run's id then follows from this. */
  idempotencyKey?: string;
  /** JSON text. With it, the studio's server asks, and needs no token of the player's. */
  params?: string;
  /** Instead of `playerId`, with `params`. A subject without an account gets one. */
  subject?: string;
}

/** What is known of a run's receipts; see `paceOf`. */
export type Receipts = RunSubmitted['data']['receipts'];

/** A ticket, with what the gateway needs to judge receipts. */
export type DatedTicket = Omit<Ticket, 'params'> & { openedAt: string; vouched?: true };

export interface Submission extends Traced {
  runId: string;
  requestId: string;
  /** Tidied. It is ignored if the run is an account's, as is its key, `player`. */
  name: string;
  player: string;
  /** The account whose token came with the finish of a ticket that has no player. */
  claimant?: string;
  /** Of a guest's token that came with the finish. */
  tokenHash?: string;
  /** Canonical. */
  log: string;
  durationMs: number;
  expectedScore?: number;
  receipts?: Receipts;
  /** With `receipts: 'signed'`. */
  sightings?: Sightings;
}

/** Where a submitted run stands in the log. */
export interface RunPositions extends Traced {
  /** Of the run's `RunSubmitted` event. The leaderboard knows runs by it. */
  position: number;
  /** Of the run's latest event. Boards that have reached it show all that is known of the run. */
  latest: number;
}

export interface Submitted extends RunPositions {
  receipts?: Receipts;
  /** An earlier request had stored it. */
  repeat?: true;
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

export interface RunRequests extends ModeRequests {
  /** `unavailable` when the backlog is past its limit; `client_outdated` for too old a version. */
  'run-ticket.open': { body: Opening[]; reply: Answer<DatedTicket>[] };
  /** For a finish that does not take the chain of events. It is stored first, and its job queued. */
  'run-ticket.submit': {
    body: Submission[];
    reply: Answer<Submitted>[];
  };
  /** By run id, which is a lower-case UUID here and everywhere else. */
  'run-ticket.runs': { body: string[]; reply: Answer<RunFacts>[] };
  /** `moderator` also shows disqualified, banned and unverified runs, and their engine's error. */
  'run-ticket.replay': {
    /** `viewer` is the id of a signed-in caller. `withoutLog` leaves the log empty, and unread. */
    body: { runId: string; moderator: boolean; viewer?: string; withoutLog?: boolean };
    /** `hash` is the submission's. A `restricted` replay must be kept by no cache on the way. */
    reply: Answer<AdminReplay & { hash: string; restricted: boolean; modeHash?: string }>;
  };
  /** By run id, as JSON text. */
  'run-ticket.params': { body: string[]; reply: (string | null)[] };
  'run-ticket.verdicts': { body: Verdict[]; reply: null };
}
