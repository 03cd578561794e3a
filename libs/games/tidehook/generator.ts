import { Random } from '../random';
import { OPENING, REACH, SHAFT_WIDTH } from './constants';
import { STAGE_HEIGHT, stageAt, STAGES, type Terrain } from './stages';

export const BAND_HEIGHT = 480;

export type AnchorKind = 'ring' | 'snag' | 'kelp' | 'lamp';

/** Ids count up from 0 without gaps, in order of height. The last three fields are 0 but for lamps. */
export interface Anchor {
  readonly id: number;
  readonly kind: AnchorKind;
  readonly y: number;
  readonly restX: number;
  readonly amplitude: number;
  readonly period: number;
  readonly phase: number;
}

/** Has the id of the anchor just under it. */
export interface Shelf {
  readonly id: number;
  readonly x0: number;
  readonly x1: number;
  readonly y0: number;
  readonly y1: number;
}

/** Both lists are in order of height. */
export interface Band {
  readonly anchors: readonly Anchor[];
  readonly shelves: readonly Shelf[];
}

type Draft = { -readonly [Field in keyof Anchor]: Anchor[Field] };

const MIDDLE = SHAFT_WIDTH / 2;
const GATE_SPREAD = 50;
const Y_JITTER = 12;
/** Neighbours stay this close wherever their hooks sway, so each is in reach of the one below. */
const LONGEST_STEP = REACH - 2;
const SHELF = { thickness: 14, minLength: 40, maxLength: 90, clearance: 40 };

/** The bands that introduce something always show it, so that no seed goes without. */
const DEBUT_KINDS: readonly (AnchorKind | null)[] = [null, null, 'snag', 'kelp', 'lamp'];
const SHELF_DEBUT_BAND = 4;

const terrainOf = (band: number): Terrain => stageAt(band * BAND_HEIGHT);

/** From this band on the terrain no longer changes, and ids follow by arithmetic. */
const STEADY_BAND = Math.floor(((STAGES.length - 1) * STAGE_HEIGHT) / BAND_HEIGHT) + 1;
const STEADY_ANCHORS = terrainOf(STEADY_BAND).anchors;
const FIRST_IDS = [0];
for (let band = 0; band < STEADY_BAND; band++) {
  FIRST_IDS.push(FIRST_IDS[band] + terrainOf(band).anchors);
}

export function firstIdOf(band: number): number {
  if (band <= STEADY_BAND) return FIRST_IDS[band];
  return FIRST_IDS[STEADY_BAND] + (band - STEADY_BAND) * STEADY_ANCHORS;
}

export function bandOfId(id: number): number {
  const pastSteady = id - FIRST_IDS[STEADY_BAND];
  if (pastSteady >= 0) return STEADY_BAND + Math.floor(pastSteady / STEADY_ANCHORS);
  let band = 0;
  while (FIRST_IDS[band + 1] <= id) band++;
  return band;
}

function between(random: Random, min: number, max: number): number {
  return min + random.pick(max - min + 1);
}

function randomFor(seed: number, band: number): Random {
  return new Random(new Random(seed ^ Math.imul(band + 1, 0x9e3779b1)).next());
}

function ring(id: number, y: number, restX: number): Draft {
  return { id, kind: 'ring', y, restX, amplitude: 0, period: 0, phase: 0 };
}

/** A band's lowest anchor. It takes only the band's first draw, so the band below can aim for it. */
function gate(band: number, random: Random): Draft {
  const x = between(random, MIDDLE - GATE_SPREAD, MIDDLE + GATE_SPREAD);
  return ring(firstIdOf(band), band * BAND_HEIGHT + OPENING.ringY, band === 0 ? OPENING.x : x);
}

function kindFor(roll: number, { snag, kelp, lamp }: Terrain): AnchorKind {
  if (roll < snag) return 'snag';
  if (roll < snag + kelp) return 'kelp';
  return roll < snag + kelp + lamp ? 'lamp' : 'ring';
}

