import { Controller } from '@nestjs/common';
import {
  accept,
  FEED_LIMITS,
  LIMITS,
  PUBLIC_EVENTS,
  refuse,
  type BodyOf,
  type FeedEvent,
  type ReplyOf,
} from '#contracts';
import { fingerprintOf, LogReader, upcast, type RawEvent } from '#event-store';
import { Answers } from '#messaging';
import { Database } from '#postgres';
import { PublicEvents } from './public-events';

const STRETCH = {
  name: 'log-of-types',
  text: `
    SELECT * FROM run_ticket.read_types($1::bigint, least(run_ticket.head(), $1 + ${FEED_LIMITS.scannedEvents}), $2, $3)`,
};

/** The feed over HTTP. It reads the log itself, so it needs no stream and lacks no act that was answered. */
@Controller()
export class FeedController {
  constructor(
    private readonly database: Database,
    private readonly reader: LogReader,
    private readonly publicEvents: PublicEvents,
  ) {}

  @Answers('leaderboard.feed')
  async page({
    after,
    types,
    limit,
  }: BodyOf<'leaderboard.feed'>): Promise<ReplyOf<'leaderboard.feed'>> {
    const [position, fingerprint] = after.split('-').map(Number);
    const sources = types.flatMap((type) => PUBLIC_EVENTS[type].from);
    const read = await this.database.query<RawEvent>(STRETCH, position, sources, limit);
    const wanted = read.filter(({ type }) => (sources as string[]).includes(type));
    const found = await this.publicEvents.of(wanted.map(upcast));

    // Asked last, so that a restore during the read shows too.
    const { sum } = await this.reader.check(position - 1, position);
    if (sum === null || sum !== (fingerprint ?? sum))
      return refuse('log_restored', `The log no longer has position ${position} as it was`);

    const all = found.filter(({ type }) => types.includes(type));
    const through = lastThatFits(all, limit) ?? Infinity;
    const last = read.findLast((event) => event.position <= through);
    return accept({
      events: all.filter((event) => event.position <= through),
      next: last
        ? `${last.position}-${fingerprintOf(last)}`
        : position
          ? `${position}-${sum}`
          : '0',
      isAtHead: read.length < limit && (last?.position ?? 0) < position + FEED_LIMITS.scannedEvents,
    });
  }
}

/** The position with which a page is full, if it gets full. */
function lastThatFits(events: FeedEvent[], limit: number): number | undefined {
  let bytes = 0;
  return events.find(
    (event, index) =>
      index + 1 >= limit || (bytes += JSON.stringify(event).length) > LIMITS.messageBytes,
  )?.position;
}
