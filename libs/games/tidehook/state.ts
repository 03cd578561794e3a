import { RULES_VERSION } from './constants';
import type { EndReason, Engine, Status } from './engine';
import type { SwingDirection } from './motion';
import { type Observation, surroundingsOf, type Tether, tetherOf } from './observation';
import type { Body } from './shelves';

/** All of a run that its seed does not give. A token holds exactly this. */
export interface Snapshot {
  rulesVersion: number;
  seed: number;
  status: Status;
  endReason: EndReason | null;
  tick: number;
  body: Body;
  swingDirection: SwingDirection;
  bestHeight: number;
  waterY: number;
  chain: number;
  scoring: { cleanReleases: number; skips: number; skims: number };
  tether: Tether | null;
  lastLeftId: number | null;
  cooldownTicks: number;
  /** Every spent snag still in the world, lowest first. */
  spentSnags: number[];
}

export type State = Snapshot & Pick<Observation, 'anchors' | 'shelves'>;

export function snapshotOf(engine: Engine): Snapshot {
  return {
    rulesVersion: RULES_VERSION,
    seed: engine.seed,
    status: engine.status,
    endReason: engine.endReason,
    tick: engine.tick,
    body: { ...engine.body },
    swingDirection: engine.swingDirection,
    bestHeight: engine.bestHeight,
    waterY: engine.waterY,
    chain: engine.chain,
    scoring: {
      cleanReleases: engine.cleanPoints,
      skips: engine.skipPoints,
      skims: engine.skimPoints,
    },
    tether: tetherOf(engine),
    lastLeftId: engine.lastLeft && engine.lastLeft.id,
    cooldownTicks: engine.cooldownTicks,
    spentSnags: engine.spent.from(engine.world.firstIdFrom(engine.floorY)),
  };
}

export function toState(engine: Engine): State {
  return { ...snapshotOf(engine), ...surroundingsOf(engine) };
}
