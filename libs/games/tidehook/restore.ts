import type { Parsed } from '../game';
import { reject } from '../input';
import { MAX_SEED } from '../random';
import { check, checkSame, Impossible, integer, number, record } from './checks';
import * as K from './constants';
import { Engine } from './engine';
import type { Anchor } from './generator';
import { isInShelf } from './shelves';
import { STAGES } from './stages';
import { snapshotOf, toState } from './state';
import { SpentSnags } from './world';

/** Rebuilds a run from a token's snapshot. */
export function fromSnapshot(snapshot: unknown): Parsed<Engine> {
  return restore(snapshot, 'stateToken', snapshotOf);
}

export function fromState(state: unknown): Parsed<Engine> {
  return restore(state, 'state', toState);
}

function restore(value: unknown, name: string, print: (engine: Engine) => object): Parsed<Engine> {
  try {
    const fields = record(value, 'it');
    check(fields.rulesVersion === K.RULES_VERSION, `rulesVersion must be ${K.RULES_VERSION}`);
    const engine = new Engine(integer(fields.seed, 'seed', 0, MAX_SEED));
    engine.started = fields.status !== 'waiting';
    if (fields.tick !== 0) {
      check(engine.started, 'tick must be 0 while waiting');
      restoreClimb(engine, fields);
      restorePoints(engine, fields);
      restoreRope(engine, fields);
    }
    restoreEnd(engine, fields.endReason);
    // Printing it again checks the world, unknown fields and whatever follows from other fields.
    checkSame(fields, print(engine), '');
    return { ok: true, value: engine };
  } catch (error) {
    if (!(error instanceof Impossible)) throw error;
    return reject('invalid_state', `${name} is invalid: ${error.message}.`);
  }
}

/** Over a year of play, and small enough that anchor ids stay 32-bit integers. */
const MAX_TICK = 1e9;
/** More than the body moves in a tick at full speed. */
const MAX_STRIDE = 24;
/** How far a shelf, or a lamp that sways away from one, can hold the body beyond its rope. */
const MAX_STRETCH = 120;
/** More anchors than any one tick can account for skipping. */
const MAX_SKIPS_PER_TICK = 5;
/** Room for rounding, as a factor. */
const ROUNDING = 1.000001;
const LAST_STAGE = STAGES[STAGES.length - 1];

function restoreClimb(engine: Engine, fields: Record<string, unknown>): void {
  const tick = (engine.tick = integer(fields.tick, 'tick', 0, MAX_TICK));
  const ceiling = K.OPENING.y + MAX_STRIDE * tick;
  engine.bestHeight = number(fields.bestHeight, 'bestHeight', K.OPENING.y, ceiling);
  engine.enterStage();
  const leastRise = (STAGES[0].waterSpeed * K.DT * tick) / ROUNDING;
  const mostRise = K.LEASH_FACTOR * LAST_STAGE.waterSpeed * K.DT * tick * ROUNDING;
  const { waterY } = K.OPENING;
  engine.waterY = number(fields.waterY, 'waterY', waterY + leastRise, waterY + mostRise);

  const { x, y, vx, vy } = record(fields.body, 'body');
  const { body } = engine;
  const speed = K.MAX_SPEED * ROUNDING;
  body.x = number(x, 'body.x', K.BODY_RADIUS, K.SHAFT_WIDTH - K.BODY_RADIUS);
  body.y = number(y, 'body.y', engine.floorY, engine.bestHeight);
  body.vx = number(vx, 'body.vx', -speed, speed);
  body.vy = number(vy, 'body.vy', -speed, speed);
  check(body.vx * body.vx + body.vy * body.vy <= speed * speed, 'body is over the speed limit');
  const shelves = engine.world.shelvesBetween(body.y - K.BODY_RADIUS, body.y + K.BODY_RADIUS);
  check(!shelves.some((shelf) => isInShelf(shelf, body.x, body.y)), 'body is inside a shelf');

  const { swingDirection } = fields;
  check(swingDirection === 1 || swingDirection === -1, 'swingDirection must be 1 or -1');
  engine.swingDirection = swingDirection;
}

