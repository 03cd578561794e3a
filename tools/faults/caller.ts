import { HttpClient } from '../harness/http';
import type { Ledger } from './ledger';

export interface Reply {
  status: number;
  body: Record<string, unknown>;
  retryAfter: string | undefined;
}

export interface Call {
  /** Names the request in the ledger's counts. */
  what: string;
  path: string;
  /** By default POST if there is a body, and else GET. */
  method?: 'PUT' | 'PATCH' | 'DELETE';
  body?: object;
  headers?: Record<string, string>;
  /** The statuses that are right for it, besides 503. */
  expected: number[];
}

export const ANSWER_LIMIT_MS = 6000;
const GIVE_UP_MS = 15_000;
const BEAT_MS = 50;

/** Sends single tries and holds each answer to the API's promises. */
export class Caller {
  closed = false;
  private readonly http = new HttpClient(GIVE_UP_MS);
  /** When each gateway last woke from SIGSTOP; Infinity while it sleeps. */
  private readonly frozenUntil = new Map<string, number>();
  private readonly rankedFinishes = new Map<string, number>();
  private lastBeat = performance.now();
  private awakeAtBeat = 0;
  private readonly heartbeat = setInterval(() => {
    this.awakeAtBeat = this.awakeMs();
    this.lastBeat = performance.now();
  }, BEAT_MS);

  constructor(private readonly ledger: Ledger) {}

  /** Undefined if no whole answer came. */
  async call(url: string, call: Call): Promise<Reply | undefined> {
    const sentAt = performance.now();
    let start = this.awakeMs();
    let via = 'no connection';
    const reply = await this.send(url, call, (onKeptConnection) => {
      // The promise counts from the body's last byte, and so leaves out the time to connect.
      start = this.awakeMs();
      via = onKeptConnection ? 'a kept connection' : 'a new connection';
    }).catch(() => undefined);
    const tookMs = Math.round(this.awakeMs() - start);

    const answer = [call.what, reply?.status ?? 'unanswered', reply?.body.code].join(' ').trim();
    this.ledger.count(answer);
    const detail = `${answer} from ${url}${call.path} after ${tookMs} ms on ${via}`;
    const wasFrozen = (this.frozenUntil.get(url) ?? -1) >= start;
    this.ledger.expect(tookMs <= ANSWER_LIMIT_MS || wasFrozen, 'late', detail);
    if (reply) {
      const isRight = call.expected.includes(reply.status) || isClearRefusal(reply);
      this.ledger.expect(isRight, reply.status === 500 ? 'serverError' : 'badAnswer', detail);
    }
    if (answer === 'finish 201') {
      this.rankedFinishes.set(url, Math.max(sentAt, this.lastRankedFinish(url)));
    }
    return reply;
  }

  /** When the last finish was sent that this gateway has answered with 201. */
  lastRankedFinish(url: string): number {
    return this.rankedFinishes.get(url) ?? 0;
  }

  /** A gateway cannot be blamed for the time that it spends frozen or cut off. */
  setFrozen(url: string, frozen: boolean): void {
    this.frozenUntil.set(url, frozen ? Infinity : this.awakeMs());
  }

  close(): void {
    this.closed = true;
    clearInterval(this.heartbeat);
    this.http.close();
  }

  /** A clock that stops while this process is too busy to read its answers. */
  private awakeMs(): number {
    return this.awakeAtBeat + Math.min(performance.now() - this.lastBeat, 2 * BEAT_MS);
  }

  private async send(url: string, call: Call, onSent: (kept: boolean) => void): Promise<Reply> {
    const { path: target, headers = {}, method = call.body ? 'POST' : 'GET' } = call;
    const request = { method, target, headers, body: JSON.stringify(call.body) };
    const reply = await this.http.send(url, request, onSent);
    return {
      status: reply.status,
      body: JSON.parse(reply.body),
      retryAfter: reply.headers['retry-after'],
    };
  }
}

function isClearRefusal({ status, body, retryAfter }: Reply): boolean {
  return status === 503 && body.retryable === true && Number(retryAfter) > 0;
}
