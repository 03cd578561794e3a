/** An engine for the verifiers' workers: the real one, except for runs that carry a mark. */
import type { Finding, Job } from '#contracts';
import { surge } from '#games';
import { judge as judgeHonestly } from '../../services/replay-verifier/engine';

export const POISONS = ['throw', 'hang', 'exit'] as const;
export type Poison = (typeof POISONS)[number];

/** The mark is a Surge run's duration, one that no honest run of the load comes near. */
export function poisonedDuration(poison: Poison): number {
  return surge.MAX_DURATION_MS - POISONS.indexOf(poison);
}

export function judge(job: Job): Finding {
  switch (POISONS.find((poison) => poisonedDuration(poison) === job.durationMs)) {
    case 'throw':
      throw new Error('poisoned');
    case 'exit':
      return process.exit(1);
    case 'hang':
      for (;;);
    default:
      return judgeHonestly(job);
  }
}
