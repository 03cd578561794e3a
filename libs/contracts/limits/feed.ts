import { MIB } from './units';

/** The feed of public events, and the snapshots from which a reader of it starts. */
export const FEED_LIMITS = {
  /** Time to mend a reader. One that is away for longer catches up over HTTP. */
  keptDays: 7,
  /** NATS reserves it, so the stream gets the first that fits. 1 GiB holds about 1.5 million runs. */
  streamBytes: [1024 * MIB, 128 * MIB, 4 * MIB],
  /** Each costs NATS memory, and an outside team makes them. */
  consumers: 256,
  /** How often the log is read for news, and so how many runs share one page. */
  followMs: 250,
  /** How often the stream's oldest event is noted, which is where a refill starts. */
  noteOldestMs: 60_000,
  /** How often a NATS without the feed's account is asked again. */
  absentMs: 60_000,
  /**
   * A stream that has gone is made again only after this. NATS calls one gone before it has removed
   * its folder, and would remove a new one's files with it.
   */
  deletionMs: 2000,
  /** A start waits this long for the stream to exist, so that a reader who comes next finds it. */
  startMs: 2000,

  /** Positions that one request to the leaderboard looks through: tens of milliseconds. */
  scannedEvents: 50_000,
  /** How long the gateway goes on through stretches that hold no event of the wanted types. */
  scanMs: 3000,
  /** Under the minute after which proxies commonly give up. */
  longestWaitS: 55,
  /** How often a waiting request looks again. */
  lookMs: 150,

  /** Of a snapshot in one message, unless `LIMITS.messageBytes` is reached first: a few milliseconds. */
  pieceRows: 1000,
  /** In all the snapshots that one replica holds, at 20 bytes each. The least recently read goes first. */
  heldRows: 10_000_000,
  /** A snapshot that has begun waits this long for its client's share, rather than be broken off. */
  pieceWaitMs: 30_000,
  /** A snapshot that is not read for this long is let go. Over the time that a reply may stall. */
  heldMs: 100_000,
} as const;