/** How far apart two neighbours may rest sideways. */
function leeway(lower: Anchor, upper: Anchor): number {
  const dy = upper.y - lower.y;
  const across = Math.floor(Math.sqrt(LONGEST_STEP * LONGEST_STEP - dy * dy));
  return across - lower.amplitude - upper.amplitude;
}

/** Walks up the band at random, never so far aside that the next gate is out of reach. */
function placeSideways(anchors: Draft[], nextGate: Anchor, spread: number, random: Random): void {
  let toGate = leeway(anchors[anchors.length - 1], nextGate);
  for (let slot = 1; slot < anchors.length; slot++) {
    toGate += leeway(anchors[slot - 1], anchors[slot]);
  }
  for (let slot = 1; slot < anchors.length; slot++) {
    const below = anchors[slot - 1];
    const step = leeway(below, anchors[slot]);
    toGate -= step;
    anchors[slot].restX = between(
      random,
      Math.max(MIDDLE - spread, below.restX - step, nextGate.restX - toGate),
      Math.min(MIDDLE + spread, below.restX + step, nextGate.restX + toGate),
    );
  }
}

/**
 * A shelf halfway between two neighbours, if one fits clear of the line between them. It juts from
 * the wall nearer the upper one, so a body that comes to rest on it has that anchor in reach.
 */
function shelfBetween(lower: Anchor, upper: Anchor, random: Random): Shelf | null {
  const onLeft = upper.restX <= MIDDLE;
  const room = ({ restX, amplitude }: Anchor) => (onLeft ? restX : SHAFT_WIDTH - restX) - amplitude;
  const length = Math.min(
    between(random, SHELF.minLength, SHELF.maxLength),
    Math.floor((room(lower) + room(upper)) / 2) - SHELF.clearance,
  );
  if (length < SHELF.minLength) return null;
  const x0 = onLeft ? 0 : SHAFT_WIDTH - length;
  const y0 = Math.floor((lower.y + upper.y - SHELF.thickness) / 2);
  return { id: lower.id, x0, x1: x0 + length, y0, y1: y0 + SHELF.thickness };
}

/** Builds the band that begins at `index * BAND_HEIGHT`, at the same cost for any index. */
export function generateBand(seed: number, index: number): Band {
  const terrain = terrainOf(index);
  const random = randomFor(seed, index);
  const first = gate(index, random);
  const anchors = [first];
  for (let slot = 1; slot < terrain.anchors; slot++) {
    const y = first.y + slot * Math.floor(BAND_HEIGHT / terrain.anchors);
    const anchor = ring(first.id + slot, y + between(random, -Y_JITTER, Y_JITTER), MIDDLE);
    const debut = slot === 2 && index < DEBUT_KINDS.length ? DEBUT_KINDS[index] : null;
    const rolled = kindFor(random.pick(100), terrain);
    anchor.kind = debut ?? rolled;
    if (anchor.kind === 'lamp') {
      anchor.amplitude = between(random, 20, 40);
      anchor.period = between(random, 90, 150);
      anchor.phase = random.pick(anchor.period);
    }
    anchors.push(anchor);
  }
  placeSideways(anchors, gate(index + 1, randomFor(seed, index + 1)), terrain.spread, random);

  const shelves: Shelf[] = [];
  for (let slot = 1; slot < anchors.length; slot++) {
    const wanted = random.pick(100) < terrain.shelf || (index === SHELF_DEBUT_BAND && slot === 1);
    const shelf = wanted ? shelfBetween(anchors[slot - 1], anchors[slot], random) : null;
    if (shelf === null) continue;
    shelves.push(shelf);
    // The way off a shelf must not be one that can be used up.
    if (anchors[slot].kind === 'snag') anchors[slot].kind = 'ring';
  }
  return { anchors, shelves };
}
