import { setTimeout as sleep } from 'node:timers/promises';
import {
  errors,
  type ConnectionOptions,
  type Msg,
  type NatsConnection,
  type Subscription,
} from '@nats-io/transport-node';
import {
  DELIVERY_LIMITS,
  FINISH_SUBJECTS,
  requestSubject,
  type BodyOf,
  type FinishEvent,
  type FinishEvents,
  type ReplyOf,
  type RequestName,
} from '#contracts';
import {
  connectPatiently,
  serverOptions,
  settleWithin,
  untilLost,
  type MessagingLog,
} from './connection';
import { Bug, Unavailable } from './failures';
import { decodeReply, encode, encodeReply, type Envelope } from './wire';

export interface RequestOptions {
  /** For all tries together. */
  withinMs?: number;
  /** For one try; the next probably goes to another replica. */
  attemptMs?: number;
}

interface Listener {
  subject: string;
  queue: string | undefined;
  receive: (message: Msg) => void;
  /** On the present connection. */
  subscription?: Subscription;
}

/** A service's link to NATS. It connects in the background, and again after every loss. */
export class Bus {
  /** Resolves at the first connect. */
  readonly connection: Promise<void>;
  /** Set only while connected. */
  private live: NatsConnection | undefined;
  private readonly listeners = new Set<Listener>();
  private readonly closing = new AbortController();

  constructor(
    natsUrl: string,
    readonly name: string,
    inboxPrefix: string,
    private readonly log: MessagingLog,
  ) {
    // Without the echo, a replica that listens for broadcasts hears only those of the others.
    const options = { ...serverOptions(natsUrl), name, inboxPrefix, noEcho: true };
    this.connection = new Promise((resolve) => void this.stayConnected(options, resolve));
  }

  get connected(): boolean {
    return this.live?.isClosed() === false;
  }

  /** The connection, for callers that would rather fail now than wait for it. Do not keep it. */
  require(): NatsConnection {
    if (!this.connected) throw new Unavailable('NATS is out of reach');
    return this.live!;
  }

  /** Asks one replica, and again if it is unavailable. Throws Unavailable or Bug. */
  async request<Name extends RequestName>(
    name: Name,
    body: BodyOf<Name>,
    options: RequestOptions = {},
  ): Promise<ReplyOf<Name>> {
    const { withinMs = DELIVERY_LIMITS.requestMs, attemptMs = DELIVERY_LIMITS.attemptMs } = options;
    const payload = encode(body);
    const deadline = performance.now() + withinMs;
    for (let tries = 0; ; tries++) {
      const timeout = Math.max(1, Math.ceil(Math.min(attemptMs, deadline - performance.now())));
      const reply = await this.attempt<ReplyOf<Name>>(name, payload, timeout);
      if ('value' in reply) return reply.value;
      if (reply.bug) throw new Bug(reply.error);
      const pause = DELIVERY_LIMITS.retryPausesMs.at(tries);
      if (pause === undefined || performance.now() + pause >= deadline) {
        throw new Unavailable(reply.error);
      }
      await sleep(pause);
    }
  }

  /** Asks every replica, and gives the replies that arrive within `waitMs`, or the first `most`. */
  async requestAll<Name extends RequestName>(
    name: Name,
    body: BodyOf<Name>,
    waitMs: number,
    most = Infinity,
  ): Promise<ReplyOf<Name>[]> {
    const values: ReplyOf<Name>[] = [];
    const replies = await this.require().requestMany(requestSubject(name), encode(body), {
      strategy: 'timer',
      maxWait: waitMs,
    });
    try {
      for await (const message of replies) {
        const reply = decodeReply<ReplyOf<Name>>(message.data);
        if ('value' in reply && values.push(reply.value) >= most) break;
      }
    } catch (error) {
      if (!(error instanceof errors.NoRespondersError)) {
        throw new Unavailable('NATS is out of reach', { cause: error });
      }
    }
    return values;
  }

  /** At most once: the message is dropped while NATS is out of reach, or if it is too long. */
  publish(subject: string, body: unknown): void {
    try {
      if (this.connected) this.live!.publish(subject, encode(body));
    } catch (err) {
      // Most are sent from a timer, where a throw would end the process.
      this.log.error({ err, subject }, 'dropped a message');
    }
  }

  /** Publishes an event of a finish. `to` takes the place of its subject's `*`. */
  emit<Name extends FinishEvent>(name: Name, body: FinishEvents[Name], to = ''): void {
    // It may have come from another service, and must not change the subject's meaning.
    if (/^[\w-]*$/.test(to)) this.publish(FINISH_SUBJECTS[name].replace('*', to), body);
  }

  /** The same for the answer to a request. */
  reply(inbox: string, reply: Envelope<unknown>): void {
    if (this.connected) this.live!.publish(inbox, encodeReply(reply));
  }

  /** Listens on this and every later connection. The function that it gives drains and ends that. */
  subscribe(subject: string, receive: Listener['receive'], queue?: string): () => Promise<void> {
    const listener: Listener = { subject, queue, receive };
    this.listeners.add(listener);
    if (this.connected) this.attach(listener);
    return () => {
      this.listeners.delete(listener);
      return settleWithin(listener.subscription?.drain());
    };
  }

  /** Waits, briefly, until NATS has all that was sent so far. */
  flush(): Promise<void> {
    return settleWithin(this.live?.flush());
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.flush();
    await this.live?.close();
  }

  private async attempt<T>(name: string, payload: Buffer, timeout: number): Promise<Envelope<T>> {
    try {
      const message = await this.require().request(requestSubject(name), payload, { timeout });
      return decodeReply<T>(message.data);
    } catch (error) {
      const service = name.split('.')[0];
      if (error instanceof errors.TimeoutError)
        return { error: `${service} did not answer in time` };
      if (error instanceof errors.RequestError && error.isNoResponders()) {
        return { error: `${service} is not running` };
      }
      return { error: (error as Error).message };
    }
  }

  private attach(listener: Listener): void {
    listener.subscription = this.require().subscribe(listener.subject, {
      queue: listener.queue,
      callback: (error, message) => void (error ?? listener.receive(message)),
    });
  }

  private async stayConnected(options: ConnectionOptions, connected: () => void): Promise<void> {
    const { signal } = this.closing;
    for (let losses = 0; ; losses++) {
      this.live = await connectPatiently(options, this.log, signal);
      if (!this.live || signal.aborted) return this.live?.close();
      if (losses > 0) this.log.info('reconnected to NATS');
      if (this.connected) this.listeners.forEach((listener) => this.attach(listener));
      connected();
      await untilLost(this.live, this.log);
      if (signal.aborted) return;
      this.log.warn('lost NATS; reconnecting');
    }
  }
}
