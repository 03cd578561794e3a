import type { Bus } from '#messaging';
import type { ReadLog } from './feed';

/** The log is run-ticket's, so the leaderboard reads it only by asking. */
export function logReader(bus: Bus): ReadLog {
  return (after, limit) =>
    bus.request('run-ticket.events', { after, limit, logs: false }, { attemptMs: 750 });
}
