import type { Finding, Job } from '#contracts';
import { findRules } from '#games';

/** Replays one run. It is called in a worker, where it may throw, hang or run out of memory. */
export function judge(job: Job): Finding {
  const rules = findRules(job.game, job.rulesVersion)!;
  const play = { log: job.log, durationMs: job.durationMs };
  return { outcome: rules.replay(job.seed, play), flags: rules.flags(play, job.ticketAgeMs) };
}
