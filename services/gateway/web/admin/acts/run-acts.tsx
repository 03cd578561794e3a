/** What a moderator can do to one run, and how the dashboard words it. */
import type { ActOptions, AdminRunDetail, Grounds } from '#client';
import { actor, admin } from '../session';
import type { Act } from '../state';
import { Button } from '../ui/forms';
import type { Children } from '../ui/layout';
import { shortId } from '../ui/text';
import { actAtOnce, outcomeOf } from './outcomes';

const RULINGS = {
  approve: {
    verb: 'Approve',
    consequence: 'It leaves the review queue until it gains a flag or another score.',
    ruled: 'The run is approved.',
    opposite: 'unapprove',
  },
  unapprove: {
    verb: 'Unapprove',
    consequence: 'It returns to the review queue, if its place or its flags put it there.',
    ruled: 'The approval is undone.',
    opposite: 'approve',
  },
  disqualify: {
    verb: 'Disqualify',
    consequence:
      'It leaves every board, past periods included, and the player’s next best run takes over. You can reinstate it.',
    ruled: 'The run is disqualified.',
    opposite: 'reinstate',
  },
  reinstate: {
    verb: 'Reinstate',
    consequence: 'It returns to the boards with its score and time, unless its player is banned.',
    ruled: 'The run is reinstated.',
    opposite: 'disqualify',
  },
} as const;
export type Ruling = keyof typeof RULINGS;

/** Who has ruled on a run, and how. A disqualification outweighs an approval. */
export function rulingOn({ status, approved, events }: AdminRunDetail): Children {
  const kinds =
    status === 'disqualified'
      ? ['RunDisqualified']
      : approved
        ? ['RunApproved']
        : ['RunReinstated', 'RunUnapproved'];
  const { type = '', data } = events.findLast((event) => kinds.includes(event.type)) ?? {};
  if (!data || !('actor' in data)) return undefined;
  return [
    `${type.slice('Run'.length)} by `,
    <bdi>{data.actor}</bdi>,
    ': “',
    <bdi>{data.reason}</bdi>,
    '”',
  ];
}

/** Another moderator may act at any moment, so the run is read to see whose ruling stands. */
async function rule(
  ruling: Ruling,
  runId: string,
  grounds: Grounds,
  options: ActOptions,
  onUndo?: () => void,
): Promise<Children> {
  const read = () =>
    admin()
      .run(runId)
      .catch(() => undefined);
  const outweighs = (run?: AdminRunDetail) =>
    ruling === 'approve' && run?.status === 'disqualified';
  const isMoot = ruling === 'approve' && outweighs(await read());
  const receipt = isMoot ? undefined : await admin()[ruling](runId, grounds, options);
  const run = await read();
  if (!receipt?.changed || outweighs(run)) return ['Nothing changed. ', run && rulingOn(run)];

  const { ruled, opposite } = RULINGS[ruling];
  const mistake = { reason: 'Ruled by mistake', actor: actor() };
  async function undo(again: ActOptions): Promise<Children> {
    const now = await admin().run(runId, again);
    if (now.events.some(({ position, data }) => position > receipt!.position && 'actor' in data))
      return ['Nothing is undone, since it has been ruled on again. ', rulingOn(now)];
    onUndo!();
    return rule(opposite, runId, mistake, again);
  }
  const title = `Undo the ruling on run ${shortId(runId)}`;
  const button = onUndo && <Button label="Undo" onClick={() => void actAtOnce(title, undo)} />;
  return [outcomeOf(receipt, ruled), button];
}

/** With `onUndo`, its notice offers to undo it. */
export const ruleOn = (ruling: Ruling, runId: string, onUndo?: () => void): Act => ({
  ...RULINGS[ruling],
  subject: `run ${shortId(runId)}`,
  danger: ruling === 'disqualify',
  send: (grounds, options) => rule(ruling, runId, grounds, options, onUndo),
});

export const reverify = (runId: string): Act => ({
  verb: 'Re-verify',
  subject: `run ${shortId(runId)}`,
  consequence:
    'A verifier replays the stored inputs. A different score replaces the listed one, and both stay in the log.',
  role: 'owner',
  async send(grounds, options) {
    const { changed, applied, error } = await admin().reverify(runId, grounds, options);
    if (error !== undefined)
      return `The engine failed, and any score that the run had stands: ${error}`;
    if (!changed) return 'The run was already waiting for a verdict.';
    return applied ? 'The run has a new verdict.' : 'The run is waiting for a verifier.';
  },
});
