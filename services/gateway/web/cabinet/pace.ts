import { LIVE_LIMITS, type LiveRun } from '#client';
import type { LiveLimits } from '#games';
import type { Delay } from '../../../../libs/kit/browser/outbox';
import { client } from '../../../../libs/kit/browser/server';
import type { HeldTicket } from '../../../../libs/kit/browser/ticket';

const { startMs, checkpointMs } = LIVE_LIMITS;
/** A player who has not begun is left to read until this little time remains. */
const HURRY_MS = 15_000;
/** For the ticket's way here, and for a first hold before the clock is told of. */
const START_MARGIN_MS = 5000;

/** What a run tells of itself as it is played. */
export interface Progress {
  gameMs(): number;
  completedLog(): string;
}

const seconds = (ms: number): string => `${Math.ceil(ms / 1000)} s`;

/** Sends one run's checkpoints, and knows what may cost it its live pace. */
export class Pace {
  /** The first that came about. */
  delay: Delay | undefined;
  /** From the start of the game's clock. */
  private live: LiveRun | undefined;
  private startedAt = 0;
  private paused = false;
  private heard = { receipts: 0, at: 0 };

  constructor(
    private readonly ticket: HeldTicket,
    private readonly progress: Progress,
    private readonly limits: Partial<LiveLimits> = {},
  ) {}

  get receipts(): string[] {
    return this.live?.receipts ?? [];
  }

  /** The clock has yet to start, and a run on this ticket may no longer be live. */
  get isStale(): boolean {
    return !this.live && this.ticket.ageMs() > startMs - START_MARGIN_MS;
  }

  /** The game's clock has started, or goes on. */
  go(): void {
    const { ticket, progress } = this;
    if (!this.live) {
      this.live = client.live(ticket.runId, () => progress.completedLog());
      this.startedAt = performance.now() - progress.gameMs();
      if (ticket.ageMs() - progress.gameMs() > startMs) this.delay = 'late start';
    } else if (!this.paused) return;
    if (this.spareMs() < 0) this.delay ??= 'long pause';
    this.paused = false;
    this.heard.at = performance.now();
    this.live.resume();
  }

  pause(): void {
    this.paused = this.live !== undefined;
    this.live?.pause();
  }

  /** Gives all the receipts, once a last one has had its chance to come. */
  stop(): Promise<string[]> {
    if (!this.live) this.go();
    return this.live!.stop();
  }

  cancel(): void {
    this.live?.cancel();
  }

  /** For the player, or empty. Ask often, since it also notes what has gone wrong. */
  warning(): string {
    if (!this.live) {
      // Any other ticket is swapped for a fresh one.
      const leftMs = this.ticket.competition ? startMs - this.ticket.ageMs() : Infinity;
      if (leftMs > HURRY_MS) return '';
      return leftMs > 0
        ? `Start within ${seconds(leftMs)} to stay live.`
        : 'Too late to be live. It still counts.';
    }
    const [spareMs, receipts] = [this.spareMs(), this.receipts.length];
    if (!this.paused && spareMs < 0) this.delay ??= 'slow device';
    if (this.delay) return `After a ${this.delay}, this run may not be live. It still counts.`;
    if (spareMs < 0) return 'If you go on, this run may not be live. It still counts.';
    if (this.paused) return `Go on within ${seconds(spareMs)} to stay live.`;
    if (receipts !== this.heard.receipts) this.heard = { receipts, at: performance.now() };
    const { gapMs = LIVE_LIMITS.gapMs } = this.limits;
    const isCutOff = performance.now() - this.heard.at > gapMs - checkpointMs;
    return isCutOff ? 'No connection, so this run may not be live. It still counts.' : '';
  }

  /** How much further the game may fall behind real time. */
  private spareMs(): number {
    const { pauseMs = LIVE_LIMITS.pauseMs } = this.limits;
    return pauseMs - (performance.now() - this.startedAt - this.progress.gameMs());
  }
}
