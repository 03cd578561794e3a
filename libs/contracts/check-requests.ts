import type { Check } from './dto/check.dto';

/** Every replica answers these, since each has boards of its own in memory. */
export interface CheckRequests {
  /** Starts a full check, unless one is under way, and gives it. */
  'leaderboard.check': { body: { game?: string }; reply: Check };
  'leaderboard.last-check': { body: null; reply: Check | null };
}
