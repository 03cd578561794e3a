/** A stall longer than this is not caught up on, so that it cannot cost a player the run. */
const LONGEST_FRAME_MS = 200;

/** Calls `draw` before each repaint, with the milliseconds since the last, until `signal` aborts. */
export function everyFrame(draw: (frameMs: number) => void, signal?: AbortSignal): void {
  let previous: number | undefined;
  requestAnimationFrame(function frame(now) {
    if (signal?.aborted) return;
    requestAnimationFrame(frame);
    const frameMs = Math.min(now - (previous ?? now), LONGEST_FRAME_MS);
    previous = now;
    draw(frameMs);
  });
}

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
