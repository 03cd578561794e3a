import { nameOf } from '../../../../libs/catalogue/golden-runs';
import { counted } from '../../output';
import type { Check, Trial } from './check';

/** On a server, a program's faulty timeline only makes the run open, which nobody would notice. */
export function checkTimelines(trials: Trial[]): Check {
  const scored = trials.filter(({ finding }) => 'outcome' in finding);
  const problems = scored
    .filter(({ timeline }) => !timeline)
    .map(
      ({ run }) =>
        `${nameOf(run)} has no valid timeline. It lists [length, atMs], with whole lengths within the log, and neither may go back.`,
    );
  return { name: 'timeline', summary: `${counted(scored.length, 'answer')} read`, problems };
}