function restorePoints(engine: Engine, fields: Record<string, unknown>): void {
  const scoring = record(fields.scoring, 'scoring');
  const points = (field: string, unit: number, least: number, mostPerTick: number) => {
    const name = `scoring.${field}`;
    const value = integer(scoring[field], name, unit * least, unit * mostPerTick * engine.tick);
    check(value % unit === 0, `${name} must be a multiple of ${unit}`);
    return value;
  };
  engine.chain = integer(fields.chain, 'chain', 0, K.CHAIN_MAX);
  engine.cleanPoints = points('cleanReleases', K.POINTS.chain, engine.chain, K.CHAIN_MAX);
  engine.skipPoints = points('skips', K.POINTS.skip, 0, MAX_SKIPS_PER_TICK);
  engine.skimPoints = points('skims', K.POINTS.skim, 0, 1);
}

function restoreRope(engine: Engine, fields: Record<string, unknown>): void {
  const { world } = engine;
  const highestId = world.firstIdFrom(engine.bestHeight + K.REACH + 1) - 1;
  const anchor = (id: unknown, name: string, lowestId: number): Anchor =>
    world.anchor(integer(id, name, lowestId, highestId));

  restoreSpent(engine, fields.spentSnags, highestId);

  const { lastLeftId } = fields;
  const left = (engine.lastLeft = lastLeftId === null ? null : anchor(lastLeftId, 'lastLeftId', 0));
  const mostCooldown = left ? K.COOLDOWN_TICKS : 0;
  engine.cooldownTicks = integer(fields.cooldownTicks, 'cooldownTicks', 0, mostCooldown);
  if (left?.kind === 'snag' && left.y >= engine.floorY) {
    check(engine.spent.has(left.id), 'the snag last left must be in spentSnags');
  }

  if (fields.tether === null) {
    check(left !== null, 'lastLeftId must be set while flying');
    engine.held = null;
    return;
  }
  const { anchorId, ropeLength, kelpTicksLeft } = record(fields.tether, 'tether');
  const held = (engine.held = anchor(anchorId, 'tether.anchorId', 0));
  engine.ropeLength = number(ropeLength, 'tether.ropeLength', K.MIN_ROPE, K.REACH);
  check(engine.distanceTo(held) <= engine.ropeLength + MAX_STRETCH, 'body is beyond its rope');
  check(!engine.spent.has(held.id), 'tether is on a spent snag');
  if (held.kind === 'kelp') {
    const most = STAGES[0].kelpHoldTicks;
    engine.kelpTicksLeft = integer(kelpTicksLeft, 'tether.kelpTicksLeft', 1, most);
  }
}

/**
 * Only the anchors in view are checked to be snags, since each of the others would cost a band.
 * Those have no effect on the run until they are in view too.
 */
function restoreSpent(engine: Engine, ids: unknown, highestId: number): void {
  check(Array.isArray(ids), 'spentSnags must be a list');
  check(ids.length <= K.MAX_SPENT_SNAGS, `spentSnags has over ${K.MAX_SPENT_SNAGS} entries`);
  check(ids.length <= engine.tick, 'spentSnags has more entries than there were ticks');
  const { world, body } = engine;
  const firstInView = world.firstIdFrom(body.y - K.VIEW_RANGE);
  const firstAboveView = world.firstIdFrom(body.y + K.VIEW_RANGE + 1);
  let lowestId = world.firstIdFrom(engine.floorY);
  for (let index = 0; index < ids.length; index++) {
    const id = ids[index];
    // The same test twice, so that only an entry which fails has its name made.
    if (!Number.isInteger(id) || id < lowestId || id > highestId) {
      integer(id, `spentSnags[${index}]`, lowestId, highestId);
    }
    if (id >= firstInView && id < firstAboveView) {
      check(world.anchor(id).kind === 'snag', `spentSnags[${index}] is not a snag`);
    }
    lowestId = id + 1;
  }
  engine.spent = new SpentSnags([...ids]);
}

function restoreEnd(engine: Engine, endReason: unknown): void {
  if (engine.body.y - K.BODY_RADIUS <= engine.waterY) engine.endReason = 'water';
  else if (engine.started && endReason === 'endRun') engine.endReason = 'endRun';
}
