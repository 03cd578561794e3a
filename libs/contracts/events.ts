/**
 * The events of the log, in today's shapes. A released shape is never edited: a changed one gets
 * the next `v`, and `libs/event-log/upcast.ts` turns the older into it.
 */

import type { PaceReason } from './pace';

/** What caused an event. */
export interface Metadata {
  /** The same for every copy of one command, which is how a retry is known for a repeat. */
  commandId?: string;
  requestId?: string;
  /** The admin who acted. */
  actor?: string;
}

interface Event<Type extends string, Data> {
  type: Type;
  data: Data;
}

/** The rules under which a run is played. */
export interface Course {
  game: string;
  rulesVersion: number;
  mode?: string;
  /** These two are there for an entry in a competition. */
  competition?: string;
  round?: number;
}

/** Which submission an event is about, so that a projection needs no other event to apply it. */
export interface SubmissionRef extends Course {
  /** Of its `RunSubmitted` event. It identifies the run on boards and breaks the last tie. */
  position: number;
  at: string;
  hash: string;
  /** As it was at the time. An account may have been renamed since. */
  name: string;
  /** The player's key; see `accountKey`. */
  player: string;
  /** Everyone in its round had this seed, so the run is on no board but the round's. */
  sharedSeed?: true;
}

/** Why a moderator acted, and the bulk act that this was part of. */
interface Grounds {
  reason: string;
  bulkId?: string;
}

// Stream `run:<id>`

export type RunOpened = Event<
  'RunOpened',
  Course & { v: 2; seed: number; expiresAt: string; playerId?: string }
>;

/** Also the run's first request for a verdict. */
export type RunSubmitted = Event<
  'RunSubmitted',
  Omit<SubmissionRef, 'position' | 'at'> & {
    v: 2;
    /** Left out of events that travel to projections. */
    log?: string;
    durationMs: number;
    /** What the client thought that it scored. It is never ranked. */
    expectedScore?: number;
    /** What the gateway made of its receipts. Absent means that it had none. */
    receipts?: 'sound' | PaceReason;
  }
>;

/** A submission is its stream's second event, and its first request for a verdict. */
export const FIRST_REQUEST = 2;

export interface VerdictData {
  /** The stream version of the event that asked for this verdict. */
  request: number;
  submission: SubmissionRef;
  /** The last score that differed from this verdict's, if there was one. */
  previousScore?: number;
  /** The position of the `GameReverificationRequested` through which the verdict changed. */
  changedBy?: number;
  verifier: string;
}

export type RunVerified = Event<
  'RunVerified',
  VerdictData & {
    v: 2;
    score: number;
    tieBreak: number;
    durationMs: number;
    result: Record<string, number>;
    row: Record<string, number>;
    flags: string[];
    /** False if the game keeps the run off its boards. */
    listed?: boolean;
    /** It is the first score of a run whose earlier verdicts gave none. */
    recovered?: true;
    /** Absent means `open`, for want of receipts. */
    pace?: 'live' | 'open';
    paceReason?: PaceReason;
    /** Why an entry is not on its round's board: it missed the final, or had to be live. */
    unplaced?: 'late' | 'not-live';
  }
>;
/** The engine crashed or hung. */
export type RunFailed = Event<'RunFailed', VerdictData & { v: 2; error: string; stack?: string }>;
/** The game found the play illegal. */
export type RunRejected = Event<'RunRejected', VerdictData & { v: 1; error: string }>;

export type ReverificationRequested = Event<
  'ReverificationRequested',
  /** `partOf` is the position of the `GameReverificationRequested` that asked for this. */
  { v: 2; reason: string; partOf?: number }
>;

export type RunDisqualified = Event<
  'RunDisqualified',
  Grounds & { v: 2; submission: SubmissionRef }
>;
export type RunReinstated = Event<'RunReinstated', RunDisqualified['data']>;

/** Its log is the same, or nearly, as that of the earlier run `copiedFrom`. */
export type RunFlagged = Event<
  'RunFlagged',
  { v: 1; flag: 'copied'; copiedFrom: string; submission: SubmissionRef }
>;
/** A moderator has reviewed it and found nothing wrong. */
export type RunApproved = Event<'RunApproved', { v: 1; reason: string; submission: SubmissionRef }>;

