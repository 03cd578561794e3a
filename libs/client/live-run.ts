import type { Checkpoint, CheckpointReceipt } from '#contracts';
import { LIVE_LIMITS } from '../contracts/limits/live';
import { sha256Hex } from './sha256';

type Send = (checkpoint: Checkpoint, signal: AbortSignal) => Promise<CheckpointReceipt>;

/** The most that a finish waits for its last receipt: a phone's two seconds, and a little more. */
const LAST_RECEIPT_WAIT_MS = 2500;

/** A receipt that took longer than a phone's latency may bear a time that makes the game look slow. */
const LATE_MS = LIVE_LIMITS.driftMs - LIVE_LIMITS.pauseMs;

/** What to tell the server of a log that has got this far. */
export function checkpointOf(completedLog: string): Checkpoint {
  return { length: completedLog.length, sha256: sha256Hex(completedLog) };
}

/** Sends a run's checkpoints while it is played, and keeps their receipts for its finish. */
export class LiveRun {
  private readonly received: string[] = [];
  /** Unset while the game is paused. */
  private timer?: ReturnType<typeof setInterval> = this.newTimer();
  /** The server overlooks a late receipt only if a later one is on time. */
  private endsLate = false;
  private inFlight?: Promise<void>;
  private unanswered?: AbortController;
  private lastHasReceipt = false;
  private ended?: Promise<unknown>;

  constructor(
    private readonly send: Send,
    private readonly completedLog: () => string,
  ) {}

  /** Those that have come so far, oldest first. */
  get receipts(): string[] {
    const { received, endsLate } = this;
    return received.slice(0, endsLate && received.length > 1 ? -1 : undefined);
  }

  /** The game's clock has stopped. If the run ends before `resume`, the pause costs it nothing. */
  pause(): void {
    if (!this.timer || this.ended) return;
    clearInterval(this.timer);
    this.timer = undefined;
    this.inFlight = this.checkpoint();
  }

  resume(): void {
    if (this.timer || this.ended) return;
    this.timer = this.newTimer();
    void this.checkpoint();
  }

  /**
   * Call this as the game ends, and give the receipts to `finish`. It sends one more checkpoint if
   * the last has no timely receipt. It never throws.
   */
  async stop(): Promise<string[]> {
    clearInterval(this.timer);
    await (this.ended ??= this.lastCheckpoint());
    return this.receipts;
  }

  /** Sends nothing more, as for a run that is abandoned. */
  cancel(): void {
    clearInterval(this.timer);
    this.unanswered?.abort();
    this.ended ??= Promise.resolve();
  }

  private newTimer(): ReturnType<typeof setInterval> {
    return setInterval(() => void this.checkpoint(), LIVE_LIMITS.checkpointMs);
  }

  private async lastCheckpoint(): Promise<void> {
    if (this.lastHasReceipt && !this.endsLate) return;
    const giveUp = setTimeout(() => this.cancel(), LAST_RECEIPT_WAIT_MS);
    // One that was sent now would put the whole pause into the run.
    await (this.timer ? this.checkpoint() : this.inFlight);
    clearTimeout(giveUp);
  }

  private async checkpoint(): Promise<void> {
    // One that is this late would bear the wrong time, and holds a connection that others need.
    this.unanswered?.abort();
    const { signal } = (this.unanswered = new AbortController());
    this.lastHasReceipt = false;
    const sentAt = performance.now();
    try {
      const { receipt } = await this.send(checkpointOf(this.completedLog()), signal);
      signal.throwIfAborted();
      this.received.push(receipt);
      this.endsLate = performance.now() - sentAt > LATE_MS;
      this.lastHasReceipt = true;
    } catch {
      // The server allows for a lost checkpoint, and the next covers all that this one did.
    }
  }
}
