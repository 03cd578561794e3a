import { KIB, MIB } from './units';

/** What a game may declare, and what its engine may give. */
export const GAME_LIMITS = {
  /** A slug is part of URLs, NATS subjects and consumer names. */
  slugLength: 40,
  /** Enough for a mode to each level of a large game. */
  modes: 10_000,
  modeLength: 100,
  /** A version is stored as a Postgres integer. */
  rulesVersion: 2 ** 31 - 1,
  /** For a manifest that names none: a day, so that a paused game can still be finished. */
  defaultTicketTtlMs: 24 * 60 * 60 * 1000,

  /** For a manifest that names no `maxLogBytes`. */
  defaultLogBytes: 256 * KIB,
  /** Counted as JSON. A log travels in one NATS message, which holds 1 MiB. */
  logBytes: 900 * KIB,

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
  /** The step in which an engine's time is counted. */
  tickMs: 100,
  /** A program that has not answered yet may still be loading, so it gets this many time limits. */
  firstRunTimeLimits: 2,
  /** A program may be killed from outside, so only a run that ends it this often is blamed. */
  crashesPerRun: 3,
  /** More output than this without an answer is a flood. */
  outputBytesPerRun: MIB,
  /** Keeps a talkative program from filling the verifier's log. */
  loggedLinesPerRun: 20,
} as const;
