import {
  AckPolicy,
  jetstream,
  JetStreamApiCodes,
  JetStreamApiError,
  jetstreamManager,
  RetentionPolicy,
  StorageType,
  type JetStreamManager,
} from '@nats-io/jetstream';
import { errors, nanos } from '@nats-io/transport-node';
import {
  DELIVERY_LIMITS,
  handoverSubject,
  JOB_QUEUE,
  jobSubject,
  rulesetName,
  type Job,
  type Ruleset,
} from '#contracts';
import { addStream } from './add-stream';
import { cutIntoBatches } from './batcher';
import type { Bus } from './bus';
import type { MessagingLog } from './connection';
import { Unavailable } from './failures';
import { JOB_BATCHES } from './job-batches';
import { Trouble } from './job-trouble';
import { QueueProgress } from './queue-progress';
import { encode } from './wire';

const { stream } = JOB_QUEUE;
const { ackWaitMs, natsCallMs, roundTripMs, stalledQueueMs } = DELIVERY_LIMITS;

/**
 * The offering side of the work queue: one stream, with a consumer for each ruleset. The queue may
 * lose anything, since the log says what is owed.
 */
export class JobQueue {
  /** Both by the ruleset's name. */
  private readonly progress = new Map<string, QueueProgress>();
  private readonly stalls = new Map<string, { since: number; deliveries: number }>();
  /** The stream refuses jobs, as on a full disk; and JetStream cannot be asked, or cannot make it. */
  private readonly refusals = new Trouble();
  private readonly silence = new Trouble();
  private remadeAt = -Infinity;
  private wasFailing = false;

  constructor(
    private readonly bus: Bus,
    private readonly replicas: number,
    private readonly log: MessagingLog,
  ) {}

  /** Why jobs have been going round the queue for some time, if they have. */
  get failure(): string | undefined {
    return this.refusals.lasting ?? this.silence.lasting;
  }

  /** What the queue does not take is handed straight to a verifier. Neither makes a job safe. */
  offer(jobs: Job[]): void {
    for (const subject of new Set(jobs.map(jobSubject))) {
      const ofRuleset = jobs.filter((job) => jobSubject(job) === subject);
      for (const batch of cutIntoBatches<Job>(ofRuleset, JOB_BATCHES)) {
        const handOver = (): void => this.bus.publish(handoverSubject(batch[0]), batch);
        if (this.silence.lasting) handOver();
        else Promise.all(batch.map((job) => this.store(subject, [job]))).catch(handOver);
      }
    }
  }

  /**
   * Every job of this ruleset that was offered longer ago than `clearedMsAgo` has had its turn. It
   * is Infinity while that is not known. A queue that is missing, stalled or broken is made anew.
   */
  async inspect(ruleset: Ruleset): Promise<{ clearedMsAgo: number }> {
    const name = rulesetName(ruleset);
    const progress = this.progress.get(name) ?? new QueueProgress(ackWaitMs + roundTripMs);
    this.progress.set(name, progress);
    try {
      const options = { checkAPI: false, timeout: natsCallMs };
      const manager = await jetstreamManager(this.bus.require(), options);
      await this.look(manager, ruleset, progress);
      if (this.refusals.isNoted) await this.tryAgain(manager, ruleset);
      this.silence.clear();
    } catch (cause) {
      // Without NATS itself there is no way round, and nothing is known of the queue.
      if (this.bus.connected) this.silence.note(cause as Error);
      else for (const trouble of [this.silence, this.refusals]) trouble.clear();
      // All that it does is ask NATS, so a failure is an outage and needs no stack.
      const message = `the job queue is out of reach: ${(cause as Error).message}`;
      if (!this.silence.lasting) throw new Unavailable(message, { cause });
    }
    this.logChange();
    // A verifier gets as long for jobs that were handed over as for those of the queue.
    if (this.silence.lasting) return { clearedMsAgo: ackWaitMs };
    const leastMs = this.refusals.isNoted ? ackWaitMs : 0;
    return { clearedMsAgo: Math.max(leastMs, performance.now() - progress.clearedAt) };
  }

