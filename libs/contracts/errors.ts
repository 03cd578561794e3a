/** Every error that the API gives, with its HTTP status and whether the same request may succeed later. */
export const ERRORS = {
  invalid_request: { status: 400, retryable: false },
  invalid_log: { status: 400, retryable: false },
  invalid_state: { status: 400, retryable: false },
  name_refused: { status: 400, retryable: false },
  unauthorized: { status: 401, retryable: false },
  player_banned: { status: 403, retryable: false },
  forbidden: { status: 403, retryable: false },
  replay_hidden: { status: 403, retryable: false },
  not_found: { status: 404, retryable: false },
  method_not_allowed: { status: 405, retryable: false },
  ticket_used: { status: 409, retryable: false },
  run_disqualified: { status: 409, retryable: false },
  client_outdated: { status: 409, retryable: false },
  name_taken: { status: 409, retryable: false },
  competition_closed: { status: 409, retryable: false },
  no_attempts_left: { status: 409, retryable: false },
  conflict: { status: 409, retryable: false },
  ticket_expired: { status: 410, retryable: false },
  log_restored: { status: 410, retryable: false },
  log_pruned: { status: 410, retryable: false },
  too_large: { status: 413, retryable: false },
  verification_failed: { status: 422, retryable: false },
  run_rejected: { status: 422, retryable: false },
  rate_limited: { status: 429, retryable: true },
  internal_error: { status: 500, retryable: false },
  unavailable: { status: 503, retryable: true },
  verification_pending: { status: 503, retryable: true },
} as const;

export type ErrorCode = keyof typeof ERRORS;

/** An expected "no". Services pass these as values; only the gateway turns one into HTTP. */
export interface Refusal {
  ok: false;
  code: ErrorCode;
  reason: string;
}

export type Answer<T> = { ok: true; value: T } | Refusal;

export function accept<T>(value: T): { ok: true; value: T } {
  return { ok: true, value };
}

export function refuse(code: ErrorCode, reason: string): Refusal {
  return { ok: false, code, reason };
}
