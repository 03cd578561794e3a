import { errors } from '@nats-io/transport-node';
import { askSubject, DELIVERY_LIMITS, type AskReply, type Job, type Verdict } from '#contracts';
import { Batcher } from './batcher';
import type { Bus } from './bus';
import { JOB_BATCHES } from './job-batches';
import { decodeReply, encode } from './wire';

const { askPauseMs, askTimeoutMs, batchPatienceMs } = DELIVERY_LIMITS;

/** Asks the verifiers directly, so that a submission and its verdict can share one commit. */
export class Verifiers {
  private readonly batchers = new Map<string, Batcher<Job, Verdict | undefined>>();
  /** The subjects on which the last ask timed out, and when to try each again. */
  private readonly pausedUntil = new Map<string, number>();

  constructor(private readonly bus: Bus) {}

  /** Undefined means that none is up, or it is busy or slow: use the queue. Never throws. */
  ask(job: Job): Promise<Verdict | undefined> {
    const subject = askSubject(job);
    let batcher = this.batchers.get(subject);
    if (!batcher) {
      const options = { ...JOB_BATCHES, patienceMs: batchPatienceMs, maxWaitMs: askTimeoutMs };
      batcher = new Batcher<Job, Verdict | undefined>((jobs) => this.send(subject, jobs), options);
      this.batchers.set(subject, batcher);
    }
    return batcher.add(job).catch(() => undefined);
  }

  private async send(subject: string, jobs: Job[]): Promise<Verdict[]> {
    const pausedUntil = this.pausedUntil.get(subject);
    if (pausedUntil !== undefined) {
      if (performance.now() < pausedUntil) return [];
      // This batch finds out whether the verifier is back. The others do not wait with it.
      this.pausedUntil.set(subject, performance.now() + askPauseMs);
    }
    const reply = await this.request(subject, jobs);
    if (reply === 'timed out') {
      this.pausedUntil.set(subject, performance.now() + askPauseMs);
      return [];
    }
    this.pausedUntil.delete(subject);
    if (!reply) return [];
    const { verifier, findings } = reply;
    return jobs.map(({ runId, request, hash }, index) => {
      return { runId, request, hash, verifier, finding: findings[index] };
    });
  }

  private async request(subject: string, jobs: Job[]): Promise<AskReply | 'timed out'> {
    try {
      const options = { timeout: askTimeoutMs };
      const message = await this.bus.require().request(subject, encode(jobs), options);
      const reply = decodeReply<AskReply>(message.data);
      return 'value' in reply ? reply.value : null;
    } catch (error) {
      return error instanceof errors.TimeoutError ? 'timed out' : null;
    }
  }
}
