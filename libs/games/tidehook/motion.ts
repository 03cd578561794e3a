import * as constants from './constants';
import type { Body, Point } from './shelves';

// V8 folds a module's own constants into compiled code, but loads imported ones each time.
const {
  BODY_RADIUS,
  DT,
  GRAVITY,
  MAX_SPEED,
  PUMP,
  SHAFT_WIDTH,
  TAUT_SLACK,
  TURNING_SPEED,
  WALL_BOUNCE,
} = constants;

// Looked up once: in a test runner's sandbox, reading a global costs more than a whole tick.
const sqrt = Math.sqrt;

// The order of every operation here is part of the rules: rearranging one changes scores.

export type SwingDirection = 1 | -1;

/** An object, because V8 allocates for each fraction passed to a function that it does not inline. */
export interface Pendulum {
  readonly body: Body;
  readonly hook: Point;
  readonly ropeLength: number;
  readonly draught: number;
  swingDirection: SwingDirection;
}

export function fly(body: Body): void {
  const vy = body.vy - GRAVITY * DT;
  const scale = speedLimitScale(body.vx, vy);
  body.vx *= scale;
  body.vy = vy * scale;
  body.x += body.vx * DT;
  body.y += body.vy * DT;
}

export function swing(pendulum: Pendulum): void {
  const { body, hook, ropeLength } = pendulum;
  let { x, y, vx, vy } = body;

  let dx = x - hook.x;
  let dy = y - hook.y;
  let distance = sqrt(dx * dx + dy * dy);
  if (distance >= ropeLength - TAUT_SLACK) {
    const tangentX = -dy / distance;
    const tangentY = dx / distance;
    const along = vx * tangentX + vy * tangentY;
    if (along >= TURNING_SPEED) pendulum.swingDirection = 1;
    else if (along <= -TURNING_SPEED) pendulum.swingDirection = -1;
    const pump = PUMP * pendulum.swingDirection;
    vx += (pendulum.draught + pump * tangentX) * DT;
    vy += (pump * tangentY - GRAVITY) * DT;
  } else {
    vy -= GRAVITY * DT;
  }
  const scale = speedLimitScale(vx, vy);
  if (scale !== 1) {
    vx *= scale;
    vy *= scale;
  }
  x += vx * DT;
  y += vy * DT;

  dx = x - hook.x;
  dy = y - hook.y;
  distance = sqrt(dx * dx + dy * dy);
  if (distance > ropeLength) {
    const outX = dx / distance;
    const outY = dy / distance;
    x = hook.x + outX * ropeLength;
    y = hook.y + outY * ropeLength;
    const outward = vx * outX + vy * outY;
    if (outward > 0) {
      vx -= outward * outX;
      vy -= outward * outY;
    }
  }
  body.x = x;
  body.y = y;
  body.vx = vx;
  body.vy = vy;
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

function speedLimitScale(vx: number, vy: number): number {
  const speedSquared = vx * vx + vy * vy;
  return speedSquared > MAX_SPEED * MAX_SPEED ? MAX_SPEED / sqrt(speedSquared) : 1;
}