export type VerdictEvent = RunVerified | RunFailed | RunRejected;
export type RunEvent =
  | RunOpened
  | RunSubmitted
  | VerdictEvent
  | ReverificationRequested
  | RunDisqualified
  | RunReinstated
  | RunFlagged
  | RunApproved;

// Stream `player:<key>`

export type PlayerBanned = Event<'PlayerBanned', Grounds & { v: 2; name: string; player: string }>;
export type PlayerUnbanned = Event<'PlayerUnbanned', PlayerBanned['data']>;

/** A guest's name has a `nameKey`, which it shares with all that look like it. */
interface Named {
  playerId: string;
  name: string;
  nameKey?: string;
}

/** A guest has a `tokenHash`, and a studio's player a `subject`. */
export type AccountCreated = Event<
  'AccountCreated',
  Named & {
    v: 1;
    country?: string;
    tokenHash?: string;
    subject?: string;
    /** The first account of a subject that has been erased since. It holds the spent attempts. */
    firstId?: string;
  }
>;
/** It has a `reason` if a moderator reset the name. */
export type PlayerRenamed = Event<'PlayerRenamed', Named & { v: 1; reason?: string }>;
export type CountryChanged = Event<
  'CountryChanged',
  { v: 1; playerId: string; country: string | null }
>;
export type TokenReplaced = Event<'TokenReplaced', { v: 1; tokenHash: string }>;
/** A studio's token said something new of its player. `issuedAt` is its `iat`. */
export type ClaimsNoted = Event<
  'ClaimsNoted',
  { v: 1; name?: string; country?: string; issuedAt: number }
>;

/** Appending this erases the player's personal text, in the same commit. */
export type PlayerErased = Event<
  'PlayerErased',
  {
    v: 1;
    reason: string;
    playerId?: string;
    /**
     * Set on the stream `erasure:<id>`: this takes only so many runs of a player who has very many,
     * ahead of the erasure itself. Postgres removes `player` as it stores the event.
     */
    part?: number;
    player?: string;
    /** Postgres adds these two: the player's first run, by which a backup can be erased again… */
    runId?: string;
    /** …and the positions of their submissions, requests and bans, for projections to drop. */
    positions?: number[];
  }
>;

export type PlayerEvent =
  | PlayerBanned
  | PlayerUnbanned
  | AccountCreated
  | PlayerRenamed
  | CountryChanged
  | TokenReplaced
  | ClaimsNoted
  | PlayerErased;

// Streams `name:<key>` and `subject:<subject>`, each of which has one holder at a time

export type NameClaimed = Event<'NameClaimed', { v: 1 }>;
export type SubjectLinked = Event<'SubjectLinked', { v: 1; playerId: string }>;
/** Ends its stream, and the log forgets what that was called. The next holder starts a new one. */
export type ClaimReleased = Event<'ClaimReleased', { v: 1 }>;

// Stream `erased:<keyed hash of a subject>`

/** Leads from a subject that comes back to the ban of the account that it had. */
export type SubjectErased = Event<'SubjectErased', { v: 1; playerId: string }>;

// Streams `game:<slug>` and `bulk:<id>`

/** Covers every run of the game that was submitted before this event. */
export type GameReverificationRequested = Event<
  'GameReverificationRequested',
  { v: 2; reason: string; game: string }
>;
export type GameReverificationStopped = Event<
  'GameReverificationStopped',
  { v: 1; reason: string; game: string }
>;

/** It follows its parts in the log. `runIds` has one run for each run or player that it changed. */
export type BulkModerated = Event<
  'BulkModerated',
  { v: 1; reason: string; action: 'disqualify' | 'ban'; runIds: string[] }
>;
export type BulkUndone = Event<'BulkUndone', BulkModerated['data']>;

// Streams `competition:<slug>`, `round:<slug>:<number>` and `attempts:<slug>:<number>:<player id>`

/** A competition as its organiser set it up. The two times are its first round's. */
export interface CompetitionTerms {
  title: string;
  game: string;
  modes?: readonly string[];
  opensAt: string;
  closesAt: string;
  repeat?: 'day' | 'week';
  timeZone: string;
  seed: 'shared' | 'per-run';
  attempts?: number;
  attemptTtlMs?: number;
  guests: boolean;
  finalize: 'auto' | 'manual';
  pace?: 'live';
}

