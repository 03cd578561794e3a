import { assertSeed } from '../random';
import type { Action } from './actions';
import * as constants from './constants';
import type { Anchor, Shelf } from './generator';
import { keepInShaft, risen, type SwingDirection, travel } from './motion';
import {
  type Body,
  type Box,
  bumpShelves,
  crossesShelf,
  type Point,
  shrinkClearOf,
} from './shelves';
import { draughtAt, type Stage, STAGE_HEIGHT, stageAt, stageNumberAt, STAGES } from './stages';
import { hookX, SpentSnags, World } from './world';

// Local copies, which V8 folds into compiled code as it cannot imported ones.
const {
  BODY_RADIUS,
  CHAIN_MAX,
  CLEAN_SPEED,
  COOLDOWN_TICKS,
  DT,
  MIN_RISE,
  MIN_ROPE,
  OPENING,
  POINTS,
  PRUNE_DEPTH,
  REACH,
  SHAFT_WIDTH,
  SKIM_GAP,
} = constants;

export type Status = 'waiting' | 'attached' | 'flying' | 'over';
export type EndReason = 'water' | 'endRun';

/** The body may stray this far before the lists of what is near it are made again. */
const NEARBY_SLACK = 400;
/** Further than any rope reaches, with room for one tick's movement. */
const NEARBY_RANGE = NEARBY_SLACK + REACH + 60;

class ScratchPoint implements Point {
  x = NaN;
  y = NaN;
}

class ScratchBox implements Box {
  x0 = NaN;
  x1 = NaN;
  y0 = NaN;
  y1 = NaN;
}

// Set and used within one call, so all runs can share them.
const from = new ScratchPoint();
const calm = new ScratchBox();

class MovingBody implements Body {
  x: number = OPENING.x;
  y: number = OPENING.y;
  vx = 0;
  vy = 0;
}

/** The rules of Tidehook. Read its fields freely, and change them only through `act` and `step`. */
export class Engine {
  readonly world: World;
  readonly body: Body = new MovingBody();
  spent = new SpentSnags();
  started = false;
  endReason: EndReason | null = null;
  tick = 0;
  bestHeight: number = OPENING.y;
  stage: Stage = stageAt(OPENING.y);
  waterY: number = OPENING.waterY;
  swingDirection: SwingDirection = 1;
  chain = 0;
  cleanPoints = 0;
  skipPoints = 0;
  skimPoints = 0;
  /** The anchor on the rope. The next two fields mean nothing without one. */
  held: Anchor | null;
  ropeLength: number = OPENING.ringY - OPENING.y;
  kelpTicksLeft = 0;
  /** The anchor last left, which is also the one that the cooldown bars. */
  lastLeft: Anchor | null = null;
  cooldownTicks = 0;

  /** Where a hook is. Set and used within a tick. */
  readonly hook: Point = new ScratchPoint();

  // Caches, which keep the cost of a tick the same at any height.
  private nextStageY = STAGE_HEIGHT;
  private nearbyY = -Infinity;
  private nearbyAnchors: readonly Anchor[] = [];
  private nearbyShelves: readonly Shelf[] = [];

  constructor(readonly seed: number) {
    assertSeed(seed);
    this.world = new World(seed);
    this.held = this.world.anchor(0);
  }

  get live(): boolean {
    return this.started && this.endReason === null;
  }

  get status(): Status {
    if (!this.live) return this.started ? 'over' : 'waiting';
    return this.held ? 'attached' : 'flying';
  }

  get heightPoints(): number {
    return Math.floor(this.bestHeight - OPENING.y);
  }

  get score(): number {
    return this.heightPoints + this.cleanPoints + this.skipPoints + this.skimPoints;
  }

  /** The sideways acceleration of the next tick, if the rope is taut. */
  get draught(): number {
    return draughtAt(this.tick, this.stage);
  }

  /** Anchors and shelf tops under this height have left the world. */
  get floorY(): number {
    return this.waterY - PRUNE_DEPTH;
  }

