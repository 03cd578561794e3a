import type { EngineInput, Finding } from '#contracts';
import type { Log } from '#runtime';

export interface TimedFinding {
  finding: Finding;
  seconds: number;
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
  replay(input: EngineInput): Promise<TimedFinding>;
  close(): Promise<void>;
}
