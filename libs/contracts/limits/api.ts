import { KIB, MIB } from './units';

/** What the API promises to take and to give. docs/api.md states each of these. */
export const LIMITS = {
  /** Room for three hours of Tidehook as a JSON list, about 10 MB. */
  finishBodyBytes: 16 * MIB,
  /** Room for a step's whole state, or for a bulk act's run ids. */
  otherBodyBytes: 256 * KIB,
  /** What fits a board's row on a phone. */
  nameGraphemes: 18,
  /** One grapheme can hold any number of marks. */
  nameBytes: 200,
  /** A moderator's reason, in characters: a short paragraph. */
  reasonLength: 500,
  /** A moderator's name, in characters. */
  actorLength: 100,

  /** A competition's name, in characters. */
  titleLength: 100,
  /** Modes that a competition takes in rotation: one for each day of a month. */
  competitionModes: 31,
  /** For each player and round. More than this is no limit worth counting. */
  attempts: 10_000,
  /** A year, which is longer than any round is likely to be. */
  attemptTtlMs: 366 * 24 * 60 * 60 * 1000,
  /** Far more than a daily competition will see, and a number that Postgres takes. */
  round: 100_000,

  /** Rows on a board by default, and in a finish reply or a stream event. */
  topRows: 25,
  /** The most rows or runs on a page, which keeps a reply well inside one message. */
  pageRows: 100,
  /** The player, with five neighbours on each side. */
  aroundRows: 11,
  /** The review queue looks at so many of an account's newest tickets: a few milliseconds. */
  countedTickets: 1000,
  podiumRows: 3,
  /** Podiums on a page by default, and at most: a row can take 2 KB, and a page must fit a message. */
  usualPodiumPage: 10,
  podiumPage: 50,
  /** Runs on a player's page. */
  recentRuns: 20,
  /** Runs, bans or acts on a page by default. */
  listItems: 50,
  /** Events on a page by default, and at most. */
  usualEventPage: 100,
  eventPage: 1000,
  /** Ids in `players=`. They take 8 KB of the 16 KB that Node allows a URL and its headers. */
  friends: 200,
  /** Subjects in one request for their ids, which must fit one message. */
  resolvedSubjects: 500,
  /** Runs or players in one bulk act, which is one transaction. */
  bulkItems: 2000,

  /** How long a finish waits for its verdict before answering `verification_pending`. */
  verdictWaitMs: 5000,

  /**
   * Where batches and pages are cut. NATS takes 1 MiB a message; the rest is room for framing. The
   * longest log, 648 KB, is larger than this and so travels alone.
   */
  messageBytes: 512 * KIB,
} as const;

/** The name filter. */
export const NAME_LIMITS = {
  /** On the admins' two lists together. They must fit one message, and each name is searched for all. */
  words: 2000,
  wordLength: 64,
  /** Judging a name takes far longer than printing its row. */
  keptVerdicts: 100_000,
  /** One request for the hidden names looks at so many runs, newest first. */
  searchedRuns: 10_000,
  /** And it gives at most so many, which fit a message. */
  hiddenNames: 200,
} as const;
