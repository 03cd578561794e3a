import {
  AckPolicy,
  nanos,
  RetentionPolicy,
  StorageType,
  type JetStreamManager,
  type NatsError,
} from 'nats';
import type { Logger } from 'pino';
import { JOB_QUEUE, type Job } from '#contracts';
import { cutIntoBatches } from './batcher';
import type { Bus } from './bus';
import { QueueProgress } from './queue-progress';

/** A message that a verifier has neither acknowledged nor said it is working on goes out again. */
export const ACK_WAIT_MS = 6000;

/** Small enough that a backlog spreads over all verifiers, large enough to share the hop's cost. */
const JOBS_PER_MESSAGE = 64;
const BYTES_PER_MESSAGE = 128 * 1024;
const JOB_OVERHEAD_BYTES = 400;

const STALLED_AFTER_MS = 5000;
const NOT_FOUND = 404;
const STREAM_EXISTS = 10_058;

/** The offering side of the work queue. The queue may lose anything: the log says what is owed. */
export class JobQueue {
  private stalled: { since: number; deliveries: number } | undefined;
  private readonly progress = new QueueProgress(ACK_WAIT_MS + 1000);

  constructor(
    private readonly bus: Bus,
    private readonly replicas: number,
    private readonly log: Logger,
  ) {}

  /** Waits for no acknowledgement, since one would not make the job safe either. */
  offer(jobs: Job[]): void {
    const messages = cutIntoBatches(jobs, {
      maxItems: JOBS_PER_MESSAGE,
      maxBytes: BYTES_PER_MESSAGE,
      weigh: (job) => job.log.length + JOB_OVERHEAD_BYTES,
    });
    for (const message of messages) this.bus.publish(JOB_QUEUE.subject, message);
  }

  /** As of the last inspection, every job that was offered longer ago than this has had its turn. */
  get clearedMsAgo(): number {
    return performance.now() - this.progress.clearedAt;
  }

  /** Notes how far the queue has got, and makes it anew if it is missing or stalled. */
  async inspect(): Promise<void> {
    const now = performance.now();
    const manager = await this.bus.require().jetstreamManager({ checkAPI: false, timeout: 2000 });
    const { stream, consumer } = JOB_QUEUE;
    const reader = await manager.consumers.info(stream, consumer).catch((error: NatsError) => {
      if (error.api_error?.code !== NOT_FOUND) throw error;
    });
    if (!reader) return this.create(manager);

    // Asked second, so that a sound stream is never behind what its consumer has delivered.
    const { state } = await manager.streams.info(stream);
    const deliveries = reader.delivered.consumer_seq;
    const aheadOfStream = reader.delivered.stream_seq > state.last_seq;
    const ignoringPulls =
      state.messages > 0 && reader.num_waiting > 0 && reader.num_ack_pending === 0;
    if (this.staysStalled(aheadOfStream || ignoringPulls, deliveries)) {
      this.log.warn('the job queue has stalled; making it anew');
      await manager.streams.delete(stream);
      return this.create(manager);
    }
    const { messages, last_seq: last } = state;
    // With nothing left to hand out, the newest messages may have been removed undelivered.
    const delivered = reader.num_pending === 0 ? last : reader.delivered.stream_seq;
    this.progress.note(now, { messages, last, delivered });
  }

  private staysStalled(looksStalled: boolean, deliveries: number): boolean {
    if (!looksStalled) this.stalled = undefined;
    else if (this.stalled?.deliveries !== deliveries)
      this.stalled = { since: performance.now(), deliveries };
    return this.stalled !== undefined && performance.now() - this.stalled.since > STALLED_AFTER_MS;
  }

  /** What already exists is left as it is, so replicas may race here. */
  private async create(manager: JetStreamManager): Promise<void> {
    this.stalled = undefined;
    await manager.streams
      .add({
        name: JOB_QUEUE.stream,
        subjects: [JOB_QUEUE.subject],
        retention: RetentionPolicy.Workqueue,
        storage: StorageType.File,
        num_replicas: this.replicas,
      })
      .catch((error: NatsError) => {
        // NATS says this only of a stream with other settings, such as an earlier NATS_REPLICAS.
        if (error.api_error?.err_code !== STREAM_EXISTS) throw error;
      });
    await manager.consumers.add(JOB_QUEUE.stream, {
      durable_name: JOB_QUEUE.consumer,
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(ACK_WAIT_MS),
      max_deliver: -1,
      max_ack_pending: 10_000,
      max_waiting: 4096,
    });
    this.log.info('created the job queue');
  }
}
