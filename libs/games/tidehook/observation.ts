import { type Action, END_RUN, FREE, HOLD, START } from './actions';
import { VIEW_RANGE } from './constants';
import type { EndReason, Engine, Status } from './engine';
import type { Anchor, Shelf } from './generator';
import type { SwingDirection } from './motion';
import type { Body } from './shelves';
import { stageNumberAt } from './stages';
import { hookX } from './world';

export interface ObservedAnchor extends Anchor {
  /** Where the hook is on this tick. */
  x: number;
  spent: boolean;
}

export interface Tether {
  anchorId: number;
  ropeLength: number;
  kelpTicksLeft: number | null;
}

/** All that a player needs to choose the next action, or to simulate ahead. Nothing is rounded. */
export interface Observation {
  status: Status;
  endReason: EndReason | null;
  tick: number;
  score: number;
  /** Points by source, adding up to `score`. */
  scoring: { height: number; cleanReleases: number; skips: number; skims: number };
  chain: number;
  bestHeight: number;
  waterY: number;
  /** The sideways acceleration of the next tick, if the rope is taut. */
  draught: number;
  body: Body;
  swingDirection: SwingDirection;
  lastLeftY: number | null;
  stage: {
    number: number;
    cleanBand: { min: number; max: number };
    waterSpeed: number;
    draughtCap: number;
    kelpHoldTicks: number;
  };
  tether: Tether | null;
  candidate: { anchorId: number; distance: number } | null;
  wouldGrab: boolean;
  releaseWouldBeClean: boolean;
  cooldown: { anchorId: number; ticksLeft: number } | null;
  /** Both lists hold what is within 720 units of the body's y, lowest first. */
  anchors: ObservedAnchor[];
  shelves: Shelf[];
}

export function tetherOf({ held, ropeLength, kelpTicksLeft }: Engine): Tether | null {
  if (held === null) return null;
  return {
    anchorId: held.id,
    ropeLength,
    kelpTicksLeft: held.kind === 'kelp' ? kelpTicksLeft : null,
  };
}

export function surroundingsOf(engine: Engine): Pick<Observation, 'anchors' | 'shelves'> {
  const low = Math.max(engine.body.y - VIEW_RANGE, engine.floorY);
  const high = engine.body.y + VIEW_RANGE;
  return {
    anchors: engine.world.anchorsBetween(low, high).map((anchor) => {
      const { id, kind, y, restX, amplitude, period, phase } = anchor;
      const x = hookX(anchor, engine.tick);
      return { id, kind, x, y, spent: engine.spent.has(id), restX, amplitude, period, phase };
    }),
    shelves: engine.world.shelvesBetween(low, high).map((shelf) => ({ ...shelf })),
  };
}

/** A snapshot that shares nothing with the engine. */
export function observe(engine: Engine): Observation {
  const { status, stage, lastLeft, cooldownTicks } = engine;
  const candidate = status === 'over' ? null : engine.candidate();
  const { anchors, shelves } = surroundingsOf(engine);
  return {
    status,
    endReason: engine.endReason,
    tick: engine.tick,
    score: engine.score,
    scoring: {
      height: engine.heightPoints,
      cleanReleases: engine.cleanPoints,
      skips: engine.skipPoints,
      skims: engine.skimPoints,
    },
    chain: engine.chain,
    bestHeight: engine.bestHeight,
    waterY: engine.waterY,
    draught: engine.draught,
    body: { ...engine.body },
    swingDirection: engine.swingDirection,
    lastLeftY: lastLeft && lastLeft.y,
    stage: {
      number: stageNumberAt(engine.bestHeight),
      cleanBand: { min: stage.cleanMin, max: stage.cleanMax },
      waterSpeed: stage.waterSpeed,
      draughtCap: stage.draughtCap,
      kelpHoldTicks: stage.kelpHoldTicks,
    },
    tether: tetherOf(engine),
    candidate: candidate && { anchorId: candidate.id, distance: engine.distanceTo(candidate) },
    wouldGrab: status === 'flying' && candidate !== null,
    releaseWouldBeClean: status === 'attached' && engine.movingCleanly,
    cooldown:
      lastLeft && cooldownTicks > 0 ? { anchorId: lastLeft.id, ticksLeft: cooldownTicks } : null,
    anchors,
    shelves,
  };
}

export function legalActions(engine: Engine): Action[] {
  if (engine.live) return [HOLD, FREE, END_RUN];
  return engine.started ? [] : [START];
}
