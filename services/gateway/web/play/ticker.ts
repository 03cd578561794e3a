/** Turns frames of any length into a game's fixed ticks. */
export class Ticker {
  private owedMs = 0;

  constructor(private readonly tickMs: number) {}

  /** How far the picture is from one tick to the next, from 0 to 1. */
  get blend(): number {
    return this.owedMs / this.tickMs;
  }

  run(frameMs: number, tick: () => void): void {
    for (this.owedMs += frameMs; this.owedMs >= this.tickMs; this.owedMs -= this.tickMs) tick();
  }
}
