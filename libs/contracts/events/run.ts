import type { PaceReason, Sightings, Timing } from '../pace';
import { defineEvent, type EventsOf } from './definition';
import { causeToMetadata } from './upcasters';
import type { RulingGrounds } from './moderation';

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
  /** That of its account at the time. */
  team?: string;
  /** Everyone in its round had this seed, so the run is on no board but the round's. */
  sharedSeed?: true;
}

/** A submission is its stream's second event, and its first request for a verdict. */
export const FIRST_REQUEST = 2;

/** Whether no earlier verdict gave its run a score. */
export function isFirstScore({ request, recovered }: RunVerified['data']): boolean {
  return request === FIRST_REQUEST || recovered === true;
}

/**
 * Stands for a submission's position in a verdict that is appended together with it, since the
 * log gives out positions only then.
 */
export const JUST_BEFORE = 0;

export interface VerdictData {
  /** The stream version of the event that asked for this verdict. */
  request: number;
  submission: SubmissionRef;
  /** The last score that differed from this verdict's, if there was one. */
  previousScore?: number;
  /** The position of the `GameReverificationRequested` through which the verdict changed. */
  changedBy?: number;
  verifier: string;
  /** How long the verifier had the run. */
  replayMs?: number;
}

/** From a submission to its first verdict. Most runs are replayed before both are stored together. */
export function verdictWaitMs({ at, data }: { at: string; data: VerdictData }): number {
  const storedMs = at === data.submission.at ? 0 : Date.parse(at) - Date.parse(data.submission.at);
  return Math.max(storedMs, data.replayMs ?? 0);
}

type RunRuling = RulingGrounds & { v: 2; submission: SubmissionRef };
type Review = { v: 1; reason: string; submission: SubmissionRef };

export const RUN_EVENTS = {
  // Stream `run:<id>`

  RunOpened: defineEvent<
    Course & {
      v: 2;
      seed: number;
      expiresAt: string;
      playerId?: string;
      /** Of the data of a mode that was published with some. */
      modeHash?: string;
      /** The studio's server opened it, with `params`. */
      vouched?: true;
      /** As JSON text, since rules may depend on the order of its keys. */
      params?: string;
    }
  >({ v: 2, upcasters: [causeToMetadata], personal: ['params'] }),
  /** Also the run's first request for a verdict. */
  RunSubmitted: defineEvent<
    Omit<SubmissionRef, 'position' | 'at'> & {
      v: 2;
      /** Only on its way into the log, which stores it apart. No read of events gives it. */
      log?: string;
      durationMs: number;
      /** What the client thought that it scored. It is never ranked. */
      expectedScore?: number;
      /** Absent means that it had none. If they are only `signed`, its first score comes with their timing. */
      receipts?: Timing | 'signed';
      /** With `signed`. */
      sightings?: Sightings;
    }
  >({
    v: 2,
    upcasters: [causeToMetadata],
    // The hash would confirm a guess at the name.
    personal: ['name', 'player', 'team', 'hash'],
    // They can be long, and only a replay needs them.
    secret: ['sightings'],
  }),
  RunVerified: defineEvent<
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
      /** The run was approved with another score, or without one of these flags, so it returns to review. */
      endsApproval?: true;
    }
  >({ v: 2, upcasters: [causeToMetadata], personal: ['submission'] }),
  /** The engine crashed or hung. */
  RunFailed: defineEvent<
    VerdictData & {
      v: 2;
      error: string;
      stack?: string;
      /** The run had a score or a rejection already, and that stands. */
      kept?: true;
    }
  >({ v: 2, upcasters: [causeToMetadata], personal: ['submission', 'error', 'stack'] }),
  /** The game found the play illegal. */
  RunRejected: defineEvent<VerdictData & { v: 1; error: string }>({
    v: 1,
    personal: ['submission', 'error'],
  }),
  ReverificationRequested: defineEvent<
    /** `partOf` is the position of the `GameReverificationRequested` that asked for this. */
    { v: 2; reason: string; partOf?: number }
  >({ v: 2, upcasters: [causeToMetadata], personal: ['reason'] }),
  RunDisqualified: defineEvent<RunRuling>({
    v: 2,
    upcasters: [causeToMetadata],
    personal: ['submission', 'reason'],
  }),
  RunReinstated: defineEvent<RunRuling>({
    v: 2,
    upcasters: [causeToMetadata],
    personal: ['submission', 'reason'],
  }),
  /** Its log is the same, or nearly, as that of the earlier run `copiedFrom`. */
  RunFlagged: defineEvent<{ v: 1; flag: 'copied'; copiedFrom: string; submission: SubmissionRef }>({
    v: 1,
    personal: ['submission'],
  }),
  /** A moderator has reviewed it and found nothing wrong. */
  RunApproved: defineEvent<Review>({ v: 1, personal: ['submission', 'reason'] }),
  RunUnapproved: defineEvent<Review>({ v: 1, personal: ['submission', 'reason'] }),
};

export type RunEvent = EventsOf<typeof RUN_EVENTS>;
export type RunOpened = EventsOf<typeof RUN_EVENTS, 'RunOpened'>;
export type RunSubmitted = EventsOf<typeof RUN_EVENTS, 'RunSubmitted'>;
export type RunVerified = EventsOf<typeof RUN_EVENTS, 'RunVerified'>;
export type RunFailed = EventsOf<typeof RUN_EVENTS, 'RunFailed'>;
export type ReverificationRequested = EventsOf<typeof RUN_EVENTS, 'ReverificationRequested'>;
export type RunDisqualified = EventsOf<typeof RUN_EVENTS, 'RunDisqualified'>;
export type RunReinstated = EventsOf<typeof RUN_EVENTS, 'RunReinstated'>;
export type RunFlagged = EventsOf<typeof RUN_EVENTS, 'RunFlagged'>;
export type VerdictEvent = EventsOf<typeof RUN_EVENTS, 'RunVerified' | 'RunFailed' | 'RunRejected'>;