  /** Whether leaving a rope at the present velocity is a clean release. */
  get movingCleanly(): boolean {
    const { vx, vy } = this.body;
    if (vy <= 0 || Math.sqrt(vx * vx + vy * vy) < CLEAN_SPEED) return false;
    const ratio = Math.abs(vx) / vy;
    return ratio >= this.stage.cleanMin && ratio <= this.stage.cleanMax;
  }

  /** The anchor that a grab would catch, leaving out the one held. */
  candidate(): Anchor | null {
    this.keepNearbyFresh();
    const { body, nearbyAnchors } = this;
    const heldId = this.held === null ? -1 : this.held.id;
    const coolingId = this.cooldownTicks > 0 && this.lastLeft !== null ? this.lastLeft.id : -1;
    let best: Anchor | null = null;
    let bestDistance = Infinity;
    for (let index = 0; index < nearbyAnchors.length; index++) {
      const anchor = nearbyAnchors[index];
      const rise = anchor.y - body.y;
      if (rise > REACH) break;
      if (rise < MIN_RISE || anchor.id === heldId || anchor.id === coolingId) continue;
      const distance = this.distanceTo(anchor);
      if (distance > REACH || distance >= bestDistance) continue;
      if (anchor.kind === 'snag' && this.spent.has(anchor.id)) continue;
      if (this.isHidden(anchor)) continue;
      best = anchor;
      bestDistance = distance;
    }
    return best;
  }

  distanceTo(anchor: Anchor): number {
    const dx = this.body.x - hookX(anchor, this.tick);
    const dy = this.body.y - anchor.y;
    return Math.sqrt(dx * dx + dy * dy);
  }

  /** Applies an action, or returns false and changes nothing if the status does not allow it. */
  act(action: Action): boolean {
    if (action.type === 'tick') return this.step(action.hold);
    if (action.type === 'start' ? this.started : !this.live) return false;
    if (action.type === 'start') this.started = true;
    else this.endReason = 'endRun';
    return true;
  }

  /** Simulates one tick, or returns false if the run is not live. */
  step(hold: boolean): boolean {
    return this.play(hold, 1) === 1;
  }

  /** @internal `step`, so many times, as a log has it. Returns how many ticks were simulated. */
  play(hold: boolean, ticks: number): number {
    let played = 0;
    while (played < ticks && this.live) played += this.playStretch(hold, ticks - played);
    return played;
  }

  /** Lets `explore` play on, then puts everything back. Unlike `clone`, its cost never grows. */
  lookAhead<T>(explore: () => T): T {
    const fields = { ...this };
    const { x, y, vx, vy } = this.body;
    const spentCount = this.spent.count;
    try {
      return explore();
    } finally {
      Object.assign(this, fields);
      Object.assign(this.body, { x, y, vx, vy });
      this.spent.rewind(spentCount);
    }
  }

  /** An independent copy. */
  clone(): Engine {
    const body = Object.assign(new MovingBody(), this.body);
    return Object.assign(new Engine(this.seed), this, {
      body,
      spent: new SpentSnags(this.spent.from(0)),
    });
  }

  /** @internal Brings `stage` up to `bestHeight`. Public only for restoring a state. */
  enterStage(): void {
    this.stage = stageAt(this.bestHeight);
    const number = stageNumberAt(this.bestHeight);
    this.nextStageY = number < STAGES.length ? number * STAGE_HEIGHT : Infinity;
  }

  private takeInput(hold: boolean): void {
    if (hold && this.held === null) this.grab();
    if (this.cooldownTicks > 0) this.cooldownTicks--;
    if (!hold && this.held !== null) this.release(this.held, this.movingCleanly);
  }

