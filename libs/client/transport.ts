import type { Problem } from '#contracts';
import { ReplayboardError } from './error';
import { retrying, type CallOptions } from './retries';

export interface ClientOptions {
  /** Gives this client its own rate limits. */
  apiKey?: string;
  /** Sent to admin routes only. */
  adminToken?: string;
  /** A guest's token or a studio's JWT. Sent only with the player's own requests, not with board reads. */
  playerToken?: string;
  /** For each try. Default 30,000. Streams and exports have it only until they begin. */
  timeoutMs?: number;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface Call extends CallOptions {
  query?: object;
  body?: object;
  /** Default POST with a body, and GET without. */
  method?: 'PUT' | 'PATCH' | 'DELETE';
  /** Whose token goes with it. */
  as?: 'admin' | 'player';
  headers?: Record<string, string>;
  /** A status past 299 whose body is an answer and not a problem. */
  alsoAccept?: number;
  /** How long an answer that has begun may send nothing before it counts as lost. */
  silentForMs?: number;
  /** How long the server has been asked to hold its answer. The time limit is that much longer. */
  waitsMs?: number;
}

const DEFAULT_TIMEOUT_MS = 30_000;
/** What a proxy answers while it limits a client or has nothing to pass a request to. */
const PASSING_STATUSES = [408, 429, 502, 503, 504];
/** Node's codes for a request that never left this machine. */
const UNSENT_CODES = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN'];

/** HTTP for the client: addresses, credentials, time limits, errors and retries. */
export class Transport {
  readonly url: string;

  constructor(
    url: string,
    readonly options: ClientOptions,
  ) {
    if (!/^https?:\/\/[^/]/i.test(url)) {
      throw new TypeError(`The server's URL must start with http:// or https://, not "${url}"`);
    }
    const { origin, pathname } = new URL(url);
    this.url = origin + pathname.replace(/\/+$/, '');
  }

  json<T>(path: string, call: Call = {}): Promise<T> {
    return retrying(call, () =>
      this.attempt(path, call, async (response) => {
        const body = parseJson(await response.text());
        if (!body || (!response.ok && isProblem(body))) throw this.refusal(response, body);
        return body as T;
      }),
    );
  }

  /** The text of a long or endless answer, piece by piece. */
  async *text(path: string, call: Call = {}): AsyncGenerator<string, void> {
    const response = await retrying(call, () =>
      this.attempt(path, call, async (head) => {
        if (!head.headers.get('content-type')?.includes('html')) return head;
        await head.body?.cancel();
        throw this.refusal(head, undefined);
      }),
    );
    const reader = (response.body as ReadableStream<Uint8Array>).getReader();
    const cancel = (): void => void reader.cancel().catch(() => undefined);
    // A CSV export starts with a byte-order mark that spreadsheets need.
    const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
    call.signal?.addEventListener('abort', cancel);
    try {
      for (;;) {
        call.signal?.throwIfAborted();
        const { done, value } = await this.nextPiece(reader, call.silentForMs);
        call.signal?.throwIfAborted();
        if (done) return;
        yield decoder.decode(value, { stream: true });
      }
    } finally {
      call.signal?.removeEventListener('abort', cancel);
      cancel();
    }
  }

  private nextPiece(
    reader: ReadableStreamDefaultReader<Uint8Array>,
    silentForMs = Infinity,
  ): ReturnType<typeof reader.read> {
    return new Promise((resolve, reject) => {
      const lose = (cause: unknown): void => reject(this.unreachable(cause));
      const timer =
        silentForMs < Infinity
          ? setTimeout(() => lose(new Error(`silent for ${silentForMs} ms`)), silentForMs)
          : undefined;
      void reader
        .read()
        .then(resolve, lose)
        .finally(() => clearTimeout(timer));
    });
  }

  private async attempt<T>(
    path: string,
    call: Call,
    read: (response: Response) => Promise<T>,
  ): Promise<T> {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, fetch: send = fetch } = this.options;
    call.signal?.throwIfAborted();
    const request = this.request(call);
    const ending = new AbortController();
    const end = (): void => ending.abort(new Error(`no answer in ${timeoutMs} ms`));
    const timer = setTimeout(end, timeoutMs + (call.waitsMs ?? 0));
    call.signal?.addEventListener('abort', end);
    try {
      const response = await send(this.url + path + queryString(call.query), {
        ...request,
        signal: ending.signal,
      });
      if (response.ok || response.status === call.alsoAccept) return await read(response);
      throw this.refusal(response, parseJson(await response.text()));
    } catch (error) {
      call.signal?.throwIfAborted();
      throw error instanceof ReplayboardError ? error : this.unreachable(error);
    } finally {
      clearTimeout(timer);
      call.signal?.removeEventListener('abort', end);
    }
  }

  private request({ body, method, as, headers: extra }: Call): RequestInit {
    const { apiKey, adminToken, playerToken } = this.options;
    const headers = new Headers(extra);
    if (apiKey) headers.set('x-api-key', apiKey);
    const token = as && { admin: adminToken, player: playerToken }[as];
    if (token) headers.set('authorization', `Bearer ${token}`);
    if (!body) return { method, headers };
    headers.set('content-type', 'application/json');
    return { method: method ?? 'POST', headers, body: JSON.stringify(body) };
  }

  private refusal({ status, headers }: Response, body: object | undefined): ReplayboardError {
    const retryAfterMs = Number(headers.get('retry-after')) * 1000 || undefined;
    const answer = { status, retryAfterMs, outcomeUnknown: status >= 500 };
    if (body && isProblem(body)) {
      const { code, detail, retryable } = body;
      return new ReplayboardError(code, detail, { ...answer, retryable, problem: body });
    }
    const message = `${this.url} answered ${status}, but not as a Replayboard server would`;
    const retryable = PASSING_STATUSES.includes(status);
    return new ReplayboardError('bad_response', message, { ...answer, retryable });
  }

  private unreachable(cause: unknown): ReplayboardError {
    // Node's fetch says only "fetch failed", and keeps the reason one level down.
    const inner = ((cause as Error).cause ?? cause) as Error & { code?: string };
    const message = `Cannot reach ${this.url}: ${inner.message?.trim() || inner.code}`;
    const outcomeUnknown = !UNSENT_CODES.includes(inner.code ?? '');
    return new ReplayboardError('unreachable', message, { retryable: true, outcomeUnknown, cause });
  }
}

function queryString(query: object = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  const text = new URLSearchParams(
    given.map(([name, value]): [string, string] => [name, String(value)]),
  ).toString();
  return text && `?${text}`;
}

function parseJson(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

function isProblem(body: object): body is Problem {
  return 'code' in body && 'retryable' in body && 'detail' in body;
}
