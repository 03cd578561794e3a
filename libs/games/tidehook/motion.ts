import * as constants from './constants';
import type { Anchor } from './generator';
import type { Body, Box, Point } from './shelves';
import { type Conditions, draughtAt } from './stages';
import { hookX } from './world';

// V8 folds a module's own constants into compiled code, but loads imported ones each time.
const {
  BODY_RADIUS,
  DT,
  GRAVITY,
  LEASH,
  LEASH_FACTOR,
  MAX_SPEED,
  PUMP,
  SHAFT_WIDTH,
  TAUT_SLACK,
  TURNING_SPEED,
  WALL_BOUNCE,
} = constants;

// Looked up once: in a test runner's sandbox, reading a global costs more than a whole tick.
const sqrt = Math.sqrt;

/** Water further under the body's centre than this cannot reach it in one tick. */
const NEAR_WATER = 2 * BODY_RADIUS;

// The order of every operation here is part of the rules: rearranging one changes scores.

export type SwingDirection = 1 | -1;

/** The parts of a run that move. */
export interface Moving {
  readonly body: Body;
  readonly held: Anchor | null;
  readonly ropeLength: number;
  readonly stage: Conditions;
  swingDirection: SwingDirection;
  tick: number;
  bestHeight: number;
  waterY: number;
}

/**
 * Moves the body by forces and rope for `most` ticks, or until it leaves `calm` or nears the water.
 * In all ticks but the last nothing else can have happened. The last is the caller's to finish: the
 * body has come from `from`, and walls, shelves and water have yet to have their turn.
 */
export function travel(run: Moving, most: number, calm: Box, from: Point): void {
  const { body, held, ropeLength, stage } = run;
  const { x0, x1, y0, y1 } = calm;
  const hookY = held === null ? 0 : held.y;
  const waterStep = stage.waterSpeed * DT;
  const lastTick = run.tick + most;
  let { x, y, vx, vy } = body;
  let { tick, swingDirection, bestHeight, waterY } = run;

  for (;;) {
    const hookAt = held === null ? 0 : hookX(held, tick + 1);
    from.x = x;
    from.y = y;

    // Forces. Only a taut rope pumps, and only then does the draught tell.
    let dx = x - hookAt;
    let dy = y - hookY;
    let distance = held === null ? -Infinity : sqrt(dx * dx + dy * dy);
    if (distance >= ropeLength - TAUT_SLACK) {
      const tangentX = -dy / distance;
      const tangentY = dx / distance;
      const along = vx * tangentX + vy * tangentY;
      if (along >= TURNING_SPEED) swingDirection = 1;
      else if (along <= -TURNING_SPEED) swingDirection = -1;
      const pump = PUMP * swingDirection;
      vx += (draughtAt(tick, stage) + pump * tangentX) * DT;
      vy += (pump * tangentY - GRAVITY) * DT;
    } else {
      vy -= GRAVITY * DT;
    }
    const speedSquared = vx * vx + vy * vy;
    if (speedSquared > MAX_SPEED * MAX_SPEED) {
      const scale = MAX_SPEED / sqrt(speedSquared);
      vx *= scale;
      vy *= scale;
    }
    x += vx * DT;
    y += vy * DT;

    // The rope pulls the body back onto its circle, and takes away its outward speed.
    dx = x - hookAt;
    dy = y - hookY;
    distance = held === null ? -Infinity : sqrt(dx * dx + dy * dy);
    if (distance > ropeLength) {
      const outX = dx / distance;
      const outY = dy / distance;
      x = hookAt + outX * ropeLength;
      y = hookY + outY * ropeLength;
      const outward = vx * outX + vy * outY;
      if (outward > 0) {
        vx -= outward * outX;
        vy -= outward * outY;
      }
    }

    // Before the tests, because V8 does not inline a call that single ticks never reach.
    const best = y > bestHeight ? y : bestHeight;
    const water = risen(waterY, waterStep, best);
    if (++tick >= lastTick) break;
    if (x <= x0 || x >= x1 || y <= y0 || y >= y1 || y - waterY < NEAR_WATER) break;
    bestHeight = best;
    waterY = water;
  }

  body.x = x;
  body.y = y;
  body.vx = vx;
  body.vy = vy;
  run.tick = tick;
  run.swingDirection = swingDirection;
  run.bestHeight = bestHeight;
  run.waterY = waterY;
}

/** The water a tick later. It rises by `step`, and faster while it is beyond its leash. */
export function risen(waterY: number, step: number, bestHeight: number): number {
  const leash = bestHeight - LEASH;
  const slowest = waterY + step;
  const fastest = waterY + LEASH_FACTOR * step;
  return leash < slowest ? slowest : leash > fastest ? fastest : leash;
}

export function keepInShaft(body: Body): void {
  if (body.x < BODY_RADIUS) {
    body.x = BODY_RADIUS;
    if (body.vx < 0) body.vx *= WALL_BOUNCE;
  } else if (body.x > SHAFT_WIDTH - BODY_RADIUS) {
    body.x = SHAFT_WIDTH - BODY_RADIUS;
    if (body.vx > 0) body.vx *= WALL_BOUNCE;
  }
}
