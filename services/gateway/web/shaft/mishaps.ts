import { tidehook } from '#games';

type Observation = tidehook.Observation;

/** Something that took the rope or an anchor away. */
export interface Mishap {
  /** Drawn where it happened. */
  callout: string;
  advice: string;
}

const SNAP: Mishap = { callout: 'SNAP', advice: 'The rope snapped on a shelf.' };
const TEAR: Mishap = { callout: 'TORN', advice: 'The kelp tore. Leave it sooner.' };
const CRACK: Mishap = { callout: 'CRACK', advice: 'The driftwood broke.' };

/** A body that slides along a shelf faster than this may yet leave it unaided. */
const RESTING_SPEED = 40;

/** What went wrong in one tick, whose input was `hold`. */
export function mishapIn(
  before: Observation,
  after: Observation,
  hold: boolean,
): Mishap | undefined {
  // The cooldown starts afresh whenever a rope is lost, even one caught in the same tick.
  const { cooldown } = after;
  if (!cooldown || cooldown.ticksLeft < (before.cooldown?.ticksLeft ?? 0)) return undefined;
  if (hold) return before.tether?.kelpTicksLeft === 1 ? TEAR : SNAP;
  // Driftwood always breaks, which matters only to a player who may want it again.
  const broke = after.anchors.some(({ id, spent }) => spent && id === cooldown.anchorId);
  return broke && after.chain === 0 ? CRACK : undefined;
}

/**
 * The way off a shelf, for a player who lies on one. Their rope has gone slack, and only a taut
 * rope pumps. Each new catch is taut for a moment.
 */
export function shelfAdvice({
  body,
  shelves,
  tether,
  candidate,
  cooldown,
  status,
}: Observation): string | undefined {
  const reach = tidehook.BODY_RADIUS;
  const shelf = shelves.find(
    ({ x0, x1, y1 }) => body.y === y1 + reach && body.x > x0 - reach && body.x < x1 + reach,
  );
  if (!shelf || Math.abs(body.vx) > RESTING_SPEED || status === 'over') return undefined;
  if (!tether && !candidate && !cooldown) return 'Stranded on a shelf, with no anchor in reach.';
  return `On a shelf. Tap again and again to tug yourself off ${shelf.x0 <= 0 ? '→' : '←'}`;
}
