/** What a live run must keep to. docs/competitions.md states each of these. */
export const LIVE_LIMITS = {
  /** How often a client sends a checkpoint. */
  checkpointMs: 5000,
  /** The longest stretch without a receipt: room for a lost checkpoint and a late one after it. A game may set its own. */
  gapMs: 15_000,
  /** From the ticket's opening to the start of game time: room to load, and to get ready. */
  startMs: 30_000,
  /** How far the game's clock may move from the server's over a whole run, latency included. */
  driftMs: 4000,
  /** What a phone's 2 s of latency leave of the drift, for all of a run's pauses together. A game may set its own. */
  pauseMs: 2000,
  /** Tickets and receipts are dated by different machines, whose clocks may differ by this. */
  skewMs: 1000,
  /** In one finish: enough for three hours with a checkpoint every second. */
  receipts: 12_000,
} as const;

/** For finding the next entry of a game that has no `timeline`. */
export const JUDGING_LIMITS = {
  /** The most characters that an entry's time takes: three hours have eight digits of milliseconds. */
  timeDigits: 8,
  /** One more digit multiplies a number by far more than this, and one more equal tick by 2 at most. */
  digitFactor: 3,
} as const;
