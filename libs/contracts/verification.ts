import type { Game, Outcome } from '#games';
import type { Sightings, Timing } from './pace';
import type { Traced } from './traced';

/** One version of one game's rules. A verifier takes jobs only for the rulesets that it has. */
export interface Ruleset {
  game: string;
  rulesVersion: number;
}

/** All that an engine needs to replay one run. */
export interface EngineInput extends Ruleset {
  seed: number;
  mode?: string;
  modeData?: unknown;
  params?: unknown;
  log: string;
  durationMs: number;
  ticketAgeMs: number;
  /** Until they have been judged. */
  sightings?: Sightings;
  liveLimits?: Game['liveLimits'];
}

/** The same on its way to a verifier, which adds what it can find by itself. */
export interface RunInput extends Omit<EngineInput, 'liveLimits' | 'modeData' | 'params'> {
  runId: string;
  /** A message has no room for a mode's data beside a log. */
  modeHash?: string;
  /** Its ticket has `params`. */
  vouched?: true;
}

/** A request for one run's verdict. */
export interface Job extends RunInput, Traced {
  /** The stream version of the event that asks for the verdict. */
  request: number;
  hash: string;
  requestId: string;
}

/**
 * What a replay showed: an outcome, that the play was illegal, or that the engine failed. The
 * outcome has been checked, and every text is bounded and fit for Postgres.
 */
export type Finding =
  | { outcome: Outcome; flags: string[]; timing?: Timing }
  | { rejected: string }
  | { error: string; stack?: string };

export interface Replayed {
  verifier: string;
  finding: Finding;
  /** How long the verifier had the run. */
  replayMs?: number;
}

/** The answer to a job. */
export interface Verdict extends Replayed, Traced {
  runId: string;
  request: number;
  hash: string;
}
