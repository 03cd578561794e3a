import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { ACCOUNT_LIMITS, type LoggedEvent, type PublishedEvent } from '#contracts';
import { accountStream } from '#domain';
import { EventStore } from '#event-store';
import { QueryDatabase } from '#postgres';
import { Archive } from '../log/archive';

const { exportPageEvents } = ACCOUNT_LIMITS;

const POSITIONS = 'SELECT run_ticket.account_positions($1, $2) AS positions';
/** How long a page waits for a search. An account of 100,000 runs takes a few seconds. */
const WAIT_MS = 500;

/** All that the log holds about one account, for its owner. */
@Injectable()
export class AccountExport {
  /** Finding one page's positions takes as long as finding all, so they are kept for the next pages. */
  private readonly found = new LRUCache<string, Float64Array>({
    maxSize: ACCOUNT_LIMITS.exportPositions,
    sizeCalculation: (positions) => positions.length,
    ttl: ACCOUNT_LIMITS.exportMemoryMs,
  });
  /** Those whose result no page has taken yet. */
  private readonly searches = new LRUCache<string, Promise<Float64Array>>({
    ttl: ACCOUNT_LIMITS.exportMemoryMs,
    ttlAutopurge: true,
  });

  constructor(
    private readonly store: EventStore,
    private readonly database: QueryDatabase,
    private readonly archive: Archive,
  ) {}

  /** Null while its events are still being looked for. */
  async page(playerId: string, after: number): Promise<PublishedEvent[] | null> {
    const own = await this.store.read(accountStream(playerId));
    const positions = this.kept(playerId, after) ?? (await this.search(playerId, after));
    if (!positions) return null;
    const events = [
      ...own.filter(({ position }) => position > after),
      ...(await this.archive.eventsAt([...positions.subarray(0, exportPageEvents)])),
    ];
    events.sort((a, b) => a.position - b.position);
    return this.archive.publish(events.slice(0, exportPageEvents).map(forItsPlayer));
  }

  /** A page from before all that was found looks afresh, and so does the last, for what has happened since. */
  private kept(playerId: string, after: number): Float64Array | undefined {
    const all = this.found.get(playerId);
    const next = all?.findIndex((position) => position > after) ?? -1;
    return next > 0 && all!.length - next > exportPageEvents ? all!.subarray(next) : undefined;
  }

  private async search(playerId: string, after: number): Promise<Float64Array | null> {
    const key = `${playerId} ${after}`;
    const search =
      this.searches.get(key) ??
      this.database.inSnapshot(async (query) => {
        const [{ positions }] = await query<{ positions: number[] | null }>(
          POSITIONS,
          playerId,
          after,
        );
        if (positions) this.found.set(playerId, Float64Array.from(positions));
        return Float64Array.from(positions?.slice(0, exportPageEvents) ?? []);
      });
    this.searches.set(key, search);
    const ended = search.then(Boolean, () => true);
    if (!(await Promise.race([ended, sleep(WAIT_MS, false, { ref: false })]))) return null;
    this.searches.delete(key);
    return search;
  }
}

/** Moderators' names are not about the player, and what they write may name them or others. */
function forItsPlayer(event: LoggedEvent): LoggedEvent {
  const { actor, ...metadata } = event.metadata;
  const data = 'reason' in event.data ? { ...event.data, reason: 'withheld' } : event.data;
  return { ...event, data, metadata } as LoggedEvent;
}
