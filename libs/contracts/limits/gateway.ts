import { GAME_LIMITS } from './delivery';
import { KIB, MIB } from './units';

/** Costs are by the MiB. */
export { MIB };

/** How long a gateway waits. */
export const GATEWAY_WAITS = {
  /** The API promises an answer within 6 s. The rest is room for a busy event loop. */
  answerMs: 5200,
  /** Deadlines are rounded up to this. */
  deadlineStepMs: 10,
  /** Once a turn of the event loop has taken this long, further requests wait in line. */
  longTurnMs: 100,
  /** They also wait while a burst of connections is accepted, but no longer than this and one turn. */
  acceptingMs: 750,
  /** The line is then served for this long, before more connections are accepted. */
  servingMs: 250,
  /** A request that has stood in line for this long is refused, which costs far less than its work. */
  lineMs: 1500,
  /** A request's wait comes off the deadlines made within this of it… */
  heldCountsMs: 2000,
  /** …but never more than this, so that a process that was frozen can still answer when it wakes. */
  mostHeldMs: 4000,
  /** How long a batch waits for the one before it, so that a frozen replica delays only its own batch. */
  batchPatienceMs: 25,
  /** The same for standings. That request is a long poll, so the next must not wait for it. */
  standingsPatienceMs: 2,
  /** Between tries for a stored run's verdict while the leaderboard is out of reach. */
  verdictRetryMs: 100,
  /** For the boards to show a moderator's act, before the answer is that they lag. */
  effectMs: 3000,
  /** Between looks for that effect. */
  effectPollMs: 40,
  /** For a service to answer a ping, which it does even while Postgres hangs. */
  pingMs: 1000,
  /** Callers of /api/ready who come within this of each other share one round of pings. */
  readinessShareMs: 100,
  /** For a section of the overview, which the dashboard asks for every few seconds. */
  overviewMs: 2000,
  /** Nobody knows how many verifiers there are, so every overview waits this long for them. */
  rollCallMs: 250,
  /** Enough for the largest body over a link of half a megabit. */
  uploadMs: 300_000,
  /** At a stop, a busy client uses its connection again within this, and is told to close it. */
  idleGraceMs: 500,
  /** At a stop. Every request ends within 6 s, so only exports and slow uploads are cut off. */
  lastCallMs: 10_000,
} as const;

/** What one gateway holds. */
export const GATEWAY_LIMITS = {
  /** With Node's 511, some of the clients that reconnect together after a restart wait seconds. */
  listenBacklog: 4096,
  /** As a rule some tens of milliseconds' worth, so that a flood of connections cannot starve the requests. */
  acceptsInARow: 256,
  /** Requests that leave the line in one turn of the event loop: a few milliseconds' worth. */
  startsPerTurn: 32,

  /** The period of every rate budget. */
  budgetWindowS: 60,
  /** Past this, the caller who has been quiet for longest is forgotten. */
  countedCallers: 100_000,
  /** An API key without budgets of its own gets this many times a client's. */
  keyBudgetFactor: 10,
  /** Wrong admin tokens, or wrong API keys, from one client in a window, after which it gets 429. */
  wrongGuesses: 60,

  /** Tickets that were opened here and are not yet used. Any other costs one more hop. */
  rememberedTickets: 100_000,
  /** Board queries that have been checked, since checking costs as much as a cached read. */
  rememberedQueries: 500,
  /** Games and modes whose finishes are batched at one time. One more only starts a new batch. */
  batchedCourses: 500,
  /** Some thousands of pages of boards. */
  boardCacheBytes: 16 * MIB,

  /** A page of the log stops here: a thousand of the longest logs would be 900 MB. */
  eventPageBytes: 8 * MIB,
  /** A problem's `detail` may repeat a game's words, which nothing else bounds. */
  detailLength: 1000,
  /** Of a caller's text that an error repeats. */
  quotedLength: 60,
  /** The overview's rates are means over this long: steady, yet quick to show a change. */
  rateSeconds: 10,
  /** Modes that a guide or the API's introduction names. /api/games has them all. */
  namedModes: 100,
} as const;

/** Request bodies. */
export const BODY_LIMITS = {
  /** No request needs more than a few levels, and code that walks a value may recurse. */
  depth: 64,
  /**
   * The longest action list has just under a million. Only a finish body has room for more, and
   * 16 MiB of `{},` would take JSON.parse seconds and half a gigabyte.
   */
  values: 1_250_000,
  /** A finish's inputs that may be empty and unset. The game is asked about each choice of them. */
  emptyInputs: 4,
  /** A finish up to this size, as nearly all are, costs the event loop a few milliseconds at most. */
  inlineBytes: 64 * KIB,
  /** Threads for larger ones. With two, one slow body leaves a way round it. */
  parserThreads: 2,
  /** Such bodies are rare, so a thread gives its memory back after this. */
  parserIdleMs: 5000,
} as const;

