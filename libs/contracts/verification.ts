import type { Outcome } from '#games';

/** All that a verifier needs to judge one run. */
export interface Job {
  runId: string;
  /** The stream version of the event that asks for the verdict. */
  request: number;
  hash: string;
  requestId: string;
  game: string;
  rulesVersion: number;
  seed: number;
  log: string;
  durationMs: number;
  ticketAgeMs: number;
}

export type Finding = { outcome: Outcome; flags: string[] } | { error: string };

export interface Verdict {
  runId: string;
  request: number;
  hash: string;
  verifier: string;
  finding: Finding;
}
