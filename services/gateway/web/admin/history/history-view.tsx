import type { VNode } from 'preact';
import type { LoggedEvent } from '#client';
import { playerIdOf, runIdOf } from '#contracts';
import { formatCount } from '../../shell/format';
import { undoBulk } from '../acts/bulk-acts';
import { offer } from '../acts/dialog';
import { competitionLink, playerLink, runLink } from '../labels';
import { disallow } from '../names/names-view';
import { admin } from '../session';
import { Badge, type Children } from '../ui/layout';
import { link, moment, shortId, usersText } from '../ui/text';
import { usePages, useRead } from '../ui/reads';
import { PagedTable, type Columns } from '../ui/table';
import { eventName } from './event-labels';

type Bulk = Extract<LoggedEvent, { type: 'BulkModerated' | 'BulkUndone' }>;

const NAMED_PARTS = 3;

const COLUMNS: Columns<LoggedEvent> = {
  Action({ type, data }) {
    if (type === 'PlayerRenamed') return 'Name reset';
    if (type === 'NameReviewed') return data.allowed ? 'Name allowed' : 'Name disallowed';
    if (type === 'WordsListed') return `Words ${data.list === 'neither' ? 'removed' : data.list}`;
    if (type !== 'BulkModerated') return eventName(type);
    return data.action === 'ban' ? 'Banned in bulk' : 'Disqualified in bulk';
  },
  Of: subjectOf,
  Reason: ({ erased, data }) =>
    erased ? <Badge of="erased" /> : 'reason' in data && usersText(data.reason ?? ''),
  By: ({ metadata }) => usersText(metadata?.actor ?? '–'),
  When: ({ at }) => moment(at),
};

const extentOf = ({ action, runIds }: Bulk['data']): string =>
  formatCount(runIds.length, action === 'ban' ? 'player' : 'run');

export function HistoryView(): VNode {
  const read = usePages(['history'], async (before?: number) => {
    const { events, nextBefore } = await admin().moderation({ before, parts: false });
    // An act may bring other events with it, as an erasure releases a name. Those have no reason.
    const items = events.filter(({ data }) => 'reason' in data || 'competition' in data);
    return { items, next: nextBefore };
  });
  function Undo({ type, stream, data, erased }: LoggedEvent): Children {
    if (type === 'NameReviewed' && data.allowed && !erased)
      return offer(disallow({ name: data.name, playerId: playerIdOf(data.player) }));
    if (type !== 'BulkModerated') return undefined;
    // The newest event comes first, so an undo is listed wherever its act is.
    if (read.data!.items.some((each) => each.type === 'BulkUndone' && each.stream === stream))
      return <Badge of="undone" />;
    return offer(undoBulk(stream.slice('bulk:'.length), data.action, extentOf(data)));
  }
  return (
    <section class="panel" aria-label="Acts">
      <PagedTable
        read={read}
        columns={{ ...COLUMNS, Undo }}
        by="position"
        empty="Nobody has moderated anything yet."
      />
    </section>
  );
}

/** The parts of the bulk act at a position, which lie just before it in the log. */
export function BulkView({ id }: { id: string }): VNode {
  const read = usePages(['parts', id], async (before: number = Number(id)) => {
    const { events, nextBefore } = await admin().moderation({ before });
    const end = events.findIndex(({ data }) => !('bulkId' in data));
    return end < 0
      ? { items: events, next: nextBefore }
      : { items: events.slice(0, end), next: null };
  });
  return (
    <section class="panel" aria-label="Parts">
      <PagedTable read={read} columns={COLUMNS} by="position" empty="There is no such act." />
    </section>
  );
}

function BulkSubject({ position, data }: Bulk): Children {
  const limit = Math.min(NAMED_PARTS, data.runIds.length);
  const readParts = () => admin().moderation({ before: position, limit });
  const parts = useRead(['first parts', position], readParts, { everyMs: 60_000 }).data?.events;
  return [
    link(`#moderation/${position}`, extentOf(data)),
    parts?.map((part, index) => [index > 0 ? ', ' : ': ', subjectOf(part)]),
    parts && data.runIds.length > limit && ' and others',
  ];
}

function subjectOf(event: LoggedEvent): Children {
  const { type, stream, data, erased } = event;
  if (erased) return stream.startsWith('run:') ? 'a run of an erased player' : 'an erased player';
  switch (type) {
    case 'GameReverificationRequested':
    case 'GameReverificationStopped':
      return `every ${data.game} run`;
    case 'BulkModerated':
    case 'BulkUndone':
      return <BulkSubject {...event} />;
    case 'WordsListed':
      return usersText(data.words.join(', '));
    case 'NameReviewed':
    case 'PlayerBanned':
    case 'PlayerUnbanned':
      return playerLink({ name: data.name, playerId: playerIdOf(data.player) });
    case 'PlayerRenamed':
      return playerLink(data);
    case 'PlayerErased':
      if (data.runIds) return formatCount(data.runIds.length, 'run');
      return data.playerId ? `the account ${shortId(data.playerId)}` : 'an anonymous player';
    default:
      return ownerOfStream(event);
  }
}

function ownerOfStream({ stream, data }: LoggedEvent): Children {
  if ('competition' in data && data.competition)
    return competitionLink(data.competition, 'round' in data ? data.round : undefined);
  if (stream.startsWith('run:'))
    return [
      runLink(runIdOf(stream)),
      'submission' in data && [' by ', usersText(data.submission.name)],
    ];
  if (!stream.startsWith('player:')) return undefined;
  const key = stream.slice('player:'.length);
  return playerLink({ name: playerIdOf(key) ? null : key, playerId: playerIdOf(key) });
}
