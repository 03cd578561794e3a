/** The sizes of `GET /api/admin/stats`. */
export const STATS_LIMITS = {
  usualDays: 30,
  /** Ten years, whose reply fits in one message. */
  days: 3660,
  /** A game may put a number in each of its reasons, so they have no bound of their own. */
  causes: 50,
  scoreBuckets: 20,
  /** Read in one query: at most 1 MB, and a few milliseconds of the event loop. */
  talliesPerRead: 8,
  /** A million runs take under a second. This leaves room for the largest boards. */
  answerMs: 14_000,
} as const;
