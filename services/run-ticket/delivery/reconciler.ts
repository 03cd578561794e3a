import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Counter, Registry } from 'prom-client';
import { Catalogue } from '#catalogue';
import { LOG_LIMITS, type Ruleset } from '#contracts';
import { Bus, JobQueue } from '#messaging';
import { Lifecycle, Log, repeat, type Running } from '#runtime';
import { Backlog } from './backlog';
import { Jobs } from './jobs';

/**
 * Makes good whatever NATS loses, by offering again the runs that the log says are still owed a
 * verdict. It takes only those whose last job has had its turn in the queue: so a long backlog
 * does not multiply itself, and does not keep a lost run waiting for ever either.
 */
@Injectable()
export class Reconciler implements OnModuleInit, OnModuleDestroy {
  private readonly reoffered: Counter;
  private readonly rulesets: Ruleset[];
  private loops: Running[] = [];

  constructor(
    private readonly backlog: Backlog,
    private readonly jobs: Jobs,
    private readonly queue: JobQueue,
    private readonly bus: Bus,
    private readonly log: Log,
    private readonly lifecycle: Lifecycle,
    catalogue: Catalogue,
    registry: Registry,
  ) {
    this.rulesets = catalogue.games.flatMap(({ slug, rules }) =>
      Object.keys(rules).map((version) => ({ game: slug, rulesVersion: Number(version) })),
    );
    this.reoffered = new Counter({
      name: 'replayboard_jobs_reoffered_total',
      help: 'Jobs that the reconciler offered again.',
      registers: [registry],
    });
  }

  async onModuleInit(): Promise<void> {
    const refresh = async (): Promise<void> => void (await this.backlog.refresh());
    await this.lifecycle.retryUntilDone('reading the backlog', refresh);
    await this.bus.connection;
    await this.lifecycle.retryUntilDone('opening the job queues', () => this.inspectAll());
    this.loops = [
      // A queue that NATS has lost is then there again before a run needs it.
      repeat(this.log, 'opening the job queues', LOG_LIMITS.idleQueueMs, () => this.inspectAll()),
      repeat(this.log, 'reading the backlog', LOG_LIMITS.reconcileMs, refresh),
      repeat(this.log, 'reconciling the job queue', LOG_LIMITS.reconcileMs, async () => {
        for (const ruleset of this.backlog.waiting) await this.reconcile(ruleset);
      }),
    ];
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.loops.map((loop) => loop.stop()));
  }

  private async inspectAll(): Promise<void> {
    for (const ruleset of this.rulesets) await this.queue.inspect(ruleset);
  }

  private async reconcile({ game, rulesVersion }: Ruleset): Promise<void> {
    const ruleset = { game, rulesVersion };
    const { clearedMsAgo } = await this.queue.inspect(ruleset);
    if (clearedMsAgo === Infinity) return;

    const quietMs = clearedMsAgo + LOG_LIMITS.inTransitMs;
    const streams = await this.backlog.claim(ruleset, quietMs, LOG_LIMITS.reofferedRuns);
    const offered = await Promise.all(streams.map((stream) => this.jobs.offerStored(stream)));
    const runs = offered.filter(Boolean).length;
    if (runs === 0) return;
    this.reoffered.inc(runs);
    this.log.warn({ ...ruleset, runs }, 'offered jobs again');
  }
}
