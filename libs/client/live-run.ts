import type { Checkpoint, CheckpointReceipt } from '#contracts';
import { LIVE_LIMITS } from '../contracts/limits/live';
import { sha256Hex } from './sha256';

type Send = (checkpoint: Checkpoint, signal: AbortSignal) => Promise<CheckpointReceipt>;

/** The most that a finish waits for its last receipt: a phone's two seconds, and a little more. */
const LAST_RECEIPT_WAIT_MS = 2500;

/** What to tell the server of a log that has got this far. */
export function checkpointOf(completedLog: string): Checkpoint {
  return { length: completedLog.length, sha256: sha256Hex(completedLog) };
}

/** Sends a run's checkpoints while it is played, and keeps their receipts for its finish. */
export class LiveRun {
  private readonly received: string[] = [];
  private readonly timer = setInterval(() => void this.checkpoint(), LIVE_LIMITS.checkpointMs);
  private unanswered?: AbortController;
  private lastHasReceipt = false;
  private ended?: Promise<unknown>;

  constructor(
    private readonly send: Send,
    private readonly completedLog: () => string,
  ) {}

  /** Those that have come so far, oldest first. */
  get receipts(): string[] {
    return [...this.received];
  }

  /**
   * Call this as the game ends, and give the receipts to `finish`. It sends one more checkpoint if
   * the last has no receipt. It never throws.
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

  private async lastCheckpoint(): Promise<void> {
    if (this.lastHasReceipt) return;
    const giveUp = setTimeout(() => this.cancel(), LAST_RECEIPT_WAIT_MS);
    await this.checkpoint();
    clearTimeout(giveUp);
  }

  private async checkpoint(): Promise<void> {
    // One that is this late would bear the wrong time, and holds a connection that others need.
    this.unanswered?.abort();
    const { signal } = (this.unanswered = new AbortController());
    this.lastHasReceipt = false;
    try {
      const { receipt } = await this.send(checkpointOf(this.completedLog()), signal);
      signal.throwIfAborted();
      this.received.push(receipt);
      this.lastHasReceipt = true;
    } catch {
      // The server allows for a lost checkpoint, and the next covers all that this one did.
    }
  }
}