/** One client's share of a gateway. The sizes that an operator may change are settings. */
export const SHARE_LIMITS = {
  /** A body or a reply over this is expensive. A finish of 300 actions is a tenth of it. */
  largeBytes: 32 * KIB,
  /** A client's burst is what its share pays off in this time: by default 1 s of work, or ten of the longest logs. */
  advanceMs: 4000,
  /** The longest wait in line, which leaves half of a request's time for the work itself. */
  patienceMs: 3000,
  /** The most that a timed job is charged. If it takes longer, the cause is a slow server. */
  timedWorkMs: 1000,
  /** What an export holds while it is open: a page being read, and one being sent. */
  exportBytes: 2 * MIB,
  /** A large reply of which nothing has been read for this long is cut off. */
  stalledReplyMs: 60_000,
  /** The rest of a refused body is read at this rate: the largest frees its connection in a second. */
  droppedBytesPerSecond: 16 * MIB,
  /** The period of the limit on new accounts. A school signs up within one lesson. */
  accountWindowS: 3600,

  /** For finding who holds a new token. After that, the request spends its address's budget. */
  tokenLookupMs: 250,
  /** How long a token that has been replaced may still spend its player's budget. */
  tokenMemoryMs: 60_000,
  /** Tokens so remembered, counted by their length. */
  tokenMemoryBytes: 8 * MIB,
  /** What each takes beside its text. */
  tokenOverheadBytes: 200,
} as const;

/** What expensive work is charged: milliseconds of CPU in all services, on a 2 GHz core. */
export const COSTS = {
  /** For a body's first MiB, which may be a log that is parsed, stored and replayed. */
  logMsPerMib: 170,
  /** For the rest, which is only parsed. */
  listMsPerMib: 45,
  /** For taking in, or inflating, a body whose length was not known. */
  arrivalMsPerMib: 8,
  /** An estimate for a piece of a snapshot, which is then charged the time that it took. */
  snapshotPieceMs: 5,
  /** For setting up to inflate a body. */
  inflateMs: 0.3,
  /** For writing a large reply to its socket. */
  replyMsPerMib: 10,
  /** For one that is a file, which is read and written in many small pieces. */
  fileMsPerMib: 50,
  /** For each competition in their list, which is folded from its events. */
  competitionMs: 0.3,
  /** For each mode among a player's bests. */
  modeMs: 0.01,
  /** What a step is thought to cost until it has been timed. */
  stepMs: 0.1,
  /** And for each KiB of its body. With a token it has a fifth of one. */
  stepMsPerKib: 0.05,
  /** A step is charged this many times its own time: receiving and answering it take the rest. */
  stepFactor: 2.5,
  /** Estimates for reading a replay's log, a page of an export and a search, until they have been timed. */
  replayMs: 10,
  exportPageMs: 50,
  searchMs: 5,
} as const;

/** What a write is charged against its client's budget of stored bytes. */
export const STORED_BYTES = {
  /** The budget fills this many times a day: by default about 2 GB. */
  refillsPerDay: 20,
  /** These have the rows and indexes of the log and of the boards in them. */
  ticket: KIB,
  /** Beside its log. */
  run: 3 * KIB,
  /** A new one, or a change to one. */
  account: 2 * KIB,
} as const;

/** The expensive jobs of each kind that a gateway runs at once. A refusal names the kind. */
export const QUEUE_SLOTS = {
  searches: 2,
  /** Two being parsed, and two further on. */
  'large bodies': 4,
  replays: 4,
  'lists of competitions': 4,
  'pieces of snapshots': 4,
  /** Pages of players' exports. */
  exports: 2,
} as const;

/** Bodies as they arrive. */
export const UPLOAD_LIMITS = {
  /** Of all bodies together, from their first byte until they have been parsed. */
  heldBytes: 256 * MIB,
  /** An upload that is still arriving after this gives its slot to the next, and asks again later. */
  arrivalSlotMs: 250,
  /** One that is still unanswered after this, as when no verifier is up, goes on without a slot. */
  workSlotMs: 2000,
  /** The sockets between may hold this much. A larger body cannot have been sent until it is read. */
  socketBytes: 4 * MIB,
  /** Such a body may wait this long for a slot: half of the time that a client commonly allows. */
  patienceMs: 15_000,
} as const;

/** Replays and players' exports, which read much out of Postgres. */
export const DOWNLOAD_LIMITS = {
  /** Forty of the longest replays, or thousands of ordinary ones. */
  replayCacheBytes: 32 * MIB,
  /** An erased run's replay is never served again, and has left memory after this. */
  replayCacheMs: 60_000,
  /** An export under way has no deadline, so its next page may wait for this long. */
  pagePatienceMs: 30_000,
} as const;

