import { setTimeout as sleep } from 'node:timers/promises';
import { ErrorCode, Events, RequestStrategy, type NatsConnection, type NatsError } from 'nats';
import type { Logger } from 'pino';
import { requestSubject, type BodyOf, type ReplyOf, type RequestName } from '#contracts';
import { connectPatiently, serverOptions } from './connection';
import { Unavailable } from './unavailable';
import { decode, encode, type Envelope } from './wire';

export interface RequestOptions {
  /** For all tries together. */
  withinMs?: number;
  /** For one try; the next probably goes to another replica. */
  attemptMs?: number;
}

/** The pauses before each further try. They cover a replica that leaves, not an outage. */
const RETRY_PAUSES_MS = [10, 50, 150];

/** A service's one NATS connection. It connects in the background, so nothing waits to start. */
export class Bus {
  /** Resolves at the first connect. */
  readonly connection: Promise<NatsConnection>;
  /** Set only while connected. */
  private live: NatsConnection | undefined;
  private opened: NatsConnection | undefined;
  private readonly closing = new AbortController();

  constructor(
    natsUrl: string,
    readonly name: string,
    readonly inboxPrefix: string,
    private readonly log: Logger,
  ) {
    const options = { ...serverOptions(natsUrl), name, inboxPrefix };
    this.connection = new Promise((resolve) => {
      void connectPatiently(options, log, this.closing.signal).then((connection) => {
        if (!connection || this.closing.signal.aborted) return connection?.close();
        this.live = this.opened = connection;
        resolve(connection);
        return this.watch(connection);
      });
    });
  }

  get connected(): boolean {
    return this.live !== undefined;
  }

  /** The connection, for callers that would rather fail now than wait for it. */
  require(): NatsConnection {
    if (!this.live) throw new Unavailable('NATS is out of reach');
    return this.live;
  }

  /** Asks one replica, trying again on failure. Throws only Unavailable. */
  async request<Name extends RequestName>(
    name: Name,
    body: BodyOf<Name>,
    { withinMs = 4000, attemptMs = 1500 }: RequestOptions = {},
  ): Promise<ReplyOf<Name>> {
    const payload = encode(body);
    const deadline = performance.now() + withinMs;
    for (let tries = 0; ; tries++) {
      const timeout = Math.max(1, Math.ceil(Math.min(attemptMs, deadline - performance.now())));
      const reply = await this.attempt<ReplyOf<Name>>(name, payload, timeout);
      if ('value' in reply) return reply.value;
      const pause = RETRY_PAUSES_MS[tries];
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
      strategy: RequestStrategy.Timer,
      maxWait: waitMs,
    });
    try {
      for await (const message of replies) {
        const reply = decode<Envelope<ReplyOf<Name>>>(message.data);
        if ('value' in reply && values.push(reply.value) >= most) break;
      }
    } catch (error) {
      if ((error as NatsError).code !== ErrorCode.NoResponders) throw error;
    }
    return values;
  }

  /** At most once: while NATS is out of reach the message is dropped. */
  publish(subject: string, body: unknown): void {
    this.live?.publish(subject, encode(body));
  }

  async close(): Promise<void> {
    this.closing.abort();
    if (this.live) await settleWithin(this.live.flush(), 1000);
    this.live = undefined;
    await this.opened?.close();
  }

  private async attempt<T>(name: string, payload: Buffer, timeout: number): Promise<Envelope<T>> {
    try {
      const message = await this.require().request(requestSubject(name), payload, { timeout });
      return decode<Envelope<T>>(message.data);
    } catch (error) {
      const service = name.split('.')[0];
      const { code, message } = error as NatsError;
      if (code === ErrorCode.NoResponders) return { error: `${service} is not running` };
      if (code === ErrorCode.Timeout) return { error: `${service} did not answer in time` };
      return { error: message };
    }
  }

  private async watch(connection: NatsConnection): Promise<void> {
    for await (const { type, data, permissionContext } of connection.status()) {
      if (type === Events.Disconnect) {
        this.live = undefined;
        this.log.warn('lost NATS; reconnecting');
      } else if (type === Events.Reconnect) {
        this.live = connection;
        this.log.info('reconnected to NATS');
      } else if (type === Events.Error) {
        this.log.error({ cause: data, ...permissionContext }, 'NATS reported an error');
      }
    }
  }
}

/** Waits for a round trip to NATS, which never ends if the server is gone. */
export async function settleWithin(work: Promise<unknown>, ms: number): Promise<void> {
  await Promise.race([work.catch(() => undefined), sleep(ms, undefined, { ref: false })]);
}
