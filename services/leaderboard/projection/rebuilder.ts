import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { LoggedEvent } from '#contracts';
import { Host, repeat, type Running } from '#runtime';
import { Feed } from './feed';
import { Generations } from './generations';
import { logReader } from './log-reader';
import { Store, type Head } from './store';

const EVENTS_PER_COMMIT = 4000;
const PAUSE_MS = 250;

/**
 * Fills a new generation from position 0, by the same commits that keep the live one up to date.
 * All its progress is in Postgres, so after a crash any replica carries on from there.
 */
@Injectable()
export class Rebuilder implements OnModuleInit, OnModuleDestroy {
  private building: (Head & { feed: Feed }) | undefined;
  private loop: Running | undefined;

  constructor(
    private readonly host: Host,
    private readonly store: Store,
    private readonly generations: Generations,
  ) {}

  onModuleInit(): void {
    this.loop = repeat(this.host.log, 'rebuilding', PAUSE_MS, () => this.step());
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  /** Near the end it must hear events as early as the live generation does, or never draw level. */
  hear(events: LoggedEvent[]): void {
    this.building?.feed.hear(events);
  }

  private async step(): Promise<boolean> {
    const head = await this.generations.lease('building');
    if (head) return this.build(head);
    this.building = undefined;

    const retired = await this.generations.lease('retired');
    if (retired) await this.generations.clearSome(retired);
    return retired !== undefined;
  }

  private async build(head: Head): Promise<boolean> {
    if (
      this.building?.generation !== head.generation ||
      this.building.checkpoint !== head.checkpoint
    ) {
      this.building = {
        ...head,
        feed: new Feed(head.checkpoint, logReader(this.host.bus), () => undefined),
      };
    }
    const { building } = this;
    // The next pages are read while this commit is under way.
    const asked = building.feed.ask();
    if (building.feed.peek(1).length === 0) await asked;
    else asked.catch(() => undefined);

    const events = building.feed.peek(EVENTS_PER_COMMIT);
    const state = await this.store.commit(head, events);
    if (state) building.feed.dropThrough((building.checkpoint += events.length));
    if (state === 'live')
      this.host.log.info({ generation: head.generation }, 'the rebuild has taken over');
    return events.length > 0;
  }
}
