/** Whole milliseconds since `restart`, leaving out the time that the tab was hidden. */
export class PlayClock {
  private bankedMs = 0;
  private runningSince: number | undefined;

  constructor() {
    document.addEventListener('visibilitychange', () => this.resumeFrom(this.now()));
  }

  restart(): void {
    this.resumeFrom(0);
  }

  now(): number {
    const runningMs = this.runningSince === undefined ? 0 : performance.now() - this.runningSince;
    return this.bankedMs + Math.floor(runningMs);
  }

  private resumeFrom(ms: number): void {
    this.bankedMs = ms;
    this.runningSince = document.hidden ? undefined : performance.now();
  }
}
