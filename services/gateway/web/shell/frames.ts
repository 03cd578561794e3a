/** A stall longer than this is not caught up on, so that it cannot cost a player the run. */
const LONGEST_FRAME_MS = 200;

const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

export function prefersStillness(): boolean {
  return reducedMotion.matches;
}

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
