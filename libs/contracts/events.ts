/**
 * The events of the log. A released shape is never edited: a new one gets the next `v` and joins
 * its union. Streams are `run:<id>`, `player:<key>` and `game:<slug>`.
 */

/** Who acted and why. */
export interface Justification {
  actor: string;
  reason: string;
}

/** Which submission an event is about, so that a projection needs no other event to apply it. */
export interface SubmissionRef {
  /** Of its `RunSubmitted` event. It identifies the run on boards and breaks the last tie. */
  position: number;
  at: string;
  hash: string;
  game: string;
  rulesVersion: number;
  name: string;
  player: string;
}

export interface RunOpened {
  type: 'RunOpened';
  data: { v: 1; game: string; rulesVersion: number; seed: number; expiresAt: string };
}

/** Also the run's first request for a verdict. */
export interface RunSubmitted {
  type: 'RunSubmitted';
  data: {
    v: 1;
    game: string;
    rulesVersion: number;
    name: string;
    player: string;
    /** Left out of events that travel to projections. */
    log?: string;
    durationMs: number;
    hash: string;
    requestId: string;
  };
}

interface Answering {
  v: 1;
  /** The stream version of the event that asked for this verdict. */
  request: number;
  submission: SubmissionRef;
  /** The last score that differed from this verdict's, if there was one. */
  previousScore?: number;
  verifier: string;
  requestId: string;
}

export interface RunVerified {
  type: 'RunVerified';
  data: Answering & {
    score: number;
    tieBreak: number;
    durationMs: number;
    result: Record<string, number>;
    row: Record<string, number>;
    flags: string[];
  };
}

export interface RunFailed {
  type: 'RunFailed';
  data: Answering & { error: string };
}

export interface ReverificationRequested {
  type: 'ReverificationRequested';
  data: Justification & {
    v: 1;
    requestId: string;
    /** The position of the `GameReverificationRequested` that this is part of. */
    partOf?: number;
  };
}

export interface RunDisqualified {
  type: 'RunDisqualified';
  data: Justification & { v: 1; submission: SubmissionRef };
}

export interface RunReinstated {
  type: 'RunReinstated';
  data: RunDisqualified['data'];
}

export interface PlayerBanned {
  type: 'PlayerBanned';
  data: Justification & { v: 1; name: string; player: string };
}

export interface PlayerUnbanned {
  type: 'PlayerUnbanned';
  data: PlayerBanned['data'];
}

/** Covers every run of the game that was submitted before this event. */
export interface GameReverificationRequested {
  type: 'GameReverificationRequested';
  data: Justification & { v: 1; game: string };
}

export type RunEvent =
  | RunOpened
  | RunSubmitted
  | RunVerified
  | RunFailed
  | ReverificationRequested
  | RunDisqualified
  | RunReinstated;

export type PlayerEvent = PlayerBanned | PlayerUnbanned;

export type DomainEvent = RunEvent | PlayerEvent | GameReverificationRequested;

/** An event with its place in the log. */
export type LoggedEvent<E extends DomainEvent = DomainEvent> = E & {
  position: number;
  stream: string;
  version: number;
  at: string;
};