  private async store(subject: string, jobs: Job[]): Promise<void> {
    try {
      await jetstream(this.bus.require(), { timeout: natsCallMs }).publish(subject, encode(jobs));
      this.refusals.clear();
    } catch (error) {
      // Newer servers do not answer at all once a write to the stream has failed.
      if (!(error instanceof JetStreamApiError || error instanceof errors.TimeoutError))
        throw error;
      // A queue that has reached its size is sound, and its verifiers have enough to do.
      if (/maximum (bytes|messages)/.test(error.message)) return this.refusals.clear();
      this.refusals.note(error);
      throw error;
    }
  }

  /** After a failed write, NATS may refuse every later one to that stream, even with room on its disk. */
  private async tryAgain(manager: JetStreamManager, ruleset: Ruleset): Promise<void> {
    await this.store(jobSubject(ruleset), []).catch(() => undefined);
    if (!this.refusals.lasting || performance.now() - this.remadeAt < stalledQueueMs) return;
    await this.remake(manager, ruleset);
  }

  private logChange(): void {
    const { failure: cause } = this;
    if (cause && !this.wasFailing) this.log.error({ cause }, 'the job queue fails; going round it');
    if (!cause && this.wasFailing) this.log.info('the job queue works again');
    this.wasFailing = cause !== undefined;
  }

  private async remake(manager: JetStreamManager, ruleset: Ruleset): Promise<void> {
    this.log.warn({ ruleset: rulesetName(ruleset) }, 'the job queue has stalled; making it anew');
    this.stalls.clear();
    this.remadeAt = performance.now();
    await manager.streams.delete(stream).catch(ignoreMissing);
    await this.create(manager, ruleset);
  }

  private async look(
    manager: JetStreamManager,
    ruleset: Ruleset,
    progress: QueueProgress,
  ): Promise<void> {
    const now = performance.now();
    const [name, subject] = [rulesetName(ruleset), jobSubject(ruleset)];
    const consumer = await manager.consumers.info(stream, name).catch(ignoreMissing);
    if (!consumer) return this.create(manager, ruleset);

    // Asked second, so that a sound stream is never behind what its consumer has delivered.
    const { state } = await manager.streams.info(stream, { subjects_filter: subject });
    const [messages, last] = [state.subjects?.[subject] ?? 0, state.last_seq];
    const aheadOfStream = consumer.delivered.stream_seq > last;
    const ignoringPulls = messages > 0 && consumer.num_waiting > 0 && !consumer.num_ack_pending;
    if (this.staysStalled(name, aheadOfStream || ignoringPulls, consumer.delivered.consumer_seq)) {
      return this.remake(manager, ruleset);
    }
    // With nothing left to hand out, the newest messages may have been removed undelivered.
    const delivered = consumer.num_pending === 0 ? last : consumer.delivered.stream_seq;
    progress.note(now, { messages, last, delivered });
  }

  private staysStalled(name: string, looksStalled: boolean, deliveries: number): boolean {
    const stall = this.stalls.get(name);
    if (!looksStalled) this.stalls.delete(name);
    else if (stall?.deliveries === deliveries)
      return performance.now() - stall.since > stalledQueueMs;
    else this.stalls.set(name, { since: performance.now(), deliveries });
    return false;
  }

  /** Making what already exists changes nothing, so replicas may race here. */
  private async create(manager: JetStreamManager, ruleset: Ruleset): Promise<void> {
    const found = await manager.streams.info(stream).catch(ignoreMissing);
    if (!found?.config.subjects.includes(JOB_QUEUE.subjects)) {
      // A stream of this name that takes other subjects would never get a job.
      if (found) await manager.streams.delete(stream).catch(ignoreMissing);
      await addStream(manager, {
        name: stream,
        subjects: [JOB_QUEUE.subjects],
        retention: RetentionPolicy.Workqueue,
        storage: StorageType.File,
        num_replicas: this.replicas,
      });
    }
    await manager.consumers.add(stream, {
      durable_name: rulesetName(ruleset),
      filter_subject: jobSubject(ruleset),
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(ackWaitMs),
      max_deliver: -1,
      max_ack_pending: DELIVERY_LIMITS.unacknowledgedMessages,
      max_waiting: DELIVERY_LIMITS.waitingPulls,
    });
    this.log.info({ ruleset: rulesetName(ruleset) }, 'created the job queue');
  }
}

function ignoreMissing(error: unknown): undefined {
  const missing: number[] = [JetStreamApiCodes.StreamNotFound, JetStreamApiCodes.ConsumerNotFound];
  if (error instanceof JetStreamApiError && missing.includes(error.code)) return undefined;
  throw error;
}
