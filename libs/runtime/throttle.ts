import { setTimeout as sleep } from 'node:timers/promises';
import { JOB_LIMITS } from '#contracts';

interface Rest {
  /** When it must end, by `performance.now()`. */
  until?: number;
  /** All the work that the piece causes, as a multiple of the part that was timed. */
  weight?: number;
}

/** Long jobs go at full speed while nobody plays, and otherwise leave most of the time to players. */
export class Throttle {
  private playedAt = -Infinity;
  private readonly stopping = new AbortController();

  /** To be called whenever this process learns of a new ticket. */
  notePlay(): void {
    this.playedAt = performance.now();
  }

  /** Ends every rest, so that a service need not wait for one to stop. */
  stop(): void {
    this.stopping.abort();
  }

  /** Does one piece of a job, and then rests in proportion. */
  async piece<T>(work: () => Promise<T>): Promise<T> {
    const startedAt = performance.now();
    const result = await work();
    await this.restSince(startedAt);
    return result;
  }

  /** `startedAt` is when the piece began, by `performance.now()`. */
  async restSince(startedAt: number, { until = Infinity, weight = 1 }: Rest = {}): Promise<void> {
    const { playedWithinMs, restFactor, longestRestMs } = JOB_LIMITS;
    const now = performance.now();
    if (now - this.playedAt > playedWithinMs || now >= until) return;
    const restMs = Math.min((now - startedAt) * weight * restFactor, longestRestMs, until - now);
    await sleep(restMs, undefined, { signal: this.stopping.signal }).catch(() => undefined);
  }
}
