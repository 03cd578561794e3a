/** What may be asked of summed boards and teams. docs/boards.md states each of these. */
export const SUM_LIMITS = {
  /** Every replica holds each of them, and a finish is offered to those of its mode. */
  boards: 50,
  /** Of one board. Its definition is one event, and must fit a message. */
  modes: 1000,
  /** Places that earn points. A new leader in a mode moves every one of them. */
  places: 1000,
  /** A team's best are added up again whenever one of its members' sums changes. */
  teamBest: 1000,
  /** In characters: room for a name or an id. */
  teamLength: 100,
} as const;

/** What one leaderboard replica holds and waits for. */
export const BOARD_LIMITS = {
  /** How long a read waits for the boards to reach the log's head: under its asker's time-out. */
  catchUpMs: 1200,
  /** How long a request for a verdict or a position is held, likewise. */
  holdMs: 1000,
  /** How long runs that have their verdict wait for the rest of their batch. */
  stragglerMs: 25,
  /** How long reads wait for a check of the head that hangs, before they send another. */
  headPatienceMs: 100,

  /** Changes that nobody waits for share one commit this often. */
  commitMs: 100,
  /** Memory waits for the tables when it is this far ahead, which also bounds one commit. */
  trailingEvents: 8000,
  /** Keeps a commit short when all podiums are new, as after an upgrade. */
  podiumsPerCommit: 2000,
  /** In a rolling restart, the old replica has stopped by this long after the new one is ready. */
  handoverMs: 60_000,
  /** How often a replica looks for a rebuild to work on or to load, and for a restored database. */
  watchMs: 250,
  /** After this, boards that were loaded anew are served even if they have not caught up. */
  reloadMs: 30_000,
  /** A start reads this many in one query: about 2 MB of snapshots, or 10 ms of accounts. */
  snapshotsPerLoad: 16,
  accountsPerLoad: 5000,
  /** A snapshot is made once its entries have been left alone for this long. */
  snapshotRestMs: 1000,
  /** A rebuild's step: about 10 ms of the event loop. */
  rebuildEvents: 1500,
  /** Of a retired generation, in one statement. */
  rowsPerClear: 15_000,

  /** Rows that a long job looks at in one slice: a few milliseconds. */
  sliceRows: 8000,
  /** Names that a search compares in one slice, likewise. */
  searchedRows: 2000,
  /** Runs that are put on their boards or taken off in one slice, likewise. */
  movedRuns: 500,
  /** Up to this many runs, a filtered board is made for each read, and so takes no memory. */
  unkeptRuns: 64,
  /** Rows of a round that are hashed in one slice: a few milliseconds. */
  digestRows: 4000,
  /** Ladders whose tops are looked at for the review queue in one slice, likewise. */
  reviewedLadders: 100,
  /** For each ladder: the live board, the current periods open and live, every country, some teams and history. */
  keptBoards: { live: 1, day: 2, week: 2, month: 2, country: 500, team: 100, past: 24 },
  /** The runs on one ladder's kept past boards together: at most about 45 MB. */
  keptPastRuns: 2_000_000,
  /** Past boards and teams' are built one at a time, as are filtered sums. A read that finds this many waiting is refused. */
  waitingBoards: 64,
  /** For each summed board: its filtered boards, and their rows as a multiple of its own… */
  keptSums: 100,
  keptSumShare: 8,
  /** …though this many rows, about 4 MB, are always allowed. */
  keptSumRows: 100_000,
  /** Sums are brought up to date by the next read, or once this many players' are out of date. */
  staleSums: 20_000,
  /** Printed pages, and again printed tops, of about 5 KB each. */
  keptPages: 500,
  /** Enough for every finish in flight to find its verdict in memory. */
  recentVerdicts: 5000,

  /** How far down a board the runs lie that are worth copying… */
  leaderRows: 100,
  /** …and those that are worth a moderator's time. */
  reviewedRows: 25,
  /** The rows of a round that its final event spells out. The digest covers the rest. */
  declaredRows: 10,

  /** A row can take 2 KB, and a reply must fit one message. */
  bestsPerReply: 200,
  /** The width of the dashboard's chart. */
  activitySeconds: 120,
} as const;
