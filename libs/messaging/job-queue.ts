import {
  AckPolicy,
  JetStreamApiCodes,
  JetStreamApiError,
  jetstreamManager,
  RetentionPolicy,
  StorageType,
  type JetStreamManager,
} from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import {
  DELIVERY_LIMITS,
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
import { QueueProgress } from './queue-progress';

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

  constructor(
    private readonly bus: Bus,
    private readonly replicas: number,
    private readonly log: MessagingLog,
  ) {}

  /** Waits for no acknowledgement, since one would not make a job safe either. */
  offer(jobs: Job[]): void {
    for (const subject of new Set(jobs.map(jobSubject))) {
      const ofRuleset = jobs.filter((job) => jobSubject(job) === subject);
      for (const batch of cutIntoBatches(ofRuleset, JOB_BATCHES)) this.bus.publish(subject, batch);
    }
  }

  /**
   * Every job of this ruleset that was offered longer ago than `clearedMsAgo` has had its turn. It
   * is Infinity while that is not known. A queue that is missing or stalled is made anew.
   */
  async inspect(ruleset: Ruleset): Promise<{ clearedMsAgo: number }> {
    const name = rulesetName(ruleset);
    const progress = this.progress.get(name) ?? new QueueProgress(ackWaitMs + roundTripMs);
    this.progress.set(name, progress);
    const options = { checkAPI: false, timeout: natsCallMs };
    const manager = await jetstreamManager(this.bus.require(), options);
    await this.look(manager, ruleset, progress).catch((cause: Error) => {
      // All that it does is ask NATS, so a failure is an outage and needs no stack.
      throw new Unavailable(`the job queue is out of reach: ${cause.message}`, { cause });
    });
    return { clearedMsAgo: performance.now() - progress.clearedAt };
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
      this.log.warn({ ruleset: name }, 'the job queue has stalled; making it anew');
      this.stalls.clear();
      await manager.streams.delete(stream).catch(ignoreMissing);
      return this.create(manager, ruleset);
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
      // Version 0.1.0 kept the jobs of all games under one subject.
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
