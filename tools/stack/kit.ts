import type { Client, FinishedRun, Ticket } from '#client';

export interface StackOptions {
  /** Settings for the services, such as `TICKET_TTL_MS`. They inherit none from this process. */
  env?: Record<string, string>;
}

export interface RunOptions {
  /** Default `surge`. */
  game?: string;
  /** Default `anon`. */
  name?: string;
  /** Default a random one. The same seed and options give the same score. */
  seed?: number;
  /** The name of one of the game's bots. Default its weakest. */
  bot?: string;
  /** Ends the run early. */
  maxActions?: number;
}

/** An open ticket with a valid submission for it, not yet sent. */
export interface PreparedRun {
  ticket: Ticket;
  submission: { name?: string; log: string; durationMs: number };
  /** What the server will make of it. */
  score: number;
}

/** A real Replayboard of its own, for a test suite. */
export interface TestStack {
  url: string;
  adminToken: string;
  /** Carries the admin token. */
  client: Client;
  /** Chooses the seed of the next ticket. Several calls queue up. */
  nextSeed(seed: number): Promise<void>;
  /** Stops the clock at exactly this time. */
  setClock(time: Date | string | number): Promise<void>;
  /** Moves the clock, which stays stopped or running as it was. */
  advanceClock(ms: number): Promise<void>;
  /** Returns to the real time. */
  resetClock(): Promise<void>;
  /** Opens a ticket and has a bot play it. */
  prepareRun(options?: RunOptions): Promise<PreparedRun>;
  /** Prepares a run and finishes it. */
  playRun(options?: RunOptions): Promise<FinishedRun>;
  /** Ends every process and removes every file. */
  stop(): Promise<void>;
}
