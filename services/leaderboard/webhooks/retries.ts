import { WEBHOOK_LIMITS } from '#contracts';

/** Seconds until the next attempt, after so many earlier failures. Undefined once it is given up. */
export function retryPauseS(earlierFailures: number, askedS = 0): number | undefined {
  const pauseS = WEBHOOK_LIMITS.retryPausesS.at(earlierFailures);
  if (pauseS === undefined) return undefined;
  return Math.max(askedS, pauseS * (1 + Math.random() * WEBHOOK_LIMITS.retryJitter));
}

/** The seconds that a `Retry-After` header asks for, as a number or as an HTTP date. */
export function retryAfterS(header: string | undefined, nowMs: number): number | undefined {
  const text = header?.trim() ?? '';
  // Of HTTP's three forms of date, one names no zone and means GMT. All start with the day's name.
  const dateMs = /^[a-z]{3}/i.test(text) ? Date.parse(text.replace(/\d{4}$/, '$& GMT')) : NaN;
  const seconds = /^\d+(\.\d+)?$/.test(text) ? Number(text) : (dateMs - nowMs) / 1000;
  return seconds > 0 ? Math.min(seconds, WEBHOOK_LIMITS.longestRetryAfterS) : undefined;
}
