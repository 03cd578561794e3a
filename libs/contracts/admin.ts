/** The admin API's bodies. */
import type { RunStatus, Ticket } from './api';
import type { LoggedEvent } from './events';

/** What the log gained in one second. */
export interface ActivitySample {
  at: string;
  opened: number;
  submitted: number;
  verdicts: number;
  /** Mean time from submission to first verdict; null in a second without one. */
  latencyMs: number | null;
}

export interface Backlog {
  /** Runs that wait for a verdict. */
  pending: number;
  oldestPending: { runId: string; since: string; ageMs: number } | null;
}

export interface VerifierStatus {
  id: string;
  startedAt: string;
  /** Runs replayed since it started, and in the last minute. */
  jobs: number;
  recentJobs: number;
}

export interface Rebuild {
  generation: number;
  /** The log position that it has reached, and the one at which it will take over. */
  checkpoint: number;
  target: number;
  startedAt: string;
}

/** A re-verification of all of a game's runs. */
export interface Reverification {
  id: number;
  game: string;
  /** The log position that it has reached, and the one at which it ends. */
  cursor: number;
  target: number;
  /** Runs sent to the verifiers so far. */
  requested: number;
  done: boolean;
}

/** A section is null while the service that knows it is out of reach. */
export interface Overview {
  at: string;
  /** Per second, over the last ten seconds. */
  rates: { opened: number; submitted: number; verdicts: number; latencyMs: number | null } | null;
  /** The last two minutes, oldest first. */
  activity: ActivitySample[] | null;
  backlog: Backlog | null;
  /** The log's last position. */
  head: number | null;
  /** `lag` is in events. */
  projection: {
    generation: number;
    checkpoint: number;
    lag: number | null;
    rebuild: Rebuild | null;
  } | null;
  /** `share` is of the last minute's jobs, from 0 to 1. */
  verifiers: (VerifierStatus & { share: number })[];
  /** The latest few, newest first. */
  reverifications: Reverification[] | null;
}

/** A run as moderators see it. What a ticket or a pending run does not have yet is null. */
export interface AdminRun {
  runId: string;
  game: string;
  rulesVersion: number;
  status: RunStatus;
  name: string | null;
  banned: boolean;
  score: number | null;
  /** The score that a re-verification replaced, if it differed. */
  previousScore: number | null;
  flags: string[];
  /** When it was submitted or, for an unused ticket, opened. */
  createdAt: string;
}

export interface RunSearch {
  game?: string;
  /** Without one, the search covers submitted runs and leaves out unused tickets. */
  status?: RunStatus;
  /** Any part of a name, in any spelling. */
  name?: string;
  flag?: string;
  /** Only runs whose score a re-verification changed. */
  rescored?: boolean;
  /** A page's `nextBefore`. */
  before?: number;
  limit?: number;
}

/** Newest first. */
export interface RunPage {
  runs: AdminRun[];
  nextBefore: number | null;
}

export interface AdminRunDetail extends AdminRun, Ticket {
  events: LoggedEvent[];
}

export interface EventPage {
  events: LoggedEvent[];
}

/** Moderation events, newest first. */
export interface ModerationPage extends EventPage {
  nextBefore: number | null;
}

export interface ModerationReceipt {
  /** False if things already stood that way, so that nothing was recorded. */
  changed: boolean;
  /** The log position from which the effect holds. */
  position: number;
  /** Whether the boards show it yet. The status is 200 if so, and 202 if not. */
  applied: boolean;
}
