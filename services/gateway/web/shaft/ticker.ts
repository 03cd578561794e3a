import { TICK_MS } from './shaft';

/** Turns frames of any length into the game's fixed ticks. */
export class Ticker {
  private owedMs = 0;

  /** How far the picture is from one tick to the next, from 0 to 1. */
  get blend(): number {
    return this.owedMs / TICK_MS;
  }

  run(frameMs: number, tick: () => void): void {
    for (this.owedMs += frameMs; this.owedMs >= TICK_MS; this.owedMs -= TICK_MS) tick();
  }
}
