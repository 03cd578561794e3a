import { Random } from '../random';
import { GRAVITY, LEASH } from './constants';
import type { Engine } from './engine';

/** Says whether to hold on the next tick. Ask it once a tick, and do as it says. */
export type Policy = (engine: Engine) => boolean;

/** A plan covers this many ticks, and is improved each time `REPLAN_TICKS` of it have been played. */
const HORIZON_TICKS = 300;
const REPLAN_TICKS = 100;
/** Variations tried on a plan: few while the water is at its leash or beyond, many once it gains. */
const TRIES = { safe: 40, pressed: 250 };
const SAFE_GAP = LEASH - 100;

/** A policy for one run, which plans ten seconds ahead by trying variations on its best plan. */
export function searchingPolicy(): Policy {
  const random = new Random(0);
  let plan: boolean[] = [];
  let played = 0;
  return (engine) => {
    if (played === REPLAN_TICKS || played === plan.length) {
      plan = improve(engine, plan.slice(played), random);
      played = 0;
    }
    return plan[played++] ?? false;
  };
}

function improve(engine: Engine, plan: boolean[], random: Random): boolean[] {
  const tries = engine.body.y - engine.waterY > SAFE_GAP ? TRIES.safe : TRIES.pressed;
  let best = { holds: plan, worth: -Infinity };
  for (let attempt = 0; attempt < tries; attempt++) {
    const holds = best.holds.slice(0, attempt === 0 ? undefined : random.pick(best.holds.length));
    const worth = engine.lookAhead(() => playOut(engine, holds, random));
    if (worth > best.worth) best = { holds, worth };
  }
  return best.holds;
}

/** Plays `holds`, extends them to the horizon with swings of random daring, and rates the end. */
function playOut(engine: Engine, holds: boolean[], random: Random): number {
  const { body } = engine;
  for (const hold of holds) engine.step(hold);
  while (holds.length < HORIZON_TICKS && engine.live) {
    const { held } = engine;
    const turningVy = held ? 60 + random.pick(300) : random.pick(400) - 50;
    const steepness = 0.2 + random.draw();
    while (holds.length < HORIZON_TICKS && engine.live && engine.held === held) {
      const hold = held
        ? body.vy < turningVy || Math.abs(body.vx) > steepness * body.vy
        : body.vy < turningVy;
      engine.step(hold);
      holds.push(hold);
    }
  }
  if (!engine.live) return holds.length - 1e9;
  // Speed is height to come: all of it if it points up, and some of it on a rope.
  const rising = Math.max(0, body.vy);
  const stored = engine.held ? 0.7 * (body.vx * body.vx + body.vy * body.vy) : rising * rising;
  return body.y + stored / (2 * GRAVITY);
}
