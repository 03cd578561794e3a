import { setTimeout as sleep } from 'node:timers/promises';
import type { StreamState } from '@nats-io/jetstream';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Gauge, Registry } from 'prom-client';
import { FEED_LIMITS, LOG_LIMITS, type FeedEvent } from '#contracts';
import { Follower, type RawEvent } from '#event-store';
import { Bus } from '#messaging';
import { Database, type SnapshotQuery } from '#postgres';
import { Log, repeat, type Running } from '#runtime';
import { History } from './history';
import { PublicEvents } from './public-events';
import { FeedStream } from './stream';

/** What the stream should hold, by the table `feed` and the follower's checkpoint. */
interface Account {
  position: number;
  sequence: number;
  dropped: number;
  head: number;
}

const ACCOUNT = {
  name: 'feed-account',
  text: `
    SELECT position, coalesce(sequence, 0) AS sequence, coalesce(dropped, 0) AS dropped, run_ticket.head() AS head
    FROM leaderboard.followers LEFT JOIN leaderboard.feed ON true WHERE name = 'feed'`,
};
const SET_SEQUENCE = `
  INSERT INTO leaderboard.feed (sequence) VALUES ($1) ON CONFLICT (only_row) DO UPDATE SET sequence = $1`;
const SET_DROPPED = {
  name: 'note-dropped-feed',
  text: 'UPDATE leaderboard.feed SET dropped = $1 WHERE dropped <> $1',
};

/** Follows the log into the feed's stream, and fills that again if either has gone back. */
@Injectable()
export class FeedPublisher implements OnModuleInit, OnModuleDestroy {
  private readonly follower: Follower;
  private readonly lag: Gauge;
  private publishing: Running | undefined;
  private oldestNotedAt = performance.now();
  /** When this connection last showed that NATS has no account for the feed. */
  private absent: { connection: object; at: number } | undefined;
  private onFirstLook = (): void => undefined;

  constructor(
    private readonly database: Database,
    private readonly stream: FeedStream,
    private readonly history: History,
    private readonly publicEvents: PublicEvents,
    private readonly bus: Bus,
    private readonly log: Log,
    metrics: Registry,
  ) {
    this.follower = new Follower(database, {
      schema: 'leaderboard',
      name: 'feed',
      handle: async (events, query) => {
        const news = await publicEvents.of(events);
        if (news.length === 0) return;
        const [{ sequence }] = await query<Account>(ACCOUNT.text);
        await this.append(news, sequence, query);
      },
    });
    this.lag = new Gauge({
      name: 'replayboard_feed_lag_events',
      help: 'Events of the log that the feed’s stream has yet to get. 0 on a NATS without the feed.',
      registers: [metrics],
    });
  }

  async onModuleInit(): Promise<void> {
    const looked = new Promise<void>((resolve) => (this.onFirstLook = resolve));
    this.publishing = repeat(this.log, 'publishing the feed', FEED_LIMITS.followMs, () =>
      this.step().finally(this.onFirstLook),
    );
    await Promise.race([looked, sleep(FEED_LIMITS.startMs, undefined, { ref: false })]);
  }

  async onModuleDestroy(): Promise<void> {
    await this.publishing?.stop();
  }

  hear(events: RawEvent[]): void {
    if (!this.absent) this.follower.hear(events);
  }

  private async step(): Promise<boolean> {
    const { absent } = this;
    const isRecent = absent && performance.now() - absent.at < FEED_LIMITS.absentMs;
    if (isRecent && absent.connection === this.bus.require()) return false;

    const [account] = await this.database.query<Account>(ACCOUNT);
    this.lag.set(account.head - account.position);
    const state = await this.stream.state();
    this.absent = state ? undefined : { connection: this.bus.require(), at: performance.now() };
    if (!state) {
      this.lag.set(0);
      if (!absent)
        this.log.warn('NATS has no account for the feed, so only /api/admin/feed serves it');
      return false;
    }
    if (!agree(account, state)) return this.realign();
    await this.noteOldest(account, state);
    return this.follower.step();
  }

  /** The stream's last event says where to go on, if the log still has it. Gives whether this replica did so. */
  private realign(): Promise<boolean> {
    return this.database.inTransaction(LOG_LIMITS.leaseMs, async (query) => {
      // Another replica may be in the midst of a page.
      const [account] = await query<Account>(`${ACCOUNT.text} FOR UPDATE OF followers SKIP LOCKED`);
      const state = account && (await this.stream.state());
      if (!state) return false;
      const [{ sequence }] = await query<Account>(ACCOUNT.text);
      if (agree({ ...account, sequence }, state)) return true;

      const last = state.messages > 0 ? await this.stream.eventAt(state.last_seq) : undefined;
      const there = last
        ? await this.publicEvents.of(await this.history.events([last.position]))
        : [];
      const index = there.findIndex(({ id }) => id === last!.id);
      if (index < 0 && state.messages > 0) await this.stream.empty();
      const position = index < 0 ? Math.min(account.dropped, account.head) : last!.position;
      await this.append(index < 0 ? [] : there.slice(index + 1), state.last_seq, query);
      await query("UPDATE leaderboard.followers SET position = $1 WHERE name = 'feed'", position);
      if (position < account.position)
        this.log.warn({ position }, 'filling the feed’s stream again');
      return true;
    });
  }

  private async append(news: FeedEvent[], sequence: number, query: SnapshotQuery): Promise<void> {
    await this.stream.append(news, sequence);
    await query(SET_SEQUENCE, sequence + news.length);
  }

  private async noteOldest({ position }: Account, state: StreamState): Promise<void> {
    if (performance.now() - this.oldestNotedAt < FEED_LIMITS.noteOldestMs) return;
    this.oldestNotedAt = performance.now();
    const oldest =
      state.messages > 0 ? (await this.stream.eventAt(state.first_seq))?.position : position + 1;
    if (oldest) await this.database.query(SET_DROPPED, oldest - 1);
  }
}

/** A restore takes the table back with the log, and a loss takes the stream back. Either shows here. */
function agree({ sequence, position, head }: Account, state: StreamState): boolean {
  return sequence === state.last_seq && position <= head;
}
