import {
  BODY_RADIUS,
  DT,
  GRAVITY,
  MAX_SPEED,
  PUMP,
  SHAFT_WIDTH,
  TAUT_SLACK,
  TURNING_SPEED,
  WALL_BOUNCE,
} from './constants';
import type { Body } from './shelves';

// The order of every operation here is part of the rules: rearranging one changes scores.

export type SwingDirection = 1 | -1;

export function fly(body: Body): void {
  accelerate(body, 0, -GRAVITY);
}

/** Moves a tethered body on by one tick, and returns the swing direction from now on. */
export function swing(
  body: Body,
  hookX: number,
  hookY: number,
  ropeLength: number,
  direction: SwingDirection,
  draught: number,
): SwingDirection {
  const dx = body.x - hookX;
  const dy = body.y - hookY;
  const distance = Math.sqrt(dx * dx + dy * dy);
  let ax = 0;
  let ay = -GRAVITY;
  if (distance >= ropeLength - TAUT_SLACK) {
    const tangentX = -dy / distance;
    const tangentY = dx / distance;
    const along = body.vx * tangentX + body.vy * tangentY;
    if (along >= TURNING_SPEED) direction = 1;
    else if (along <= -TURNING_SPEED) direction = -1;
    ax = draught + PUMP * direction * tangentX;
    ay = PUMP * direction * tangentY - GRAVITY;
  }
  accelerate(body, ax, ay);
  keepOnRope(body, hookX, hookY, ropeLength);
  return direction;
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

function accelerate(body: Body, ax: number, ay: number): void {
  let vx = body.vx + ax * DT;
  let vy = body.vy + ay * DT;
  const speedSquared = vx * vx + vy * vy;
  if (speedSquared > MAX_SPEED * MAX_SPEED) {
    const scale = MAX_SPEED / Math.sqrt(speedSquared);
    vx *= scale;
    vy *= scale;
  }
  body.vx = vx;
  body.vy = vy;
  body.x += vx * DT;
  body.y += vy * DT;
}

function keepOnRope(body: Body, hookX: number, hookY: number, ropeLength: number): void {
  const dx = body.x - hookX;
  const dy = body.y - hookY;
  const distance = Math.sqrt(dx * dx + dy * dy);
  if (distance <= ropeLength) return;
  const outX = dx / distance;
  const outY = dy / distance;
  body.x = hookX + outX * ropeLength;
  body.y = hookY + outY * ropeLength;
  const outward = body.vx * outX + body.vy * outY;
  if (outward > 0) {
    body.vx -= outward * outX;
    body.vy -= outward * outY;
  }
}
