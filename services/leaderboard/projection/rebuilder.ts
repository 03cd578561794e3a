import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { BOARD_LIMITS, type LoggedEvent } from '#contracts';
import { LogReader, Subscription } from '#event-log';
import { Lifecycle, Log, repeat, type Running } from '#runtime';
import { changesOf } from './changes';
import { Generations } from './generations';
import { Projector } from './projector';
import { Store, type Generation } from './store';

/**
 * Fills a new generation from position 0, by the fold that keeps the live one up to date. All its
 * progress is in Postgres, so after a crash any replica carries on from there.
 */
@Injectable()
export class Rebuilder implements OnApplicationBootstrap, OnModuleDestroy {
  private loop: Running | undefined;

  constructor(
    private readonly reader: LogReader,
    private readonly store: Store,
    private readonly projector: Projector,
    private readonly generations: Generations,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.loop = repeat(this.log, 'rebuilding', BOARD_LIMITS.watchMs, () => this.step());
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  /** Says whether there is more to do at once. */
  private async step(): Promise<boolean> {
    const building = await this.generations.lease('building');
    if (building) await this.build(building);
    const retired = await this.generations.lease('retired');
    if (retired) await this.generations.clearSome(retired);
    return retired !== undefined;
  }

  /** Until the generation takes over, is stopped or loses its lease, or something is in the way. */
  private async build({ id, checkpoint }: Generation): Promise<void> {
    let state: string | null = 'building';
    const commit = async (events: LoggedEvent[]): Promise<void> => {
      if (state !== 'building') return;
      const [after, through] = [checkpoint, checkpoint + events.length];
      // Taking over may move the live checkpoint on, and it must never pass a record that is not stored.
      const records = await this.projector.current.unstoredRecords(through);
      const stretch = { after, through, changes: [...events.flatMap(changesOf), ...records] };
      state = await this.store.commitRebuild(id, this.generations.worker, stretch);
      checkpoint = through;
    };
    // It may be level with the live generation already, and no event may ever come.
    await commit([]);

    const subscriber = { what: 'reading the log for a rebuild', after: checkpoint, handle: commit };
    const subscription = new Subscription(this.reader, this.log, subscriber);
    const isOver = (): boolean =>
      state !== 'building' || this.lifecycle.stopping || subscription.obstacle !== undefined;
    while (!(await subscription.until(isOver, BOARD_LIMITS.watchMs)));
    await subscription.stop();
    if (state === 'live') this.log.info({ generation: id }, 'the rebuild has taken over');
  }
}
