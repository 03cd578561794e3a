import { KIB } from './units';

const MINUTE_S = 60;
const HOUR_S = 60 * MINUTE_S;

/** Telling other systems what happened. All of it keeps to the real clock, as receivers do. */
export const WEBHOOK_LIMITS = {
  /** Each costs a statement for every stretch of the log, and connections of its own. */
  hooks: 20,
  /** What browsers and proxies commonly take. */
  urlLength: 2000,
  /** How long a new hook's host name is looked up: under the gateway's time for one request. */
  lookupMs: 700,

  /** How often the log is read for news, and so how many runs share one statement. */
  followMs: 250,
  /** How often a replica looks for deliveries that have become due. */
  dueMs: 1000,

  /** For each hook and replica. A slow receiver holds only its own. */
  requestsAtOnce: 8,
  /** From the look-up of the host to the end of the reply. Standard Webhooks asks for 15 to 30 s. */
  attemptMs: 20_000,
  /** After this, a replica is taken to have died with the delivery. It is well over `attemptMs`. */
  leaseMs: 25_000,
  /** How long a Discord message waits for the boards' tables to show the latest bans. */
  boardsWaitMs: 1000,
  /** Before a failed request's place is used again, so that a dead receiver costs little work. */
  failurePauseMs: 200,
  /** Under the five seconds after which many servers close an idle connection. */
  idleConnectionMs: 4000,
  /** A reply's body is thrown away. Past this much, so is its connection. */
  replyBytes: 64 * KIB,
  /** How long a replica that is stopping waits for replies, before it hands their deliveries back. */
  stopMs: 1000,

  /** The pause after each failure. They add up to a little over a day. */
  retryPausesS: [
    ...[3, 6, 15, 30],
    ...[1, 2, 5, 15, 30].map((minutes) => minutes * MINUTE_S),
    ...[1, 2, 4, 8, 9].map((hours) => hours * HOUR_S),
  ],
  /** Up to this share is added to a pause, so that what failed together does not return together. */
  retryJitter: 0.2,
  /** A mistaken `Retry-After` must not silence a hook for good. */
  longestRetryAfterS: 24 * HOUR_S,

  /** How long a secret that has been rotated goes on signing: time to deploy the new one. */
  oldSecretS: 24 * HOUR_S,
  /** Each adds a signature to every request. */
  oldSecrets: 4,

  /** Time to mend a receiver and send again what it missed. */
  keptDays: 7,
  pruneMs: 60_000,
  /** Keeps one statement short. */
  rowsPerDelete: 5000,

  /** Of a name or a title. Six of them, escaped, fit Discord's 2,000 characters. */
  discordTextLength: 80,
} as const;
