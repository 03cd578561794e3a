import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';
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
  /** Makes it a POST. */
  body?: object;
  headers?: Record<string, string>;
  /** The statuses that are right for it, besides 503. */
  expected: number[];
}

const ANSWER_LIMIT_MS = 6000;
const GIVE_UP_MS = 15_000;
const BEAT_MS = 50;

/**
 * Sends single tries and holds each answer to the API's promises. It uses `node:http`, since `fetch`
 * would take much of the processor time that the servers beside it need.
 */
export class Caller {
  private readonly agent = new Agent({ keepAlive: true });
  /** When each gateway last woke from SIGSTOP; Infinity while it sleeps. */
  private readonly frozenUntil = new Map<string, number>();
  private lastBeat = performance.now();
  private stalledMs = 0;
  private readonly heartbeat = setInterval(() => this.awakeMs(), BEAT_MS);

  constructor(private readonly ledger: Ledger) {}

  /** Undefined if no whole answer came. */
  async call(url: string, call: Call): Promise<Reply | undefined> {
    const start = this.awakeMs();
    const reply = await this.exchange(url, call).catch(() => undefined);
    const tookMs = Math.round(this.awakeMs() - start);

    const answer = [call.what, reply?.status ?? 'unanswered', reply?.body.code].join(' ').trim();
    this.ledger.count(answer);
    const detail = `${answer} from ${url}${call.path} after ${tookMs} ms`;
    const { breaches } = this.ledger;
    if (tookMs > ANSWER_LIMIT_MS && (this.frozenUntil.get(url) ?? 0) < start) {
      breaches.push({ kind: 'late', detail });
    }
    if (reply && !call.expected.includes(reply.status) && !isClearRefusal(reply)) {
      breaches.push({ kind: reply.status === 500 ? 'serverError' : 'badAnswer', detail });
    }
    return reply;
  }

  /** A gateway cannot be blamed for the time that it spends frozen. */
  setFrozen(url: string, frozen: boolean): void {
    this.frozenUntil.set(url, frozen ? Infinity : this.awakeMs());
  }

  close(): void {
    clearInterval(this.heartbeat);
    this.agent.destroy();
  }

  /** A clock that stands still while this process is stalled, which is no fault of a gateway's. */
  private awakeMs(): number {
    const now = performance.now();
    this.stalledMs += Math.max(0, now - this.lastBeat - 2 * BEAT_MS);
    this.lastBeat = now;
    return now - this.stalledMs;
  }

  private exchange(url: string, { path, body, headers }: Call): Promise<Reply> {
    return new Promise((resolve, reject) => {
      const method = body ? 'POST' : 'GET';
      const options = { agent: this.agent, method, headers, timeout: GIVE_UP_MS };
      const sent = request(url + path, options, (response) => {
        const head = { status: response.statusCode!, retryAfter: response.headers['retry-after'] };
        json(response).then((read) => resolve({ ...head, body: read as Reply['body'] }), reject);
      });
      sent.on('timeout', () => sent.destroy()).on('error', reject);
      sent.end(body && JSON.stringify(body));
    });
  }
}

function isClearRefusal({ status, body, retryAfter }: Reply): boolean {
  return status === 503 && body.retryable === true && Number(retryAfter) > 0;
}
