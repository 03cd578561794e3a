import { KIB, MIB } from './units';

/** Writing the log, following it, and the work that it says is owed. */
export const LOG_LIMITS = {
  /** A subscription hands on this many at once: a few milliseconds of the event loop. */
  pageEvents: 1000,
  /** How far ahead of its position a subscription keeps broadcasts. */
  heldEvents: 10_000,
  /** How often an idle subscription looks for a last broadcast that was lost. */
  pollMs: 250,
  /** The pause before it reads again for an event that it knows of and did not find. */
  rereadMs: 5,
  /** A follower that is silent for this long loses its page to another replica. */
  leaseMs: 3000,

  /** Events of unused tickets, players and rounds that a replica remembers. Others cost a read. */
  recentEvents: 100_000,
  /** A longer stream is read each time. */
  recentStreamEvents: 16,

  /** A command that loses so many races in a row is refused, and may be sent again. */
  decisionTries: 25,
  /** So is one that is still losing after this long, as one that reads many streams can be. */
  decisionMs: 2000,
  /** Of the input logs in one append, all of which are deflated without a pause. */
  appendBytes: MIB,
  /** An input log of up to this size is stored as it is. */
  storedLogBytes: KIB,
  /** Events in one broadcast. A name's key, a reason and a stack are up to a few KB each. */
  broadcastEvents: 64,
  /** What the longest log leaves of a message for the rest of a run's events. */
  detailBytes: 300 * KIB,

  /** `pg` has no time-outs of its own, and a frozen server would hold every request for ever. */
  statementMs: 5000,
  connectMs: 2000,
  /** For a statement over a whole projection. */
  snapshotStatementMs: 300_000,
  /** Under the time that the gateway gives a ping, so that a hung Postgres is named as the cause. */
  pingMs: 600,
  poolConnections: 8,
  /** Beside those, for searches, exports and all else that admins ask. */
  queryConnections: 4,

  /** How often the journal is given the acts that this replica did not answer. */
  journalMs: 5000,

  /** How often the work owed is stored and the job queue looked at. */
  reconcileMs: 500,
  /** How often the queues that no run is waiting in are looked at. */
  idleQueueMs: 5000,
  reofferedRuns: 2000,
  /** A run is noted as offered a moment before its job reaches the queue. */
  inTransitMs: 1000,
  /** Keeps the logs in memory at once under 65 MB. */
  logsPerRead: 100,

  /** A live submission never finds more than two slices of a re-verification ahead of it. */
  sliceRuns: 32,
  /** A slice is taken from this many events. What is left of them is read again for the next. */
  sliceEvents: 400,
  /** A re-verification goes on without a slice whose verdicts have not come by then. */
  sliceMs: 2000,
  slicePauseMs: 10,
  shownReverifications: 5,
  shownFailures: 20,

  /** How often rounds are looked at, and so how late one may close or become final. */
  roundTickMs: 500,
  /** After a long outage, rounds that never opened are made up for only this far back. */
  missedRounds: 31,
  /** Rounds whose standings one request checks. */
  roundsPerCheck: 100,
  /** Competitions that are not cancelled; their list must fit in a message. */
  listedCompetitions: 200,
  dailyAttempts: 3,

  /** The search for copies lets runs gather for this long, and so shares its reads among them. */
  copyPauseMs: 250,
  /** Of a log's start. Two of them fill deflate's window. */
  comparedChars: 16 * KIB,
  /** The leaders' logs that are kept for comparison: at most 32 MB. */
  keptLeaders: 2000,

  /** No table lists unused tickets, so one search looks through this many reads of this many. */
  ticketReads: 10,
  ticketsPerRead: 500,
} as const;

/** Deleting old input logs. */
export const PRUNE_LIMITS = {
  usualKeepTop: 1000,
  /** A hundred years. */
  days: 36_500,
  /** Positions of the log in one commit: about two thousand runs. */
  stretch: 6000,
  /** A request begins no further stretch after this. */
  requestMs: 500,
  /** `LOG_RETENTION_DAYS` rests this long between two rounds, or else… */
  restMs: 2000,
  /** …this long for each event of the log, so that it works for a small part of the time. */
  restMsPerEvent: 0.5,
} as const;
