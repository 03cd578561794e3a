import type { VNode } from 'preact';
import type { Competition } from '#client';
import { offer } from '../acts/dialog';
import { badges, runLink, scoreOf } from '../labels';
import { admin, api, may } from '../session';
import type { Act } from '../state';
import { Download } from '../ui/download';
import { Actions, Facts, Folded, Panel } from '../ui/layout';
import { formatSpan, usersText } from '../ui/text';
import { Loaded, usePages, type Page } from '../ui/reads';
import { PagedTable, type Columns } from '../ui/table';
import { heldLinks, TIME_COLUMNS } from './competitions-view';
import { awaitsAdmin, Podium, roundButtons } from './held-round';
import { TermsForm } from './terms-form';

/** Each round takes a request. */
const ROUNDS_PER_PAGE = 7;

const COLUMNS: Columns<Competition> = {
  Round: ({ round, mode }) => [round, mode !== undefined && usersText(`\u00a0· ${mode}`)],
  Status: ({ status, standings }) => badges([status, standings.length > 1 && 'amended']),
  ...TIME_COLUMNS,
  Winner(of) {
    if (awaitsAdmin(of)) return <Podium slug={of.slug} round={of.round} />;
    const winner = of.standings.at(-1)?.top[0];
    return winner && [runLink(winner.runId), ' with ', scoreOf({ ...winner, game: of.game })];
  },
  Finish: roundButtons,
  Board: ({ slug: competition, round, rulesVersion }) =>
    rulesVersion !== null && (
      <Download
        label="Download CSV"
        start={(client) => client.exportBoard({ competition, round })}
      />
    ),
};

const cancel = ({ slug, name }: Competition): Act => ({
  verb: 'Call off',
  subject: name,
  consequence:
    'It takes no more entries, and no more of its rounds become final. This cannot be undone.',
  danger: true,
  role: 'owner',
  send: (grounds, options) => admin().competitions.cancel(slug, grounds, options),
  done: 'The competition is cancelled.',
});

/** Newest first, from the current round if none is given. */
async function roundsFrom(slug: string, from?: number): Promise<Page<Competition, number>> {
  const first = await api().competition(slug, { round: from });
  const count = Math.min(ROUNDS_PER_PAGE, first.round);
  const earlier = Array.from({ length: count - 1 }, (_, index) =>
    api().competition(slug, { round: first.round - index - 1 }),
  );
  return { items: [first, ...(await Promise.all(earlier))], next: first.round - count || null };
}

export function CompetitionView({ id }: { id: string }): VNode {
  const read = usePages(['rounds', id], (from?: number) => roundsFrom(id, from), { everyMs: 4000 });
  return (
    <Loaded read={read}>
      {({ items: [current] }) => (
        <>
          <Terms of={current} />
          {current.status === 'upcoming' && current.round === 1 && may('owner') && (
            <Folded title="Change it">
              <TermsForm known={current} />
            </Folded>
          )}
          <Panel title="Rounds" note={current.heldRounds && heldLinks(current)}>
            <PagedTable read={read} columns={COLUMNS} by="round" />
          </Panel>
        </>
      )}
    </Loaded>
  );
}

function Terms({ of }: { of: Competition }): VNode {
  const isOver = of.status === 'cancelled' || (of.status === 'final' && !of.repeat);
  const facts = {
    Name: usersText(of.name),
    Slug: <code>{of.slug}</code>,
    Game: of.game,
    Modes: of.modes && usersText(of.modes.join(', ')),
    'Time zone': of.timeZone,
    Repeats: of.repeat ? `every ${of.repeat}` : 'never',
    Seed: of.seed === 'shared' ? 'shared by all' : 'new for each run',
    Attempts: of.attempts ?? 'no limit',
    'An attempt lasts': of.attemptTtlMs !== null && formatSpan(of.attemptTtlMs),
    Guests: of.guests ? 'may enter' : 'may not enter',
    Pace: of.pace ? 'live only' : 'any',
    Standings: of.finalize === 'manual' ? 'held for review' : 'final by themselves',
  };
  return (
    <Panel title="Terms">
      <Facts of={facts} />
      {!isOver && may('owner') && <Actions>{offer(cancel(of), 'Cancel competition')}</Actions>}
    </Panel>
  );
}