  /** Plays one tick, or as many as pass with nothing but motion in all but the last. */
  private playStretch(hold: boolean, most: number): number {
    this.keepNearbyFresh();
    if (hold !== (this.held !== null) || this.cooldownTicks > 0) this.takeInput(hold);
    const { body, held, tick } = this;
    const onKelp = held !== null && held.kind === 'kelp';
    // A player who holds without a rope tries for one again on each tick.
    const steady = most > 1 && hold === (held !== null) && this.findCalm();
    travel(this, !steady ? 1 : onKelp ? Math.min(most, this.kelpTicksLeft) : most, calm, from);
    const ticks = this.tick - tick;
    this.cooldownTicks = Math.max(0, this.cooldownTicks - (ticks - 1));
    if (onKelp) this.kelpTicksLeft -= ticks - 1;

    keepInShaft(body);
    bumpShelves(this.nearbyShelves, body, from);
    if (held !== null) this.strainRope(held);
    this.raiseBestHeightAndWater();
    return ticks;
  }

  /** Sets `calm` to where the body meets no wall, shelf or new stage, and its rope no shelf. */
  private findCalm(): boolean {
    calm.x0 = BODY_RADIUS;
    calm.x1 = SHAFT_WIDTH - BODY_RADIUS;
    calm.y0 = this.nearbyY - NEARBY_SLACK;
    calm.y1 = Math.min(this.nearbyY + NEARBY_SLACK, this.nextStageY);
    return shrinkClearOf(this.nearbyShelves, calm, this.body, this.held);
  }

  /** Whether a shelf touches the line from the body to the anchor's hook. */
  private isHidden(anchor: Anchor): boolean {
    const { hook } = this;
    hook.x = hookX(anchor, this.tick);
    hook.y = anchor.y;
    return crossesShelf(this.nearbyShelves, this.body, hook);
  }

  private strainRope(held: Anchor): void {
    if (this.isHidden(held)) this.release(held, false);
    else if (held.kind === 'kelp' && --this.kelpTicksLeft === 0) {
      this.release(held, this.movingCleanly);
    }
  }

  private grab(): void {
    const anchor = this.candidate();
    if (anchor === null) return;
    this.held = anchor;
    this.ropeLength = Math.max(MIN_ROPE, this.distanceTo(anchor));
    this.kelpTicksLeft = this.stage.kelpHoldTicks;
    this.skipPoints += POINTS.skip * this.anchorsSkippedTo(anchor);
    if (this.body.y - BODY_RADIUS - this.waterY < SKIM_GAP) this.skimPoints += POINTS.skim;
  }

  /** Ids run in order of height without gaps, so a fall of any length is counted at once. */
  private anchorsSkippedTo(caught: Anchor): number {
    const left = this.lastLeft;
    if (left === null) return 0;
    if (left.y < this.floorY) return caught.id - this.world.firstIdFrom(this.floorY);
    return Math.max(0, Math.abs(caught.id - left.id) - 1);
  }

  private release(anchor: Anchor, clean: boolean): void {
    this.chain = clean ? Math.min(CHAIN_MAX, this.chain + 1) : 0;
    this.cleanPoints += POINTS.chain * this.chain;
    if (anchor.kind === 'snag') this.spent.add(anchor.id);
    this.held = null;
    this.lastLeft = anchor;
    this.cooldownTicks = COOLDOWN_TICKS;
  }

  private raiseBestHeightAndWater(): void {
    // Read first: a new stage takes effect from the next tick.
    const step = this.stage.waterSpeed * DT;
    if (this.body.y > this.bestHeight) this.bestHeight = this.body.y;
    if (this.bestHeight >= this.nextStageY) this.enterStage();
    this.waterY = risen(this.waterY, step, this.bestHeight);
    if (this.body.y - BODY_RADIUS <= this.waterY) this.endReason = 'water';
  }

  private keepNearbyFresh(): void {
    const strayed = this.body.y - this.nearbyY;
    if (strayed > NEARBY_SLACK || strayed < -NEARBY_SLACK) this.gatherNearby();
  }

  private gatherNearby(): void {
    const y = (this.nearbyY = this.body.y);
    this.nearbyAnchors = this.world.anchorsBetween(y - NEARBY_SLACK, y + NEARBY_RANGE);
    this.nearbyShelves = this.world.shelvesBetween(y - NEARBY_RANGE, y + NEARBY_RANGE);
  }
}
