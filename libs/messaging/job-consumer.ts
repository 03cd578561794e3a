import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { jetstream, type Consumer, type JsMsg } from '@nats-io/jetstream';
import type { Msg } from '@nats-io/transport-node';
import {
  DELIVERY_LIMITS,
  handoverSubject,
  JOB_QUEUE,
  rulesetName,
  type Job,
  type Ruleset,
} from '#contracts';
import type { Bus } from './bus';
import { settleWithin, type MessagingLog } from './connection';
import { Unavailable } from './failures';

const { ackWaitMs, deliveries, jobsInHand, natsCallMs, pullMs } = DELIVERY_LIMITS;

export interface JobTaker {
  /** Resolves when it can begin more jobs, with how many. Any others are left for other verifiers. */
  room(): Promise<number>;
  handle(jobs: Job[]): Promise<unknown>;
}

/**
 * The taking side of one ruleset's work queue. A message is acknowledged once `handle` resolves.
 * Pulls are short-lived, so a queue that is lost and made anew needs no recovery here.
 */
export class JobConsumer {
  private readonly inHand = new Set<Promise<void>>();
  private readonly handedOver = new Set<Promise<void>>();
  private readonly refuseHandovers: () => Promise<void>;
  private readonly pulling: Promise<void>;
  private consumer: Consumer | undefined;
  private jobsInHand = 0;
  private closing = false;

  constructor(
    private readonly bus: Bus,
    private readonly log: MessagingLog,
    private readonly ruleset: Ruleset,
    private readonly taker: JobTaker,
  ) {
    this.refuseHandovers = bus.subscribe(
      handoverSubject(ruleset),
      (message) => this.takeHandover(message),
      bus.name,
    );
    this.pulling = this.pullUntilClosed();
  }

  /** Takes no more, and finishes what it has taken. */
  async close(): Promise<void> {
    this.closing = true;
    const lastPull = settleWithin(this.pulling, pullMs + DELIVERY_LIMITS.roundTripMs);
    await Promise.all([lastPull, this.refuseHandovers()]);
    await Promise.all([...this.inHand, ...this.handedOver]);
  }

  /** Jobs that the queue did not take. The reconciler offers again what is dropped here, or fails. */
  private takeHandover(message: Msg): void {
    if (this.handedOver.size >= DELIVERY_LIMITS.handedOverInHand) return;
    const handle = async (): Promise<unknown> => this.taker.handle(message.json<Job[]>());
    const work: Promise<void> = handle()
      .catch((error: unknown) => this.report(error))
      .then(() => void this.handedOver.delete(work));
    this.handedOver.add(work);
  }

  private async pullUntilClosed(): Promise<void> {
    for (;;) {
      while (this.jobsInHand >= jobsInHand) await Promise.race(this.inHand);
      const most = await this.taker.room();
      if (this.closing) return;
      await this.pull(most);
      // By then all that was pulled is in the taker's line.
      await nextTurn();
    }
  }

  /** Jobs that arrive in one turn are handled together, without waiting for the rest of the pull. */
  private async pull(most: number): Promise<void> {
    const arrived: JsMsg[] = [];
    try {
      this.consumer ??= await jetstream(this.bus.require(), { timeout: natsCallMs }).consumers.get(
        JOB_QUEUE.stream,
        rulesetName(this.ruleset),
      );
      for await (const message of await this.consumer.fetch({
        max_messages: most,
        expires: pullMs,
      }))
        if (arrived.push(message) === 1) setImmediate(() => this.take(arrived.splice(0)));
    } catch {
      // The Bus mends a lost connection and run-ticket a missing queue, and each logs it.
      this.consumer = undefined;
      await sleep(DELIVERY_LIMITS.redialPauseMs);
    }
  }

  private take(messages: JsMsg[]): void {
    this.jobsInHand += messages.length;
    const work: Promise<void> = this.work(messages).then(() => {
      this.jobsInHand -= messages.length;
      this.inHand.delete(work);
    });
    this.inHand.add(work);
  }

  private async work(messages: JsMsg[]): Promise<void> {
    const toEach = (reply: (message: JsMsg) => void): void =>
      ifConnected(() => messages.forEach(reply));
    const heartbeat = setInterval(() => toEach((message) => message.working()), ackWaitMs / 3);
    try {
      await this.taker.handle(messages.flatMap((message) => message.json<Job[]>()));
      toEach((message) => message.ack());
    } catch (error) {
      this.report(error);
      toEach((message) =>
        message.info.deliveryCount >= deliveries
          ? message.ack()
          : message.nak(DELIVERY_LIMITS.redeliveryPauseMs),
      );
    }
    clearInterval(heartbeat);
  }

  private report(error: unknown): void {
    if (error instanceof Unavailable) this.log.warn({ cause: error.message }, 'handed jobs back');
    else this.log.error({ err: error }, 'handed jobs back');
  }
}

function ifConnected(acknowledge: () => void): void {
  try {
    acknowledge();
  } catch {
    // The connection that brought the message is lost, so JetStream will deliver it again.
  }
}
