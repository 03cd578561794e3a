import { KIB, MIB } from './units';

/** What a game may declare, and what its engine may give. */
export const GAME_LIMITS = {
  /** A slug is part of URLs, NATS subjects and consumer names. */
  slugLength: 40,
  /** Of those that a game ships with. Any number more can be published. */
  modes: 10_000,
  modeLength: 100,
  /** A published mode's data, as JSON without white space. It travels in a NATS message of its own. */
  modeDataBytes: 256 * KIB,
  /** How much of such data a gateway or a verifier keeps. */
  keptModeDataBytes: 32 * MIB,
  /** What a studio's server vouches for. It is stored with each ticket. */
  paramsBytes: 16 * KIB,
  /** A version is stored as a Postgres integer. */
  rulesVersion: 2 ** 31 - 1,
  /** For a manifest that names none: a day, so that a paused game can still be finished. */
  defaultTicketTtlMs: 24 * 60 * 60 * 1000,

  /** The least and the most of `replayTimeLimitMs`. */
  timeLimitsMs: [100, 600_000],

  /** For a manifest that names no `maxLogBytes`. */
  defaultLogBytes: 256 * KIB,
  /** Counted as JSON. A log travels in one NATS message, which holds 1 MiB. */
  logBytes: 900 * KIB,
  /** The same with the times of its receipts. */
  sightedLogBytes: 960 * KIB,

  /** Of `row`, and of `result`. An outcome stays in the log for ever, and a row is on every page. */
  outcomeFields: 32,
  fieldNameLength: 40,
  flags: 16,
  flagLength: 64,
  /** Of an engine's error or its reason for a rejection. */
  reasonLength: 300,
  stackLength: 4000,
} as const;

/** The worker threads and programs in which runs are replayed. */
export const ENGINE_LIMITS = {
  /** A game that leaks ends its own worker, not the verifier. */
  workerHeapMb: 256,
  /** Of a program's files, kept in memory so that it can start again as it was. */
  keptProgramBytes: 32 * MIB,
  /** A larger folder is a whole project's, and its deeper files are not looked at. */
  keptProgramFiles: 10_000,
  /** A run that has taken this long is passed by those behind it, in a further engine… */
  holdUpMs: 300,
  /** …of which there are no more than one core could keep within `wallClockLimits`. */
  enginesPerRuleset: 3,
  /** A run's time limit is of CPU time. By the wall clock it gets this many. */
  wallClockLimits: 3,
  /** A built-in game replays a log of up to this length sooner than a thread could be asked to. */
  inlineLog: 4 * KIB,
  /** The step in which an engine's time is counted. */
  tickMs: 100,
  /** A program that has not answered yet may still be loading, so it gets this many time limits. */
  firstRunTimeLimits: 2,
  /** An engine may be killed from outside, so only a run that ends it this often is blamed. */
  crashesPerRun: 3,
  /** More output than this without an answer is a flood. */
  outputBytesPerRun: MIB,
  /** Keeps a talkative program from filling the verifier's log. */
  loggedLinesPerRun: 20,
} as const;

/** Requests between services, and the two ways in which a job reaches a verifier. */
export const DELIVERY_LIMITS = {
  /** For all tries of a request together. Every HTTP request ends within 6 s. */
  requestMs: 4000,
  /** For one try. The next probably goes to another replica. */
  attemptMs: 1500,
  /** Before each further try. They cover a replica that leaves, not an outage. */
  retryPausesMs: [10, 50, 150],
  /** For a round trip to NATS, which would never end if the server were gone. */
  roundTripMs: 1000,
  /** For a dial, or a call to JetStream's API. */
  natsCallMs: 2000,
  /** Between two dials, or two pulls from a queue that is missing. */
  redialPauseMs: 200,
  /** With these, a frozen server is noticed within 8 s. The client's defaults take minutes. */
  pingIntervalMs: 2000,
  unansweredPings: 3,
  /** An outage fails every request alike, so it is logged only this often. */
  outageLogIntervalMs: 5000,

  batchItems: 500,
  /** By then an item's caller has given up, and a queue that kept it would grow without bound. */
  batchWaitMs: 6000,
  /** How long a batch waits for the one before it, which a frozen replica may have taken. */
  batchPatienceMs: 25,
  /** Enough to share a hop's cost. In the queue each job is a message, so that its length counts runs. */
  jobsPerMessage: 64,
  /** JSON can make a log six times as long, and the message must still fit in 1 MiB. */
  jobMessageBytes: 128 * KIB,
  /** What a job takes beside its log. */
  jobOverheadBytes: 500,
  /** The same for a finish with its verdict, whose fields or stack may be long. */
  verdictBytes: 8 * KIB,

  /** A verifier takes only the runs that it expects to be done with within this. */
  expectedMs: 100,
  /** A replay that takes longer than this goes on while its run is stored. */
  slowReplayMs: 200,
  /** The verifier then says so this often, and the run is given to no other. */
  replayingMs: 300,
  /** A gateway that has heard of none of a game's finishes for this long sends them to run-ticket… */
  silenceMs: 250,
  /** …and so it does with one of which it alone has not heard for this long. */
  lostMs: 1000,
  /** If run-ticket had not heard of them either, that game's finishes go straight there for this long. */
  bypassMs: 2000,
  /** How far the age of a ticket, as a gateway gave it to the replay, may be from run-ticket's. */
  ticketAgeSlackMs: 2000,

  /** A message that a verifier has neither acknowledged nor said it is working on goes out again. */
  ackWaitMs: 6000,
  /** Even of the longest logs, so many fit in what NATS buffers for a connection. */
  jobsPerPull: 32,
  /** Those that are being replayed, and those whose verdicts are on their way. */
  jobsInHand: 128,
  /** Of those that go round a broken queue: at most 8 MB. The reconciler offers the rest again. */
  handedOverInHand: 64,
  /** The least that the client allows. A stopping verifier waits for its last pull to end. */
  pullMs: 1000,
  redeliveryPauseMs: 1000,
  /** After this many, the reconciler's slower offers take over, so the two cannot pile up copies. */
  deliveries: 5,
  /** A queue that takes no jobs, or hands none to waiting verifiers, for this long is made anew. */
  stalledQueueMs: 5000,
  /** Both leave room for thousands of verifiers. */
  unacknowledgedMessages: 10_000,
  waitingPulls: 4096,
} as const;
