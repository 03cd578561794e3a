import { ReplayboardError } from './error';

export interface CallOptions {
  signal?: AbortSignal;
  /** How long to go on trying after a retryable error. Default 0, or two minutes for a finish. */
  retryForMs?: number;
  /** Told of each failure that will be tried again. */
  onRetry?: (error: ReplayboardError, pauseMs: number) => void;
}

const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 5000;

export async function retrying<T>(call: CallOptions, attempt: () => Promise<T>): Promise<T> {
  const deadline = performance.now() + (call.retryForMs ?? 0);
  let outcomeUnknown = false;
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      // A try that was turned away says nothing of an earlier one that got no answer.
      if (error instanceof ReplayboardError && error.retryable) {
        error.outcomeUnknown = outcomeUnknown ||= error.outcomeUnknown;
      }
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
