import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Gauge } from 'prom-client';
import type { LoggedEvent } from '#contracts';
import { Batcher, Unavailable } from '#messaging';
import { FailureLog, Host, retryUntilDone, repeat, type Running } from '#runtime';
import { Activity } from './activity';
import { Feed } from './feed';
import { logReader } from './log-reader';
import type { Rankings } from './rankings';
import { Store, type Head } from './store';
import { Waiters } from './waiters';

const EVENTS_PER_COMMIT = 4000;
/** How often it looks for a lost last broadcast, and stores the events that no one is waiting for. */
const IDLE_MS = 250;
/** Two writers' broadcasts often cross; the late one is usually here within this. */
const GAP_GRACE_MS = 10;
const CATCH_UP_MS = 1200;

/** These change no board, so they can wait and share a commit with the verdict that follows. */
const CAN_WAIT = new Set<LoggedEvent['type']>(['RunOpened', 'RunSubmitted']);

/**
 * Follows the log: each stretch is committed to Postgres, by this replica or by one that was
 * quicker, and only then applied to the rankings. So nothing is shown that a restart would lose.
 */
@Injectable()
export class Projector implements OnModuleInit, OnModuleDestroy {
  rankings!: Rankings;
  readonly waiters = new Waiters();
  private feed!: Feed;
  /** The live generation as last seen. It may be behind, which the next commit finds out. */
  private committed!: Head;
  private projecting = false;
  private gapTimer: NodeJS.Timeout | undefined;
  /** While new rankings load: the events applied meanwhile, which they will need too. */
  private sinceReload: LoggedEvent[] | undefined;
  private loops: Running[] = [];
  private readonly failures: FailureLog;

  private readonly checks = new Batcher<null, Head>(
    async (askers) => new Array<Head>(askers.length).fill(await this.checkHead()),
    { maxItems: Infinity, patienceMs: 100 },
  );

  constructor(
    private readonly host: Host,
    private readonly store: Store,
    private readonly activity: Activity,
  ) {
    this.failures = new FailureLog(host.log, 'projecting');
    const lag: Gauge = new Gauge({
      name: 'replayboard_projection_lag_events',
      help: 'Events that this replica has heard of and does not show yet.',
      registers: [host.metrics],
      collect: () => lag.set(this.feed ? this.feed.head - this.rankings.position : 0),
    });
  }

  async onModuleInit(): Promise<void> {
    const { log } = this.host;
    this.restartFrom(await retryUntilDone(log, 'loading the boards', () => this.store.load()));
    await this.host.bus.connection;
    this.loops = [
      repeat(log, 'reading the log', IDLE_MS, () => this.feed.ask()),
      repeat(log, 'checking the projections', IDLE_MS, async () => {
        this.project();
        await this.checkHead();
      }),
    ];
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.loops.map((loop) => loop.stop()));
  }

  hear(events: LoggedEvent[]): void {
    const hadGap = this.feed.hasGap;
    this.feed.hear(events);
    if (hadGap || events.some(({ type }) => !CAN_WAIT.has(type))) this.project();
    if (!this.feed.hasGap) return;
    this.gapTimer ??= setTimeout(() => {
      this.gapTimer = undefined;
      if (this.feed.hasGap) this.ask();
    }, GAP_GRACE_MS);
  }

  /** Resolves once the rankings hold all that any replica had committed when this was called. */
  async freshen(): Promise<Head> {
    const head = await this.checks.add(null);
    if (!(await this.reach(head.checkpoint, CATCH_UP_MS)))
      throw new Unavailable('the boards are catching up');
    return head;
  }

  /** Whether the rankings get to a log position in time. */
  async reach(position: number, withinMs: number): Promise<boolean> {
    if (this.rankings.position >= position) return true;
    if (this.feed.head < position) this.ask();
    this.project();
    return this.waiters.until(() => this.rankings.position >= position, withinMs);
  }

  /** For readers that care about submissions too, which otherwise wait for the next commit. */
  async storeWhatIsHeard(): Promise<void> {
    await this.reach(this.feed.head, IDLE_MS);
  }

  private ask(): void {
    // The loop that reads the log tries again, and reports a lasting failure.
    this.feed.ask().catch(() => undefined);
  }

  private project(): void {
    if (this.projecting) return;
    this.projecting = true;
    setImmediate(() => void this.projectAll());
  }

  private async projectAll(): Promise<void> {
    try {
      for (let events; (events = this.feed.peek(EVENTS_PER_COMMIT)).length > 0;) {
        const { feed } = this;
        await this.commit(events);
        if (feed === this.feed) this.apply(events);
        if (feed.hasGap && events.length === EVENTS_PER_COMMIT) this.ask();
        this.failures.succeeded();
      }
    } catch (error) {
      this.failures.failed(error);
    }
    this.projecting = false;
  }

  private async commit(events: LoggedEvent[]): Promise<void> {
    const first = events[0].position;
    const last = first + events.length - 1;
    while (this.committed.checkpoint < last) {
      const head = this.committed;
      if (head.checkpoint < first - 1) throw new Unavailable('the projections went back in time');
      const stored = await this.store.commit(head, events.slice(head.checkpoint + 1 - first));
      this.committed = stored ? { ...head, checkpoint: last } : await this.store.head();
    }
  }

  private apply(events: LoggedEvent[]): void {
    const now = this.host.now();
    for (const event of events) {
      if (event.position <= this.rankings.position) continue;
      this.rankings.apply(event);
      this.activity.note(event, now);
      this.sinceReload?.push(event);
    }
    this.feed.dropThrough(this.rankings.position);
    this.waiters.check();
  }

  private async checkHead(): Promise<Head> {
    const { generation, position } = this.rankings;
    const head = await this.store.head();
    // The first is a finished rebuild; the second, a database restored under a running service.
    const outdated = head.generation !== generation || head.checkpoint < position;
    if (outdated && generation === this.rankings.generation && !this.sinceReload)
      void this.reload();
    return head;
  }

  /** The old rankings go on serving until the new ones have caught up with them. */
  private async reload(): Promise<void> {
    const began = this.rankings.position;
    const missed: LoggedEvent[] = (this.sinceReload = []);
    const rankings = await retryUntilDone(this.host.log, 'reloading the boards', () =>
      this.store.load(),
    );
    this.sinceReload = undefined;
    this.host.log.info({ generation: rankings.generation }, 'reloaded the boards');
    if (rankings.position < began) return this.restartFrom(rankings);

    for (const event of missed) if (event.position > rankings.position) rankings.apply(event);
    this.rankings = rankings;
    this.apply([]);
  }

  private restartFrom(rankings: Rankings): void {
    this.rankings = rankings;
    this.committed = { generation: rankings.generation, checkpoint: rankings.position };
    this.feed = new Feed(rankings.position, logReader(this.host.bus), () => this.project());
  }
}
