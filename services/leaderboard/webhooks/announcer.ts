import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { WEBHOOK_LIMITS, type LoggedEvent } from '#contracts';
import { Follower } from '#event-store';
import { Database, type SnapshotQuery } from '#postgres';
import { Log, repeat, type Running } from '#runtime';
import { PublicEvents } from '../feed/public-events';
import { announcementsOf, isForgotten, wants } from './announcements';
import { Courier } from './courier';
import { Hooks } from './hooks';
import { Lookups } from './lookups';
import { Outbox } from './outbox';

/** Turns the log into deliveries. */
@Injectable()
export class Announcer implements OnModuleInit, OnModuleDestroy {
  private following: Running | undefined;
  /** Hooks that have new deliveries, which the courier can see once they are committed. */
  private readonly told = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly hooks: Hooks,
    private readonly lookups: Lookups,
    private readonly publicEvents: PublicEvents,
    private readonly outbox: Outbox,
    private readonly courier: Courier,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    const follower = new Follower(this.database, {
      schema: 'leaderboard',
      name: 'webhooks',
      // Only the boards know which verdict broke a record, so this never overtakes their tables.
      until: () => this.lookups.boardsCheckpoint(),
      isIdle: async () => (await this.hooks.all()).size === 0,
      handle: (events, query) => this.announce(events, query),
    });
    this.following = repeat(this.log, 'queueing webhooks', WEBHOOK_LIMITS.followMs, async () => {
      const more = await follower.step();
      for (const webhookId of this.told) this.courier.wake(webhookId);
      this.told.clear();
      return more;
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.following?.stop();
  }

  private async announce(events: LoggedEvent[], query: SnapshotQuery): Promise<void> {
    const told = await this.publicEvents.of(events.filter((event) => !isForgotten(event)));
    const news = announcementsOf(events, told, await this.lookups.recordsAmong(events));
    for (const { shown, since } of (await this.hooks.all()).values()) {
      const own = news.filter((each) => each.event.position > since && wants(shown, each));
      if (own.length === 0) continue;
      await this.outbox.queue(query, shown.id, own);
      this.told.add(shown.id);
    }
  }
}
