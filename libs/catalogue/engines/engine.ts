import { ENGINE_LIMITS, type EngineInput, type Finding } from '#contracts';
import type { Log } from '#runtime';

export interface TimedFinding {
  finding: Finding;
  seconds: number;
}

export interface EngineOptions {
  /** For one run. */
  timeLimitMs: number;
  log?: Pick<Log, 'info' | 'warn'>;
}

/** Replays the runs of one ruleset where they cannot hang or crash this process. */
export interface Engine {
  /** Rejects if the engine cannot be started. */
  start(): Promise<void>;
  /** One call at a time. It rejects only as `start` does: a run that fails gets a finding. */
  replay(inputs: EngineInput[]): Promise<TimedFinding[]>;
  close(): Promise<void>;
}

/**
 * A time-out that is counted in ticks, not read off a clock, since the time that this process
 * spends frozen must not fail an honest run. Gives the function that cancels it.
 */
export function afterRunningFor(ms: number, expire: () => void): () => void {
  let ticks = 0;
  const timer = setInterval(() => {
    if (++ticks * ENGINE_LIMITS.tickMs < ms) return;
    clearInterval(timer);
    expire();
  }, ENGINE_LIMITS.tickMs);
  return () => clearInterval(timer);
}
