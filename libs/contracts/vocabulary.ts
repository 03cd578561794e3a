/** The closed sets of words that the API uses. */

export const WINDOWS = ['all', 'day', 'week', 'month'] as const;
export type BoardWindow = (typeof WINDOWS)[number];

export const PERS = ['run', 'player'] as const;
export type Per = (typeof PERS)[number];

export const RUN_STATUSES = [
  'open',
  'expired',
  'pending',
  'verified',
  'failed',
  'rejected',
  'disqualified',
] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export const PARTS = [
  'gateway',
  'nats',
  'postgres',
  'run-ticket',
  'replay-verifier',
  'leaderboard',
] as const;
export type Part = (typeof PARTS)[number];

/** `unknown` where the part that would tell is itself out of reach. */
export const PART_STATES = ['up', 'down', 'unknown'] as const;
export type PartState = (typeof PART_STATES)[number];

/** The game of a request that names none. */
export const DEFAULT_GAME = 'surge';

/** Who the log says acted, when a moderator gives no name. */
export const DEFAULT_ACTOR = 'admin';

/** A guest's token is `rbg_<playerId>.<secret>`. */
export const GUEST_TOKEN_PREFIX = 'rbg_';
