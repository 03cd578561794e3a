/** How the boards are compared with the log. */
export const CHECK_LIMITS = {
  /** The pause between one replica's samples. Each looks up a few hundred runs by index. */
  samplePauseMs: 10_000,
  /** The stretch of the log that a sample takes its runs from: about 100 of them. */
  sampledEvents: 300,
  /** A sample that takes longer than this has met an outage. */
  sampleMs: 5000,
  /** A full check's one sort must end within this, which is many times that of ten million runs. */
  sortMs: 6 * 60 * 60 * 1000,
  /** Sorted rows, or new events, in one reply: a few milliseconds of the event loop. */
  rowsPerRead: 1000,
  /** A summed board is also compared in this many countries, and as many teams: those of the latest runs. */
  summedFilters: 3,
  /** Enough to see a pattern, and few enough for one message. The rest are only counted. */
  listedDifferences: 100,
  /** How long the gateway listens for the leaderboard's replicas, which answer from memory. */
  rollCallMs: 300,
} as const;
