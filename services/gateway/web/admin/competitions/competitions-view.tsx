import { DateTime } from 'luxon';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Competition } from '#client';
import { LIMITS } from '#contracts';
import { addressOf } from '../addresses';
import { badges, competitionLink } from '../labels';
import { admin, may } from '../session';
import { Badge, Badges, Folded, Panel } from '../ui/layout';
import { link, moment, usersText } from '../ui/text';
import { usePages } from '../ui/reads';
import { PagedTable, type Columns } from '../ui/table';
import { TermsForm } from './terms-form';

/** As a clock in the competition's zone shows it. */
const zonedMoment = (at: string, zone: string): VNode =>
  moment(at, DateTime.fromISO(at, { zone, locale: 'en' }).toFormat('yyyy-MM-dd HH:mm ZZZZ'));

export const TIME_COLUMNS: Columns<Competition> = {
  Opens: ({ opensAt, timeZone }) => zonedMoment(opensAt, timeZone),
  Closes: ({ closesAt, timeZone }) => zonedMoment(closesAt, timeZone),
};

/** Each leads to that round's review. */
export const heldLinks = ({ slug: competition, heldRounds = [] }: Competition): VNode => (
  <Badges>
    {heldRounds.map((round) =>
      link(
        addressOf('review', { competition, round }),
        <Badge of={`round ${round} held`} tone="warn" />,
      ),
    )}
  </Badges>
);

const COLUMNS: Columns<Competition> = {
  Slug: ({ slug }) => competitionLink(slug),
  Name: ({ name }) => usersText(name),
  Game: ({ game }) => game,
  Round: ({ round, repeat }) => (repeat ? `${round}, every ${repeat}` : round),
  Status: (competition) => [badges([competition.status]), ' ', heldLinks(competition)],
  ...TIME_COLUMNS,
};

export function CompetitionsView(): VNode {
  const [created, setCreated] = useState(0);
  const read = usePages(['competitions'], async (cursor?: string) => {
    const list = await admin().competitions.list({ cursor, limit: LIMITS.listItems });
    return { items: list.competitions, next: list.nextCursor };
  });
  return (
    <>
      {may('owner') && (
        <Folded key={created} title="New competition">
          <TermsForm onCreated={() => setCreated(created + 1)} />
        </Folded>
      )}
      <Panel title="All competitions">
        <PagedTable read={read} columns={COLUMNS} by="slug" empty="There are none yet." />
      </Panel>
    </>
  );
}
