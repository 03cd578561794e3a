import { RUNTIME_LIMITS } from '#contracts';

/**
 * The time of day, without the jumps of this machine's clock. One wrong clock would otherwise
 * expire tickets and close rounds for good. So after a jump it counts on from where it was, and
 * follows only once another machine's clock agrees, as it does when a wrong clock has been put right.
 */
export class SteadyClock {
  /** What turns the steady count into the time of day. */
  private originMs: number;

  constructor(
    private readonly wall = (): number => Date.now(),
    private readonly count = (): number => performance.now(),
  ) {
    this.originMs = wall() - count();
  }

  /** In milliseconds since 1970. */
  now(): number {
    const wall = this.wall();
    return wall - this.jumpAt(wall);
  }

  /** How far the machine's clock is ahead of this one: 0 unless it has jumped. */
  jumpMs(): number {
    return this.jumpAt(this.wall());
  }

  /** Follows the jump if another machine's time is nearer to this one's after it than before it. */
  settleBy(witness: number): boolean {
    const wall = this.wall();
    const jumpMs = this.jumpAt(wall);
    const agrees = Math.abs(witness - wall) < Math.abs(witness - (wall - jumpMs));
    if (agrees) this.originMs += jumpMs;
    return agrees;
  }

  private jumpAt(wall: number): number {
    const gapMs = wall - this.count() - this.originMs;
    if (Math.abs(gapMs) > RUNTIME_LIMITS.clockStepMs) return Math.round(gapMs);
    this.originMs += gapMs;
    return 0;
  }
}

/** A process has one clock. */
export const steadyClock = new SteadyClock();
