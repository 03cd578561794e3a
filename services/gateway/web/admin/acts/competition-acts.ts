/** What an organiser can do to a competition that has been set up, and how the dashboard words it. */
import type { Competition } from '#client';
import { admin } from '../session';
import { confirmAct, lastActor, type Moderation } from './confirm';

export const cancel = ({ slug, name }: Competition): Moderation => ({
  verb: 'Call off',
  subject: name,
  consequence:
    'It takes no more entries, and no more of its rounds become final. This cannot be undone.',
  danger: true,
  ownersOnly: true,
  async send(grounds, options) {
    await admin().competitions.cancel(slug, grounds, options);
    return 'The competition is cancelled.';
  },
});

export function askToFinalize({ slug, name, round, status }: Competition): void {
  const consequence =
    status === 'closed'
      ? 'Some entries may still be waiting for a verdict. They will get no place in this round.'
      : 'Its standings become final. Later moderation amends them, in the open.';
  const question = { verb: 'Finalize', subject: `round ${round} of ${name}`, consequence };
  confirmAct(question, async (options) => {
    await admin().competitions.finalize(slug, { round, actor: lastActor() }, options);
    return `Round ${round} is final.`;
  });
}
