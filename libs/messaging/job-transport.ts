import type { MessageHandler } from '@nestjs/microservices';
import { createInbox, nanos, type Msg, type NatsConnection, type Subscription } from 'nats';
import { JOB_QUEUE } from '#contracts';
import { settleWithin } from './bus';
import { ACK_WAIT_MS } from './job-queue';
import { NatsTransport } from './nats-transport';
import { encode } from './wire';

/** One message being replayed, one ready behind it, and two whose verdicts are on their way. */
const MESSAGES_IN_HAND = 4;
const PULL_EXPIRES_MS = 1000;
const PULL_RETRY_MS = 200;
const PULL_SUBJECT = `$JS.API.CONSUMER.MSG.NEXT.${JOB_QUEUE.stream}.${JOB_QUEUE.consumer}`;
const PULL = encode({ batch: 1, expires: nanos(PULL_EXPIRES_MS) });
const REQUEST_EXPIRED = 408;

const ACK = '+ACK';
const WORKING = '+WPI';
const NAK = `-NAK ${JSON.stringify({ delay: nanos(1000) })}`;
/** After this many, the reconciler's slower offers take over, and the two cannot pile up copies. */
const MAX_DELIVERIES = 5;

/**
 * Adds the work queue to the NATS transport. The handler of `JOB_QUEUE.subject` gets each message
 * and returns whether it is done with it. Pulls are single and short-lived, and hold no state, so
 * a queue that is lost and made anew needs no recovery here.
 */
export class JobTransport extends NatsTransport {
  private inbox: Subscription | undefined;
  private pulling: NodeJS.Timeout | undefined;
  private readonly held = new Set<Msg>();
  private heartbeat: NodeJS.Timeout | undefined;

  override async close(): Promise<void> {
    const inbox = this.inbox;
    this.inbox = undefined;
    clearTimeout(this.pulling);
    if (inbox) await settleWithin(inbox.drain(), 1000);
    await super.close();
    clearInterval(this.heartbeat);
  }

  protected override bind(
    connection: NatsConnection,
    subject: string,
    handler: MessageHandler,
  ): void {
    if (subject !== JOB_QUEUE.subject) return super.bind(connection, subject, handler);
    this.inbox = connection.subscribe(createInbox(this.bus.inboxPrefix), {
      callback: (error, message) => {
        if (!error) this.receive(message, handler);
      },
    });
    this.heartbeat = setInterval(
      () => this.held.forEach((job) => job.respond(WORKING)),
      ACK_WAIT_MS / 3,
    );
    this.pull();
  }

  private pull(): void {
    if (!this.inbox || this.pulling || this.held.size >= MESSAGES_IN_HAND) return;
    if (!this.bus.connected) return this.pullAfter(PULL_RETRY_MS);
    this.bus.require().publish(PULL_SUBJECT, PULL, { reply: this.inbox.getSubject() });
    // A pull that NATS loses is never answered.
    this.pullAfter(PULL_EXPIRES_MS + PULL_RETRY_MS);
  }

  private pullAfter(ms: number): void {
    clearTimeout(this.pulling);
    this.pulling = setTimeout(() => this.pullNow(), ms);
  }

  private pullNow(): void {
    clearTimeout(this.pulling);
    this.pulling = undefined;
    this.pull();
  }

  private receive(message: Msg, handler: MessageHandler): void {
    const status = message.headers?.code;
    if (status && status !== REQUEST_EXPIRED) return this.pullAfter(PULL_RETRY_MS);
    if (!status) this.track(this.work(message, handler));
    this.pullNow();
  }

  private async work(message: Msg, handler: MessageHandler): Promise<void> {
    this.held.add(message);
    const done = await this.call(handler, message).catch((error: unknown) =>
      this.complain(JOB_QUEUE.subject, error),
    );
    message.respond(done || deliveryCount(message) >= MAX_DELIVERIES ? ACK : NAK);
    this.held.delete(message);
    this.pull();
  }
}

/** JetStream puts it in the reply subject, right after the consumer's name. */
function deliveryCount(message: Msg): number {
  const tokens = message.reply?.split('.') ?? [];
  return Number(tokens[tokens.indexOf(JOB_QUEUE.consumer) + 1]);
}
