import type { ErrorCode, Problem } from '#contracts';

/**
 * The server's own codes, and two of the client's: `unreachable` when no whole answer came, and
 * `bad_response` when the answer was not Replayboard's, such as a proxy's error page.
 */
export type ClientErrorCode = ErrorCode | 'unreachable' | 'bad_response';

interface Details {
  retryable: boolean;
  outcomeUnknown?: boolean;
  status?: number;
  retryAfterMs?: number;
  problem?: Problem;
  cause?: unknown;
}

/** What every failed call throws, unless its own `signal` ended it. */
export class ReplayboardError extends Error {
  override readonly name = 'ReplayboardError';
  /** Whether the same request may succeed later. */
  readonly retryable: boolean;
  /** Whether the request may have had its effect all the same, or may still have it. */
  outcomeUnknown: boolean;
  /** The HTTP status, if there was an answer. */
  readonly status: number | undefined;
  readonly retryAfterMs: number | undefined;
  readonly problem: Problem | undefined;

  constructor(
    readonly code: ClientErrorCode,
    message: string,
    details: Details,
  ) {
    super(message, 'cause' in details ? { cause: details.cause } : undefined);
    this.retryable = details.retryable;
    this.outcomeUnknown = details.outcomeUnknown ?? false;
    this.status = details.status;
    this.retryAfterMs = details.retryAfterMs;
    this.problem = details.problem;
  }
}
