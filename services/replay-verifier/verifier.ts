import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Engines } from '#catalogue';
import {
  DELIVERY_LIMITS,
  type AskReply,
  type Finding,
  type Job,
  type Ruleset,
  type Verdict,
} from '#contracts';
import { Batcher, Bus } from '#messaging';
import { Tally } from './tally';

const { askAnswerMs, askExpectedMs, batchPatienceMs, lateReplayMs, lateReplays } = DELIVERY_LIMITS;

const keyOf = ({ runId, request, hash }: Job): string => `${runId} ${request} ${hash}`;

/** Jobs in, verdicts out. It needs no database, and keeps nothing that it could not lose. */
@Injectable()
export class Verifier {
  /** Replays that outlasted their ask. run-ticket queues those jobs, and need not start over. */
  private readonly late = new LRUCache<string, { findings: Promise<Finding[]>; index: number }>({
    max: lateReplays,
    ttl: lateReplayMs,
  });

  private readonly verdicts = new Batcher<Verdict, void>(
    async (verdicts) => {
      await this.bus.request('run-ticket.verdicts', verdicts);
      return [];
    },
    { patienceMs: batchPatienceMs, weigh: (verdict) => Buffer.byteLength(JSON.stringify(verdict)) },
  );

  constructor(
    private readonly bus: Bus,
    private readonly engines: Engines,
    private readonly tally: Tally,
  ) {}

  /** For jobs that finishes are waiting on: the findings quickly, or null. */
  async answer(ruleset: Ruleset, jobs: Job[]): Promise<AskReply> {
    if (this.engines.line(ruleset).expectedMs(jobs.length) > askExpectedMs) {
      this.tally.asked(ruleset.game, 'declined', jobs.length);
      return null;
    }
    const findings = this.replay(ruleset, jobs);
    const inTime = await within(askAnswerMs, findings);
    this.tally.asked(ruleset.game, inTime ? 'answered' : 'late', jobs.length);
    if (inTime) return { verifier: this.tally.verifierId, findings: inTime };
    jobs.forEach((job, index) => this.late.set(keyOf(job), { findings, index }));
    return null;
  }

  /** For jobs from the queue. Resolves once their verdicts are committed. */
  async verify(ruleset: Ruleset, jobs: Job[]): Promise<void> {
    const begun = jobs.map((job) => this.late.get(keyOf(job)));
    for (const job of jobs) this.late.delete(keyOf(job));
    const others = jobs.filter((_, index) => !begun[index]);
    const findings = this.replay(ruleset, others);

    const record = async (job: Job, place: number): Promise<void> => {
      const source = begun[place] ?? { findings, index: others.indexOf(job) };
      const finding = (await source.findings)[source.index];
      const { runId, request, hash, trace } = job;
      await this.verdicts.add({
        runId,
        request,
        hash,
        verifier: this.tally.verifierId,
        finding,
        trace,
      });
    };
    await Promise.all(jobs.map(record));
  }

  private async replay(ruleset: Ruleset, jobs: Job[]): Promise<Finding[]> {
    if (jobs.length === 0) return [];
    const replayed = await this.engines.line(ruleset).replay(jobs);
    jobs.forEach((job, index) => this.tally.replayed(job, replayed[index]));
    return replayed.map(({ finding }) => finding);
  }
}

function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), ms);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
