/** Whole milliseconds of play. It is made stopped. */
export class PlayClock {
  private bankedMs = 0;
  private runningSince: number | undefined;

  now(): number {
    const runningMs = this.runningSince === undefined ? 0 : performance.now() - this.runningSince;
    return this.bankedMs + Math.floor(runningMs);
  }

  go(): void {
    this.runningSince ??= performance.now();
  }

  stop(): void {
    [this.bankedMs, this.runningSince] = [this.now(), undefined];
  }
}
