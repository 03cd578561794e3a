import type { EngineInput, Finding } from '#contracts';
import type { TimedEntry } from '#games';
import type { Log } from '#runtime';

export interface EngineOrder extends EngineInput {
  /** For tools, which have no other way to read the clock of a manifest's game. */
  wantsTimeline?: boolean;
}

export interface TimedFinding {
  finding: Finding;
  seconds: number;
  /** If it was wanted, and the answer had a valid one. */
  timeline?: TimedEntry[];
}

export interface EngineOptions {
  /** Of CPU time, for one run of a game that sets none. */
  timeLimitMs: number;
  log?: Pick<Log, 'info' | 'warn'>;
}

/** Replays the runs of one ruleset where they cannot hang or crash this process. */
export interface Engine {
  /** Rejects if the engine cannot be started. */
  start(): Promise<void>;
  /** One call at a time. It rejects only as `start` does: a run that fails gets a finding. */
  replay(input: EngineOrder): Promise<TimedFinding>;
  close(): Promise<void>;
}
