import { Injectable } from '@nestjs/common';
import { LIMITS, type LoggedEvent, type PublishedEvent } from '#contracts';
import { Archive } from '../log/archive';
import { EventStore } from '../log/event-store';
import { Tables } from '../log/tables';
import { accountStream } from './account-decider';

/** All that the log holds about one account, for its owner. */
@Injectable()
export class AccountExport {
  constructor(
    private readonly store: EventStore,
    private readonly tables: Tables,
    private readonly archive: Archive,
  ) {}

  async page(playerId: string, after: number): Promise<PublishedEvent[]> {
    const own = await this.store.read(accountStream(playerId));
    const ofRuns = await this.tables.query((client) =>
      client.accountEvent.findMany({
        where: { playerId, position: { gt: after } },
        orderBy: { position: 'asc' },
        take: LIMITS.eventPage,
      }),
    );
    const events = [
      ...own.filter(({ position }) => position > after),
      ...(await this.archive.eventsAt(ofRuns)),
    ];
    events.sort((a, b) => a.position - b.position);
    return this.archive.publish(events.slice(0, LIMITS.eventPage).map(forItsPlayer));
  }
}

/** Which moderator acted is not about the player, and a bulk act's reason may name others. */
function forItsPlayer(event: LoggedEvent): LoggedEvent {
  const { actor, ...metadata } = event.metadata;
  const inBulk = 'bulkId' in event.data && event.data.bulkId !== undefined;
  const data = inBulk ? { ...event.data, reason: 'part of an act on several players' } : event.data;
  return { ...event, data, metadata } as LoggedEvent;
}
