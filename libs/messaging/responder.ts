import type { Msg } from '@nats-io/transport-node';
import { DELIVERY_LIMITS } from '#contracts';
import type { Bus } from './bus';
import type { MessagingLog } from './connection';
import { Unavailable } from './failures';
import { decode, type Envelope } from './wire';

export type RequestObserver = (subject: string, outcome: 'ok' | 'error', seconds: number) => void;

/** Answers messages, and drains: on close it stops listening, then answers what it has taken. */
export class Responder {
  private readonly drains: (() => Promise<void>)[] = [];
  private readonly inHand = new Set<Promise<void>>();
  private outageLoggedAt = -Infinity;

  constructor(
    private readonly bus: Bus,
    private readonly log: MessagingLog,
    private readonly observe?: RequestObserver,
  ) {}

  /** A message goes to one replica of the service, unless `everyReplica` is set. */
  serve<Body>(subject: string, handler: (body: Body) => unknown, everyReplica = false): void {
    const receive = (message: Msg): void => {
      const work = this.answer(message, handler);
      this.inHand.add(work);
      void work.then(() => this.inHand.delete(work));
    };
    this.drains.push(
      this.bus.subscribe(subject, receive, everyReplica ? undefined : this.bus.name),
    );
  }

  async close(): Promise<void> {
    await Promise.all(this.drains.splice(0).map((drain) => drain()));
    await Promise.all(this.inHand);
  }

  private async answer<Body>(message: Msg, handler: (body: Body) => unknown): Promise<void> {
    const start = performance.now();
    // A sender chooses the reply's subject, and must not borrow this service's right to publish.
    const inbox = message.reply?.startsWith('_INBOX.') ? message.reply : undefined;
    let outcome: 'ok' | 'error' = 'ok';
    try {
      const value = (await handler(decode(message.data))) ?? null;
      if (inbox) this.bus.reply(inbox, { value });
    } catch (error) {
      outcome = 'error';
      const failure = this.report(message.subject, error);
      if (inbox) this.bus.reply(inbox, failure);
    }
    this.observe?.(message.subject, outcome, (performance.now() - start) / 1000);
  }

  /** Logs the error, and gives the reply for it. */
  private report(subject: string, error: unknown): Envelope<never> {
    if (!(error instanceof Unavailable)) {
      this.log.error({ subject, err: error }, 'a handler failed');
      return { error: `${this.bus.name} failed on ${subject}; its log has the stack`, bug: true };
    }
    if (performance.now() - this.outageLoggedAt >= DELIVERY_LIMITS.outageLogIntervalMs) {
      this.outageLoggedAt = performance.now();
      this.log.warn({ subject, cause: (error.cause as Error | undefined)?.message }, error.message);
    }
    return { error: error.message };
  }
}
