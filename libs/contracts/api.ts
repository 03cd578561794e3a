/** The public HTTP API's bodies. Times are ISO 8601 strings in UTC. */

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
  'disqualified',
] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export interface Ticket {
  runId: string;
  seed: number;
  game: string;
  rulesVersion: number;
  expiresAt: string;
}

/** A listed run. The optional fields are each game's own: Surge's three, then Tidehook's. */
export interface Row {
  id: string;
  rank: number;
  name: string;
  score: number;
  durationMs: number;
  createdAt: string;
  flags: string[];
  level?: number;
  bestTile?: number;
  merges?: number;
  height?: number;
  stage?: number;
  ticks?: number;
}

/** A verified run, whose rank is null if it scored 0. */
export interface Entry extends Omit<Row, 'rank'> {
  rank: number | null;
}

/** The optional fields are each game's own: Surge's four, then Tidehook's three. */
export interface RunResult {
  ignoredActions: number;
  moves?: number;
  merges?: number;
  level?: number;
  bestTile?: number;
  ticks?: number;
  height?: number;
  stage?: number;
}

export interface FinishedRun {
  runId: string;
  game: string;
  status: 'verified';
  verifiedScore: number;
  rank: number | null;
  playerRank: number | null;
  /** This run is its player's best. */
  personalBest: boolean;
  /** This run holds a podium place. */
  wonPodium: boolean;
  entry: Entry;
  scores: Row[];
  podium: Row[];
  result: RunResult;
  flags: string[];
}

export interface AcceptedRun {
  runId: string;
  status: 'pending';
}

/** The optional fields come with the verdict. A banned player's run has no name and null ranks. */
export interface Run extends Ticket {
  status: RunStatus;
  name?: string;
  verifiedScore?: number;
  rank?: number | null;
  playerRank?: number | null;
  result?: RunResult;
  flags?: string[];
}

export interface Replay {
  game: string;
  rulesVersion: number;
  seed: number;
  log: string;
  durationMs: number;
  verifiedScore: number;
}

export interface Board {
  game: string;
  rulesVersion: number;
  per: Per;
  window: BoardWindow;
  /** Null on the all-time board, as is `resetsAt`. */
  period: string | null;
  resetsAt: string | null;
  total: number;
  scores: Row[];
  podium: Row[];
  nextCursor: string | null;
  prevCursor: string | null;
}

export interface Around {
  scores: Row[];
  total: number;
}

/** A player's place in the current period of one window. */
export interface Placing {
  period: string | null;
  /** Among players. */
  rank: number;
  total: number;
  best: Row;
}

export interface PlayerPage {
  /** As spelled in their latest run. */
  name: string;
  /** By game, then window. Null where they have no listed run. */
  games: Record<string, Record<BoardWindow, Placing | null>>;
  /** Newest first, each with its all-time rank among runs. */
  recentRuns: (Entry & { game: string; rulesVersion: number })[];
}

export interface GameSummary {
  slug: string;
  name: string;
  genre: string;
  description: string;
  goal: string;
  /** Null for a game without a step API, as is `actionUrl`. */
  initUrl: string | null;
  actionUrl: string | null;
  docsUrl: string;
}

export interface GameList {
  service: string;
  description: string;
  howToPlay: string;
  docs: string;
  count: number;
  games: GameSummary[];
}

export interface Step<Observation = object, Action = object> {
  ok: boolean;
  /** Why the action was refused, when `ok` is false. */
  reason?: string;
  /** Present if `state` was sent. */
  state?: object;
  stateToken: string;
  observation: Observation;
  legalActions: Action[];
  score: number;
  gameOver: boolean;
}

export interface FirstStep<Observation = object, Action = object> extends Step<
  Observation,
  Action
> {
  state: object;
  spec: { goal: string; scoring: string; rules: string; actionGrammar: object };
}

export interface Health {
  ok: true;
}

export const PARTS = [
  'gateway',
  'nats',
  'postgres',
  'run-ticket',
  'replay-verifier',
  'leaderboard',
] as const;
export type Part = (typeof PARTS)[number];

export interface Readiness {
  ok: boolean;
  /** `unknown` where the part that would tell is itself out of reach. */
  parts: Record<Part, 'up' | 'down' | 'unknown'>;
}