/** Each round's shared seed and salt follow from `secret`, which the API never shows. */
export type CompetitionCreated = Event<
  'CompetitionCreated',
  { v: 1; competition: string; terms: CompetitionTerms; secret: string; daily?: true }
>;
export type CompetitionChanged = Event<
  'CompetitionChanged',
  { v: 1; competition: string; terms: CompetitionTerms }
>;
export type CompetitionCancelled = Event<
  'CompetitionCancelled',
  { v: 1; competition: string; reason: string }
>;

export interface RoundRef {
  competition: string;
  round: number;
}

/** A round's board as of one position of the log. */
export interface RoundStandings {
  asOf: number;
  total: number;
  /** The hex SHA-256 of one line `<run id> <score>\n` for every row, best first. */
  digest: string;
  top: { runId: string; score: number }[];
}

export type RoundOpened = Event<
  'RoundOpened',
  Course &
    RoundRef &
    Pick<CompetitionTerms, 'title' | 'opensAt' | 'closesAt' | 'seed' | 'pace'> & {
      v: 1;
      seedCommitment?: string;
    }
>;
/** No submission joins the round after this. */
export type RoundClosed = Event<'RoundClosed', RoundRef & { v: 1 }>;
/** Every entry has its verdict, and the standings wait for an admin. */
export type RoundHeld = Event<'RoundHeld', RoundRef & { v: 1 }>;
export type RoundFinalized = Event<'RoundFinalized', RoundRef & RoundStandings & { v: 1 }>;
export type RoundAmended = Event<'RoundAmended', RoundFinalized['data']>;
export type AttemptSpent = Event<'AttemptSpent', { v: 1 }>;

export type RoundEvent = RoundOpened | RoundClosed | RoundHeld | RoundFinalized | RoundAmended;
export type CompetitionEvent =
  CompetitionCreated | CompetitionChanged | CompetitionCancelled | RoundEvent | AttemptSpent;

export type DomainEvent =
  | CompetitionEvent
  | RunEvent
  | PlayerEvent
  | NameClaimed
  | SubjectLinked
  | ClaimReleased
  | SubjectErased
  | GameReverificationRequested
  | GameReverificationStopped
  | BulkModerated
  | BulkUndone;

/** The newest shape of each event that this release knows. A reader stops at any other. */
export const EVENT_VERSIONS: { [E in DomainEvent as E['type']]: E['data']['v'] } = {
  RunOpened: 2,
  RunSubmitted: 2,
  RunVerified: 2,
  RunFailed: 2,
  RunRejected: 1,
  ReverificationRequested: 2,
  RunDisqualified: 2,
  RunReinstated: 2,
  RunFlagged: 1,
  RunApproved: 1,
  PlayerBanned: 2,
  PlayerUnbanned: 2,
  AccountCreated: 1,
  PlayerRenamed: 1,
  CountryChanged: 1,
  TokenReplaced: 1,
  ClaimsNoted: 1,
  PlayerErased: 1,
  NameClaimed: 1,
  SubjectLinked: 1,
  ClaimReleased: 1,
  SubjectErased: 1,
  GameReverificationRequested: 2,
  GameReverificationStopped: 1,
  BulkModerated: 1,
  BulkUndone: 1,
  CompetitionCreated: 1,
  CompetitionChanged: 1,
  CompetitionCancelled: 1,
  RoundOpened: 1,
  RoundClosed: 1,
  RoundHeld: 1,
  RoundFinalized: 1,
  RoundAmended: 1,
  AttemptSpent: 1,
};

/** What the log adds to an event. */
export interface Placement {
  /** In the whole log: from 1, without gaps. */
  position: number;
  id: string;
  stream: string;
  /** In its stream, from 1. */
  version: number;
  at: string;
  metadata: Metadata;
  /** Its player has been erased, so its personal text is blank. Projections pass over it. */
  erased?: true;
}

export type LoggedEvent<E extends DomainEvent = DomainEvent> = E & Placement;

export function isVerdict(event: LoggedEvent): event is LoggedEvent<VerdictEvent> {
  return event.type === 'RunVerified' || event.type === 'RunFailed' || event.type === 'RunRejected';
}
