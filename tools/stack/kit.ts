import type { Client, FinishedRun, Ticket, WebhookEvent, WebhookMessage } from '#client';
import type { ServiceName } from '#contracts';

export interface StackOptions {
  /** Settings for the services, such as `GAME_MODULES`. They inherit none from this process. */
  env?: Record<string, string>;
}

/** A guest or, with a `subject`, a studio's player, whose token is signed with `AUTH_JWT_SECRET`. */
export type PlayerOptions = { country?: string; team?: string } & (
  { name: string } | { subject: string; name?: string }
);

export interface TestPlayer {
  playerId: string;
  name: string;
  token: string;
  /** Carries the player's token. */
  client: Client;
}

export interface GivenPlay {
  log: string;
  durationMs?: number;
}

export interface RunOptions {
  /** Default `surge`. */
  game?: string;
  /** Default the game's first, if it has modes. */
  mode?: string;
  /** Default the current one. */
  rulesVersion?: number;
  /** Enters its open round, which chooses the game, the mode and any shared seed. */
  competition?: string;
  /** Sends checkpoints, and moves the clock on by the run's length. */
  live?: boolean;
  /** Default `anon`. */
  name?: string;
  /** Plays as this account, not under a name. */
  player?: { token: string; playerId?: string };
  /** Has the studio's server open the ticket, and vouch for these. It needs a `player`. */
  params?: unknown;
  /** Default a random one. The same seed and options give the same score. */
  seed?: number;
  /** The name of one of the game's bots. Default its weakest. */
  bot?: string;
  /** Ends the run early. */
  maxActions?: number;
  /** Takes the place of a bot. */
  play?: GivenPlay | ((ticket: Ticket) => GivenPlay | Promise<GivenPlay>);
}

/** An open ticket with a valid submission for it, not yet sent. */
export interface PreparedRun {
  ticket: Ticket;
  /** It lacks `durationMs` only if the play was given without one, or the game takes none. */
  submission: { name?: string; log: string; durationMs: number; receipts?: string[] };
  /** What the server will make of it. */
  score: number;
}

/** A verified run that nobody played. */
export interface SeededScore extends Pick<RunOptions, 'game' | 'mode' | 'name'> {
  /** An account from `createPlayer`, in place of a name. */
  player?: { playerId: string };
  score: number;
  /** Default 0. */
  tieBreak?: number;
  /** Default the stack's present time. */
  at?: Date | string | number;
}

/** A webhook whose receiver is in this process. */
export interface WebhookCapture<Type extends WebhookMessage['type'] = WebhookEvent> {
  /** The hook's id. */
  id: string;
  /** The oldest message not yet taken. It throws if none comes in time, by default 10 s. */
  next(options?: { timeoutMs?: number }): Promise<WebhookMessage & { type: Type }>;
  /** Removes the hook. A `reset` does that too. */
  stop(): Promise<void>;
}

/** A real Replayboard of its own, for a test suite. */
export interface TestStack {
  url: string;
  adminToken: string;
  /** Carries the admin token. */
  client: Client;
  /** NATS's URL for the user `feed`, with its password. */
  feedUrl: string;
  /** Lets another process on this machine use the stack, through `attachStack`. */
  handle: string;
  /** Empties it, and returns to the real time. Settings and replicas stay. */
  reset(): Promise<void>;
  /** Chooses the seed of the next ticket. Several calls queue up. */
  nextSeed(seed: number): Promise<void>;
  /** Stops the clock at exactly this time. */
  setClock(time: Date | string | number): Promise<void>;
  /** Moves the clock, which stays stopped or running as it was. */
  advanceClock(ms: number): Promise<void>;
  /** Returns to the real time. */
  resetClock(): Promise<void>;
  /** Makes an account, to be given to a run as its `player`. */
  createPlayer(options: PlayerOptions): Promise<TestPlayer>;
  /** Opens a ticket and plays it. Throws if the play has no score. */
  prepareRun(options?: RunOptions): Promise<PreparedRun>;
  /** Prepares a run and finishes it. */
  playRun(options?: RunOptions): Promise<FinishedRun>;
  /** Puts these scores on the boards, and gives their runs in the same order. */
  seedScores(scores: readonly SeededScore[]): Promise<{ runId: string }[]>;
  /** Makes a webhook for these events, by default for all. */
  captureWebhooks<Type extends WebhookEvent>(
    events?: readonly Type[],
  ): Promise<WebhookCapture<Type>>;
  /** Resolves once so many serve. 0 is an outage. */
  setReplicas(service: ServiceName, count: number): Promise<void>;
  /** What the services, or one of them, have logged since the last `reset`, as lines of JSON. */
  logs(service?: ServiceName): string;
  /** Ends every process and removes every file. A stack that was attached to goes on running. */
  stop(): Promise<void>;
}