/** Live boards. */
export const STREAM_LIMITS = {
  /** Between looks at a watched board: five events a second seem instant. */
  checkMs: 200,
  /** A larger audience is updated less often, so that a busy board costs a bounded share of a core. */
  eventsPerSecond: 5000,
  /** Different boards that are looked at for one client each time. It gets any more in rotation. */
  looksPerClient: 10,
  /** A board that has not been looked at for this long is still visited, for its heartbeats. */
  visitMs: 5000,
  /** Between two turns of the event loop, so that a large audience holds up no request. */
  writesPerTurn: 200,
  /** Well inside the minute after which proxies commonly drop a quiet connection. */
  heartbeatMs: 15_000,
  /** A reader that has taken nothing for this long is cut off. */
  stalledMs: 60_000,
} as const;

/** A studio's JWTs. */
export const JWT_LIMITS = {
  /** For the key server, leaving half of a request's time for the rest. */
  keyFetchMs: 2500,
  /** Between fetches of the keys. It doubles with each that brings nothing new, up to the longest. */
  keyFetchGapMs: 250,
  longestKeyFetchGapMs: 30_000,
  /** A token whose key is unknown waits for the next fetch, if that is due within this. */
  keyPatienceMs: 1000,
  /** How far the studio's clock may be from ours. */
  skewS: 60,
  /** How long a key that the studio has withdrawn may still be trusted, while its server answers. */
  keyMaxAgeMs: 300_000,
  /** A checked token is not checked again for this long: a signature costs as much as a ticket. */
  rememberMs: 60_000,
  /** Tokens so remembered, counted by their length. */
  rememberedBytes: 8 * MIB,
} as const;

/** The most bytes that one item takes in a message, for cutting batches. */
export const MESSAGE_BYTES = {
  /** Of Surge or Tidehook. */
  row: 760,
  /** What another game may add to a row or a result: each field's name and a safe integer. */
  ownFields: GAME_LIMITS.outcomeFields * (GAME_LIMITS.fieldNameLength + 22),
  /** In a list of friends. */
  playerId: 68,
  /** Beside its log: the name, its key, which folding can make far longer, and the ids. */
  submission: 2000,
  /** Beside its row. */
  standing: 700,
  /** A ticket with the longest mode, or a credential and its account. */
  ticket: 1000,
  signIn: 2000,
  /** What a cached board costs beside its body and key: the tag, and the objects that hold them. */
  cacheEntry: 1000,
} as const;

/** What one account may cost run-ticket. */
export const ACCOUNT_LIMITS = {
  /** Changes of name, country and token that a new account may make: far more than anyone needs. */
  freeChanges: 50,
  /** It gains one more in each such time. */
  changeMs: 24 * 60 * 60 * 1000,
  /** In a page of its export: a few milliseconds of the event loop. */
  exportPageEvents: 300,
  /** Those that exports under way have yet to send, for all accounts together: 32 MB. */
  exportPositions: 4_000_000,
  exportMemoryMs: 60_000,
  /** A studio's players whose newest token's time a replica remembers. */
  rememberedTokens: 100_000,
  /** At a start, stored names are looked over this many at a time… */
  namesPerPage: 200,
  /** …and for at most this long the replica is not ready because of it. */
  namesHoldMs: 10_000,
} as const;

/** An erasure holds the append lock while it works. */
export const ERASURE_LIMITS = {
  /** A player with up to this many runs is erased in one commit, of about a tenth of a second. */
  wholeRuns: 1000,
  /** Any more are erased first, this many to a commit. */
  partRuns: 200,
  /** The leaderboard works as long again on each part, to drop its entries and re-index the rest. */
  partWeight: 2,
  /** How often a replica looks for such an erasure, and how long before another takes it over. */
  pollMs: 1000,
  leaseMs: 10_000,
} as const;

/** Admins' jobs, which go on while people play. */
export const JOB_LIMITS = {
  /** After each piece, a job rests for this many times as long as the piece took. */
  restFactor: 3,
  /** A piece that took longer than this allows for was waiting, not working. */
  longestRestMs: 1000,
  /** A job rests only if a ticket was opened within this. Otherwise nobody is playing. */
  playedWithinMs: 10_000,
  /** A command that needs more streams than this reads them in pieces. */
  pieceStreams: 50,
  /** Such a read rests no more after this long, since the admin is waiting for an answer. */
  restfulReadMs: 900,
  /** A bulk act that has waited this long for the one before it is refused, and may be sent again. */
  bulkWaitMs: 2000,
} as const;
