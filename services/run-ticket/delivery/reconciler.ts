import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Counter } from 'prom-client';
import { Host, retryUntilDone, repeat, type Running } from '#runtime';
import { Backlog } from './backlog';
import { Jobs } from './jobs';

const INTERVAL_MS = 500;
const RUNS_PER_ROUND = 2000;

/** A run is marked as offered a moment before its job reaches the queue. */
const IN_TRANSIT_MS = 1000;

/**
 * Makes good whatever NATS loses, by offering again the runs that the log says are still owed a
 * verdict. It takes only those whose last job has had its turn in the queue: so a long backlog
 * does not multiply itself, and does not keep a lost run waiting for ever either.
 */
@Injectable()
export class Reconciler implements OnModuleInit, OnModuleDestroy {
  private readonly reoffered: Counter;
  private loops: Running[] = [];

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
    await retryUntilDone(log, 'reading the backlog', () => this.backlog.refresh());
    await bus.connection;
    await retryUntilDone(log, 'opening the job queue', () => this.jobs.queue.inspect());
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
    const { queue } = this.jobs;
    await queue.inspect();
    if (queue.clearedMsAgo === Infinity || this.backlog.latest.pending === 0) return;
    if (this.host.substitutes.reconciler === false) return;

    const streams = await this.backlog.claim(queue.clearedMsAgo + IN_TRANSIT_MS, RUNS_PER_ROUND);
    const runs = await this.jobs.offerStored(streams);
    if (runs === 0) return;
    this.reoffered.inc(runs);
    this.host.log.warn({ runs }, 'offered jobs again');
  }
}
