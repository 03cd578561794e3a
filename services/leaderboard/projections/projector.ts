import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Gauge, Registry } from 'prom-client';
import { BOARD_LIMITS } from '#contracts';
import { LogReader, type RawEvent } from '#event-store';
import { Batcher, Unavailable } from '#messaging';
import { Lifecycle, Log, repeat, type Running } from '#runtime';
import { Activity } from './activity';
import { Projection } from './projection';
import { Store } from './store';
import { Tables } from './tables';

/** A projection that has been compared with the log, and where the log ended then. */
interface Checked {
  projection: Projection;
  head: number;
}

/** Keeps one projection in service, loads another when that is out of date, and keeps reads fresh. */
@Injectable()
export class Projector implements OnModuleInit, OnModuleDestroy {
  current!: Projection;
  /** More than the current one only while it is being replaced. */
  private readonly running = new Set<Projection>();
  private watching: Running | undefined;
  /** The replica that this one replaces may write podiums a while longer, by its game's old settings. */
  private recheckAt = Infinity;

  /** Reads that wait together share one check against the log, made after all of them arrived. */
  private readonly checks = new Batcher<null, Checked>(
    async (askers) => new Array<Checked>(askers.length).fill(await this.check()),
    { maxItems: Infinity, patienceMs: BOARD_LIMITS.headPatienceMs },
  );

  constructor(
    private readonly reader: LogReader,
    private readonly store: Store,
    private readonly tables: Tables,
    private readonly activity: Activity,
    private readonly log: Log,
    private readonly lifecycle: Lifecycle,
    metrics: Registry,
  ) {
    lifecycle.readyUnless(() => this.current?.obstacle);
    const gauge = (name: string, help: string, measure: (of: Projection) => number): void => {
      const collect = (): void => made.set(this.current ? measure(this.current) : 0);
      const made: Gauge = new Gauge({ name, help, registers: [metrics], collect });
    };
    gauge(
      'replayboard_projection_lag_events',
      'Events that this replica has heard of and does not show yet.',
      ({ subscription, position }) => subscription.head - position,
    );
    gauge(
      'replayboard_projection_stopped',
      'Whether this replica has stopped at an event that it cannot apply.',
      ({ isStopped }) => Number(isStopped),
    );
  }

  async onModuleInit(): Promise<void> {
    this.current = await this.lifecycle.retryUntilDone('loading the boards', () => this.load());
    this.recheckAt = performance.now() + BOARD_LIMITS.handoverMs;
    this.watching = repeat(this.log, 'checking the tables', BOARD_LIMITS.watchMs, () =>
      this.watch(),
    );
  }

  async onModuleDestroy(): Promise<void> {
    await this.watching?.stop();
    await Promise.all([...this.running].map((projection) => projection.stop()));
  }

  hear(events: RawEvent[]): void {
    for (const { subscription } of this.running) subscription.hear(events);
  }

  /** A projection whose memory holds every event that the log held when this was called. */
  async fresh(): Promise<Projection> {
    const { projection, head } = await this.checks.add(null);
    if (await projection.reach(head, BOARD_LIMITS.catchUpMs)) return projection;
    throw new Unavailable('the boards are catching up');
  }

  /** The same for a read of the tables, which then hold those events too. */
  async freshTables(): Promise<Projection> {
    const projection = await this.fresh();
    await projection.flush();
    return projection;
  }

  /** Whether memory and the tables get to a position soon. */
  reached(position: number): Promise<boolean> {
    const { current } = this;
    const stored = async (): Promise<boolean> => {
      if (await current.reach(position, BOARD_LIMITS.holdMs)) await current.flush();
      return Math.min(current.position, current.stored) >= position;
    };
    const late = sleep(BOARD_LIMITS.holdMs, false, { ref: false });
    return Promise.race([stored().catch(() => false), late]);
  }

  private async check(): Promise<Checked> {
    const projection = this.current;
    return { projection, head: await projection.subscription.confirm() };
  }

  private async load(): Promise<Projection> {
    const { reader, store, log } = this;
    if (await store.dropUnfounded())
      log.warn('the log has gone back in time without the tables; rebuilding them from its start');
    const loaded = await store.load();
    loaded.rankings.filterNamesBy(await store.nameFilters.current());
    const onApplied: Activity['note'] = (events) => {
      if (projection === this.current) this.activity.note(events);
    };
    const projection = new Projection({ reader, store, log, onApplied }, loaded);
    this.running.add(projection);
    return projection;
  }

  /** Loads the boards anew when a rebuild has taken over, or the database has been restored. */
  private async watch(): Promise<void> {
    const old = this.current;
    if (performance.now() > this.recheckAt) {
      await this.store.comparePodiums(old.rankings);
      this.recheckAt = Infinity;
    }
    const { stored } = old;
    const [live] = await Promise.all([this.tables.liveGeneration(), old.subscription.confirm()]);
    if (live.checkpoint < stored) old.noteRestore();
    if (live.id === old.generation && !old.isRestored) return;

    // After a rebuild, the old boards go on serving until the new ones have caught up with them.
    const next = await this.load();
    if (!old.isRestored) await next.rankings.sums.built();
    await next.subscription.reach(old.isRestored ? 0 : old.position, BOARD_LIMITS.reloadMs);
    this.current = next;
    this.log.info({ generation: next.generation, restored: old.isRestored }, 'reloaded the boards');
    // Reads that are waiting on the old one get their answer first.
    await sleep(BOARD_LIMITS.catchUpMs);
    await old.stop();
    this.running.delete(old);
  }
}
