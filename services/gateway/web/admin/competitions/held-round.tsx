import type { VNode } from 'preact';
import type { Competition, RoundLeader } from '#client';
import { offer } from '../acts/dialog';
import { addressOf, here } from '../addresses';
import { badges, flagsOf, playerLink, runLink, scoreOf } from '../labels';
import { admin, api } from '../session';
import type { Act } from '../state';
import { Actions, Panel, type Children } from '../ui/layout';
import { link } from '../ui/text';
import { Loaded, useRead } from '../ui/reads';

export const awaitsAdmin = ({ status }: Competition): boolean =>
  status === 'provisional' || status === 'closed';

const leaderItem = (run: RoundLeader): VNode => (
  <li key={run.runId}>
    {playerLink(run)} with {scoreOf(run)}, {runLink(run.runId)}{' '}
    {run.flags.length > 0 && flagsOf(run)} {badges([run.approved ? 'reviewed' : 'not reviewed'])}
  </li>
);

/** Who would win now. */
export function Podium({ slug, round }: { slug: string; round: number }): VNode {
  const read = useRead(['podium', slug, round], () =>
    admin().review({ competition: slug, round, limit: 1 }),
  );
  const list = (podium: RoundLeader[]): VNode => (
    <ol class="leaders" aria-label="Top three">
      {podium.map(leaderItem)}
    </ol>
  );
  return (
    <Loaded read={read}>
      {({ podium = [] }) => (podium.length > 0 ? list(podium) : 'No entries.')}
    </Loaded>
  );
}

const finalize = ({ slug, name, round, status }: Competition): Act => ({
  verb: 'Finalize',
  subject: `round ${round} of ${name}`,
  reach: async () => <Podium slug={slug} round={round} />,
  consequence:
    status === 'closed'
      ? 'Some entries may still be waiting for a verdict. They will get no place in this round.'
      : 'Its standings become final. Later moderation amends them, in the open.',
  role: 'owner',
  noReason: true,
  send: ({ actor }, options) => admin().competitions.finalize(slug, { round, actor }, options),
  done: `Round ${round} is final.`,
});

export const roundButtons = (of: Competition): Children =>
  awaitsAdmin(of) && (
    <Actions>
      {here().path !== 'review' &&
        link(addressOf('review', { competition: of.slug, round: of.round }), 'Review', 'button')}
      {offer(finalize(of))}
    </Actions>
  );

/** A round's top three, beside its review. */
export function HeldRound({ slug, round }: { slug: string; round?: number }): VNode {
  const read = useRead(['competition', slug, round], () => api().competition(slug, { round }));
  return (
    <Loaded read={read}>
      {(of) => (
        <Panel title={`Round ${of.round} of ${of.name}`} note={badges([of.status])}>
          <Podium slug={slug} round={of.round} />
          {roundButtons(of)}
        </Panel>
      )}
    </Loaded>
  );
}
