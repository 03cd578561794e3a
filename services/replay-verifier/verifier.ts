import { hostname } from 'node:os';
import { Injectable } from '@nestjs/common';
import { Counter, Histogram } from 'prom-client';
import type { Job, Verdict, VerifierStatus } from '#contracts';
import { findRules } from '#games';
import { Batcher } from '#messaging';
import { Host } from '#runtime';
import { Sandbox } from './sandbox';

const RECENT_SECONDS = 60;

/** Jobs in, verdicts out. It keeps nothing but counts. */
@Injectable()
export class Verifier {
  private readonly id = `${hostname()}:${process.pid}`;
  private readonly startedAt = new Date().toISOString();
  private jobs = 0;
  /** Jobs by the second in which they were done. */
  private readonly recent = new Map<number, number>();
  private readonly replayTime: Histogram<'game'>;
  private readonly replayed: Counter<'game' | 'outcome'>;

  private readonly verdicts = new Batcher<Verdict, undefined>(
    async (verdicts) => {
      await this.host.bus.request('run-ticket.verdicts', verdicts);
      return [];
    },
    { maxItems: 256, patienceMs: 25 },
  );

  constructor(
    private readonly host: Host,
    private readonly sandbox: Sandbox,
  ) {
    this.replayTime = new Histogram({
      name: 'replayboard_replay_duration_seconds',
      help: 'Engine time for one run.',
      labelNames: ['game'],
      buckets: [0.0001, 0.0005, 0.001, 0.005, 0.025, 0.1, 0.5, 3],
      registers: [host.metrics],
    });
    this.replayed = new Counter({
      name: 'replayboard_jobs_total',
      help: 'Jobs taken, by outcome: verified, failed, or unknown_rules.',
      labelNames: ['game', 'outcome'],
      registers: [host.metrics],
    });
  }

  /** Resolves once the verdicts are committed: true, unless some job needs a newer verifier. */
  async verify(jobs: Job[]): Promise<boolean> {
    const known = jobs.filter((job) => this.knowsRules(job));
    const judged = await this.sandbox.judge(known);

    const recorded = known.map(({ runId, request, hash, requestId, game }, index) => {
      const { finding, seconds } = judged[index];
      this.replayTime.observe({ game }, seconds);
      this.replayed.inc({ game, outcome: 'error' in finding ? 'failed' : 'verified' });
      if ('error' in finding)
        this.host.log.error({ runId, requestId, cause: finding.error }, 'replay failed');
      else this.host.log.info({ runId, requestId, score: finding.outcome.score }, 'replayed');
      return this.verdicts.add({ runId, request, hash, verifier: this.id, finding });
    });
    this.count(known.length);
    await Promise.all(recorded);
    return known.length === jobs.length;
  }

  status(): VerifierStatus {
    this.count(0);
    const recentJobs = [...this.recent.values()].reduce((sum, jobs) => sum + jobs, 0);
    return { id: this.id, startedAt: this.startedAt, jobs: this.jobs, recentJobs };
  }

  private knowsRules({ runId, requestId, game, rulesVersion }: Job): boolean {
    if (findRules(game, rulesVersion)) return true;
    this.replayed.inc({ game, outcome: 'unknown_rules' });
    this.host.log.warn(
      { runId, requestId, game, rulesVersion },
      'left a job for a verifier that has its rules',
    );
    return false;
  }

  private count(jobs: number): void {
    const second = Math.floor(performance.now() / 1000);
    this.jobs += jobs;
    this.recent.set(second, (this.recent.get(second) ?? 0) + jobs);
    for (const earlier of this.recent.keys()) {
      if (earlier > second - RECENT_SECONDS) break;
      this.recent.delete(earlier);
    }
  }
}
