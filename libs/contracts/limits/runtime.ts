import { MIB } from './units';

/** What every service's process holds and waits for. */
export const RUNTIME_LIMITS = {
  /** Log lines gather for this long, since each write wakes a thread. SIGKILL loses those that wait. */
  logFlushMs: 25,
  /** A reader of the log lines that stalls loses those past this. */
  bufferedLogBytes: 16 * MIB,
  /** Past this, a stopping service leaves its messages in hand to others. Only a replay takes so long. */
  workInHandMs: 10_000,
  /** Past this, it exits with 1, whatever it still holds. */
  drainMs: 15_000,
  /** The pause between tries while a service waits for another part to start. */
  startRetryMs: 250,
  /** Spans gather for this long, or until 512 wait, and then go to the collector in one request. */
  spanFlushMs: 1000,
  /** One export with its retries. It is short, since a stopping service waits for the last. */
  spanExportMs: 3000,
  /** A collector that stalls loses the spans past this: about a second's at full load. */
  bufferedSpans: 8192,
  /** How often the log says that spans are being lost. */
  lostSpansLogMs: 60_000,
  /** A larger step of the machine's clock is a jump. Live runs allow clocks to differ by a second. */
  clockStepMs: 1000,
  /** How often a process looks for a jump, and so how soon it follows one that was right. */
  clockCheckMs: 500,
  /** Anybody may ask `/api/ready`, so Postgres's disk is tried for it only this often. */
  diskCheckMs: 1000,
} as const;
