import type { Problem } from '#contracts';
import { ReplayboardError } from './error';

export interface ClientOptions {
  /** Gives this client its own rate limits. */
  apiKey?: string;
  /** Sent to admin routes only. */
  adminToken?: string;
  /** For each try. Default 30,000. Streams and exports have it only until they begin. */
  timeoutMs?: number;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface CallOptions {
  signal?: AbortSignal;
  /** How long to go on trying after a retryable error. Default 0, or two minutes for a finish. */
  retryForMs?: number;
  /** Told of each failure that will be tried again. */
  onRetry?: (error: ReplayboardError, pauseMs: number) => void;
}

export interface Call extends CallOptions {
  query?: object;
  /** Makes it a POST. */
  body?: object;
  headers?: Record<string, string>;
  /** A status past 299 whose body is an answer and not a problem. */
  alsoAccept?: number;
}

const DEFAULT_TIMEOUT_MS = 30_000;
const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 5000;
/** What a proxy answers while it limits a client or has nothing to pass a request to. */
const PASSING_STATUSES = [408, 429, 502, 503, 504];

/** HTTP for the client: addresses, credentials, time limits, errors and retries. */
export class Transport {
  readonly url: string;

  constructor(
    url: string,
    private readonly options: ClientOptions,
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
        const { done, value } = await reader.read().catch((cause: unknown) => {
          throw this.unreachable(cause);
        });
        call.signal?.throwIfAborted();
        if (done) return;
        yield decoder.decode(value, { stream: true });
      }
    } finally {
      call.signal?.removeEventListener('abort', cancel);
      cancel();
    }
  }

  private async attempt<T>(
    path: string,
    call: Call,
    read: (response: Response) => Promise<T>,
  ): Promise<T> {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, fetch: send = fetch } = this.options;
    call.signal?.throwIfAborted();
    const request = this.request(path, call);
    const ending = new AbortController();
    const end = (): void => ending.abort(new Error(`no answer in ${timeoutMs} ms`));
    const timer = setTimeout(end, timeoutMs);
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

  private request(path: string, { body, headers: extra }: Call): RequestInit {
    const { apiKey, adminToken } = this.options;
    const headers = new Headers(extra);
    if (apiKey) headers.set('x-api-key', apiKey);
    if (adminToken && path.startsWith('/api/admin/')) {
      headers.set('authorization', `Bearer ${adminToken}`);
    }
    if (!body) return { headers };
    headers.set('content-type', 'application/json');
    return { method: 'POST', headers, body: JSON.stringify(body) };
  }

  private refusal({ status, headers }: Response, body: object | undefined): ReplayboardError {
    const retryAfterMs = Number(headers.get('retry-after')) * 1000 || undefined;
    if (body && isProblem(body)) {
      const { code, detail, retryable } = body;
      return new ReplayboardError(code, detail, { status, retryable, retryAfterMs, problem: body });
    }
    const message = `${this.url} answered ${status}, but not as a Replayboard server would`;
    const retryable = PASSING_STATUSES.includes(status);
    return new ReplayboardError('bad_response', message, { status, retryable, retryAfterMs });
  }

  private unreachable(cause: unknown): ReplayboardError {
    // Node's fetch says only "fetch failed", and keeps the reason one level down.
    const inner = ((cause as Error).cause ?? cause) as Error & { code?: string };
    const message = `Cannot reach ${this.url}: ${inner.message?.trim() || inner.code}`;
    return new ReplayboardError('unreachable', message, { retryable: true, cause });
  }
}

async function retrying<T>(call: CallOptions, attempt: () => Promise<T>): Promise<T> {
  const deadline = performance.now() + (call.retryForMs ?? 0);
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      await pauseOrThrow(error, failures, deadline, call);
    }
  }
}

/** Waits before another try, or throws the error if it is final or the time is up. */
export async function pauseOrThrow(
  error: unknown,
  failures: number,
  deadline: number,
  { signal, onRetry }: CallOptions,
): Promise<void> {
  if (!(error instanceof ReplayboardError) || !error.retryable) throw error;
  const backoffMs = Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS);
  // The random part keeps clients that failed together from coming back together.
  const pauseMs = Math.round(
    (error.retryAfterMs ?? backoffMs / 2) + (Math.random() * backoffMs) / 2,
  );
  if (performance.now() + pauseMs > deadline) throw error;
  onRetry?.(error, pauseMs);
  signal?.throwIfAborted();
  await new Promise<void>((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, pauseMs);
    signal?.addEventListener('abort', wake);
  });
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
