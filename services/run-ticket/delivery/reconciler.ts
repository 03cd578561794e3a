import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Counter } from 'prom-client';
import { Host, persist, repeat, type Running } from '#runtime';
import { Backlog } from './backlog';
import { Jobs } from './jobs';

const INTERVAL_MS = 500;
const RUNS_PER_ROUND = 2000;

/** How long a run may go without a verdict, when the queue is empty and when it has work in hand. */
const QUIET_MS = { empty: 1000, busy: 8000 };

/** A queue that verifiers are keeping up with still has a few messages waiting at any moment. */
const FEW_MESSAGES = 8;

/**
 * Makes good whatever NATS loses, by offering again the runs that the log says are still owed a
 * verdict. While jobs are queueing it offers nothing, as those runs may well be among them: that
 * is why a long backlog does not multiply itself.
 */
@Injectable()
export class Reconciler implements OnModuleInit, OnModuleDestroy {
  private readonly reoffered: Counter;
  private loops: Running[] = [];
  private deliveries: number | undefined;

  constructor(
    private readonly host: Host,
    private readonly backlog: Backlog,
    private readonly jobs: Jobs,
  ) {
    this.reoffered = new Counter({
      name: 'replayboard_jobs_reoffered_total',
      help: 'Jobs that the reconciler offered again.',
      registers: [host.metrics],
    });
  }

  async onModuleInit(): Promise<void> {
    const { log, bus } = this.host;
    await persist(log, 'reading the backlog', () => this.backlog.refresh());
    await bus.connection;
    await persist(log, 'opening the job queue', () => this.jobs.queue.inspect());
    this.loops = [
      repeat(
        log,
        'reading the backlog',
        INTERVAL_MS,
        async () => void (await this.backlog.refresh()),
      ),
      repeat(log, 'reconciling the job queue', INTERVAL_MS, () => this.reconcile()),
    ];
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.loops.map((loop) => loop.stop()));
  }

  private async reconcile(): Promise<void> {
    const { messages, undelivered, deliveries } = await this.jobs.queue.inspect();
    const moving = deliveries > (this.deliveries ?? Infinity);
    this.deliveries = deliveries;
    if (undelivered > (moving ? FEW_MESSAGES : 0) || this.backlog.latest.pending === 0) return;
    if (this.host.substitutes.reconciler === false) return;

    const streams = await this.backlog.claim(
      messages === 0 ? QUIET_MS.empty : QUIET_MS.busy,
      RUNS_PER_ROUND,
    );
    const runs = await this.jobs.offerStored(streams);
    if (runs === 0) return;
    this.reoffered.inc(runs);
    this.host.log.warn({ runs }, 'offered jobs again');
  }
}
