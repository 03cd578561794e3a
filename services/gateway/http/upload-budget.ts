import { UPLOAD_LIMITS } from '#contracts';

/** The connection that a body arrives on. */
export interface Sender {
  pause(): void;
  resume(): void;
  /** The budget has taken back this body's bytes. */
  evict(): void;
}

interface Upload {
  bytes: number;
  complete: boolean;
  queued: boolean;
  turnEnds?: NodeJS.Timeout;
}

/**
 * Bounds the memory that request bodies hold. Large ones take turns, so that a burst waits in its
 * senders' sockets rather than here. Only bytes that have arrived count, a slow sender loses its
 * turn, and when memory runs out the oldest unfinished upload goes: stalling holds up nobody else.
 */
export class UploadBudget {
  /** Oldest first. */
  private readonly uploads = new Map<Sender, Upload>();
  private readonly waiting = new Set<Sender>();
  private readonly inTurn = new Set<Sender>();
  private heldBytes = 0;

  constructor(private readonly limits = UPLOAD_LIMITS) {}

  received(sender: Sender, bytes: number): void {
    let upload = this.uploads.get(sender);
    if (!upload) this.uploads.set(sender, (upload = { bytes: 0, complete: false, queued: false }));
    upload.bytes += bytes;
    this.heldBytes += bytes;
    if (!upload.queued && upload.bytes > this.limits.freeBytes) {
      upload.queued = true;
      sender.pause();
      this.waiting.add(sender);
      this.giveTurns();
    }
    if (this.heldBytes > this.limits.heldBytes) this.evictOldest();
  }

  /** The body keeps its bytes, and its turn if it has one, until it is released. */
  completed(sender: Sender): void {
    const upload = this.uploads.get(sender);
    if (!upload) return;
    upload.complete = true;
    clearTimeout(upload.turnEnds);
    this.waiting.delete(sender);
  }

  release(sender: Sender): void {
    const upload = this.uploads.get(sender);
    if (!upload) return;
    this.completed(sender);
    this.uploads.delete(sender);
    this.heldBytes -= upload.bytes;
    this.endTurn(sender);
  }

  private endTurn(sender: Sender): void {
    if (this.inTurn.delete(sender)) this.giveTurns();
  }

  private giveTurns(): void {
    for (const sender of this.waiting) {
      if (this.inTurn.size >= this.limits.turns) return;
      this.waiting.delete(sender);
      this.inTurn.add(sender);
      const upload = this.uploads.get(sender) as Upload;
      upload.turnEnds = setTimeout(() => this.endTurn(sender), this.limits.turnMs);
      sender.resume();
    }
  }

  private evictOldest(): void {
    for (const [sender, { complete }] of this.uploads) {
      if (this.heldBytes <= this.limits.heldBytes) return;
      if (complete) continue;
      this.release(sender);
      sender.evict();
    }
  }
}
