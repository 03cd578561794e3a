import { GAME_LIMITS } from './delivery';
import { KIB, MIB } from './units';

/** How long a gateway waits. */
export const GATEWAY_WAITS = {
  /** The API promises an answer within 6 s. The rest is room for a busy event loop. */
  answerMs: 5500,
  /** For the last batch, before the next goes: a frozen replica then holds up only its own. */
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
  /** Some tens of milliseconds' worth, so that a flood of connections cannot starve the requests. */
  acceptsInARow: 256,

  /** The period of every rate budget. */
  budgetWindowS: 60,
  /** Past this, the caller who has been quiet for longest is forgotten. */
  countedCallers: 100_000,
  /** An API key without budgets of its own gets this many times a client's. */
  keyBudgetFactor: 10,
  /** Wrong admin tokens, or wrong API keys, from one client in a window: too few to guess one. */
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
  /** A finish up to this size, as nearly all are, costs the event loop a few milliseconds at most. */
  inlineBytes: 64 * KIB,
  /** Threads for larger ones. With two, one slow body leaves a way round it. */
  parserThreads: 2,
  /** Such bodies are rare, so a thread gives its memory back after this. */
  parserIdleMs: 5000,
} as const;

/** The memory that bodies share as they arrive. */
export const UPLOAD_LIMITS = {
  /** Of all bodies together, from their first byte until they have been parsed. */
  heldBytes: 256 * MIB,
  /** A body may grow to this without taking a turn. */
  freeBytes: MIB,
  /** One more than the threads that parse them, so that the next is ready. */
  turns: 3,
  /** An upload that is still going after this gives its turn to the next, and goes on without. */
  turnMs: 250,
};

/** Live boards. */
export const STREAM_LIMITS = {
  /** Between looks at a watched board: five events a second seem instant. */
  checkMs: 200,
  /** A larger audience is updated less often, so that a busy board costs a bounded share of a core. */
  eventsPerSecond: 5000,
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
  /** Between fetches of the keys, however many tokens name an unknown one. */
  keyFetchGapMs: 250,
  /** How long a key that the studio has withdrawn may still be trusted. */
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
