import {
  MessagePattern,
  Server,
  type CustomTransportStrategy,
  type MessageHandler,
} from '@nestjs/microservices';
import type { Msg, NatsConnection, Subscription } from 'nats';
import type { Logger } from 'pino';
import { isObservable, lastValueFrom } from 'rxjs';
import { requestSubject, type BodyOf, type ReplyOf, type RequestName } from '#contracts';
import { settleWithin, type Bus } from './bus';
import { Unavailable } from './unavailable';
import { decode, encodeReply, type Printed } from './wire';

type Handler<Name extends RequestName> = (
  body: BodyOf<Name>,
) => ReplyOf<Name> | Promise<ReplyOf<Name> | Printed<ReplyOf<Name>>>;

/** `@MessagePattern` for one of our requests, which also holds the method to that request's types. */
export function Answers<Name extends RequestName>(name: Name, extras?: { everyReplica: true }) {
  return <Method extends Handler<Name>>(
    target: object,
    key: string,
    descriptor: TypedPropertyDescriptor<Method>,
  ): void => void MessagePattern(requestSubject(name), { ...extras })(target, key, descriptor);
}

export type RequestObserver = (subject: string, outcome: 'ok' | 'error', seconds: number) => void;

const COMPLAINT_INTERVAL_MS = 5000;

/**
 * Serves a Nest module's handlers over the service's own connection. Unlike Nest's stock NATS
 * transport, it drains: on close it leaves the queue group, then answers what it has taken.
 */
export class NatsTransport extends Server implements CustomTransportStrategy {
  private readonly subscriptions: Subscription[] = [];
  private readonly inHand = new Set<Promise<void>>();
  private complainedAt = -Infinity;

  constructor(
    protected readonly bus: Bus,
    protected readonly log: Logger,
    private readonly observe: RequestObserver,
  ) {
    super();
  }

  async listen(listening: () => void): Promise<void> {
    const connection = await this.bus.connection;
    for (const [subject, handler] of this.messageHandlers) this.bind(connection, subject, handler);
    await settleWithin(connection.flush(), 1000);
    listening();
  }

  async close(): Promise<void> {
    await settleWithin(Promise.all(this.subscriptions.splice(0).map((each) => each.drain())), 1000);
    while (this.inHand.size > 0) await Promise.all(this.inHand);
  }

  on(): never {
    throw new Error('Connection events belong to the Bus');
  }

  unwrap<T>(): T {
    return this.bus as T;
  }

  protected bind(connection: NatsConnection, subject: string, handler: MessageHandler): void {
    const shared = !handler.isEventHandler && !handler.extras?.everyReplica;
    this.subscriptions.push(
      connection.subscribe(subject, {
        queue: shared ? this.bus.name : undefined,
        callback: (error, message) => {
          if (!error) this.track(this.answer(message, handler));
        },
      }),
    );
  }

  /** Keeps `close` waiting for this work, which must not reject. */
  protected track(work: Promise<void>): void {
    this.inHand.add(work);
    void work.then(() => this.inHand.delete(work));
  }

  protected async call(handler: MessageHandler, message: Msg): Promise<unknown> {
    const result: unknown = await handler(decode(message.data));
    return isObservable(result) ? lastValueFrom(result, { defaultValue: null }) : result;
  }

  /** Bugs are logged every time; an outage, which fails every request alike, now and then. */
  protected complain(subject: string, error: unknown): void {
    if (!(error instanceof Unavailable))
      return this.log.error({ subject, err: error }, 'a handler failed');
    if (performance.now() - this.complainedAt < COMPLAINT_INTERVAL_MS) return;
    this.complainedAt = performance.now();
    this.log.warn({ subject, cause: (error.cause as Error | undefined)?.message }, error.message);
  }

  private async answer(message: Msg, handler: MessageHandler): Promise<void> {
    const start = performance.now();
    try {
      const value = (await this.call(handler, message)) ?? null;
      if (message.reply) message.respond(encodeReply(value));
      this.observe(message.subject, 'ok', (performance.now() - start) / 1000);
    } catch (error) {
      this.complain(message.subject, error);
      const reason = error instanceof Unavailable ? error.message : `${this.bus.name} failed`;
      if (message.reply) this.bus.publish(message.reply, { error: reason });
      this.observe(message.subject, 'error', (performance.now() - start) / 1000);
    }
  }
}
