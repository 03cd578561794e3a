import {
  type Anchor,
  type Band,
  BAND_HEIGHT,
  bandOfId,
  firstIdOf,
  generateBand,
  type Shelf,
} from './generator';
import { triangle } from './stages';

/** Enough for all that an observation lists, and a long flight either way. A power of two. */
const CACHED_BANDS = 16;

export function hookX(anchor: Anchor, tick: number): number {
  if (anchor.amplitude === 0) return anchor.restX;
  return anchor.restX + anchor.amplitude * triangle(tick + anchor.phase, anchor.period);
}

export function bandAt(y: number): number {
  return Math.max(0, Math.floor(y / BAND_HEIGHT));
}

/** A seed's endless shaft. It remembers only a few bands, and builds others again when asked. */
export class World {
  private readonly bands = new Array<Band>(CACHED_BANDS);
  private readonly indexes = new Array<number>(CACHED_BANDS).fill(-1);

  constructor(private readonly seed: number) {}

  band(index: number): Band {
    const slot = index & (CACHED_BANDS - 1);
    if (this.indexes[slot] !== index) {
      this.bands[slot] = generateBand(this.seed, index);
      this.indexes[slot] = index;
    }
    return this.bands[slot];
  }

  anchor(id: number): Anchor {
    const band = bandOfId(id);
    return this.band(band).anchors[id - firstIdOf(band)];
  }

  /** The id of the lowest anchor at or above `y`. */
  firstIdFrom(y: number): number {
    const band = bandAt(y);
    for (const anchor of this.band(band).anchors) if (anchor.y >= y) return anchor.id;
    return firstIdOf(band + 1);
  }

  /** The anchors from `low` to `high`, both included. */
  anchorsBetween(low: number, high: number): Anchor[] {
    const found: Anchor[] = [];
    for (let band = bandAt(low), last = bandAt(high); band <= last; band++) {
      const { anchors } = this.band(band);
      for (let index = 0; index < anchors.length; index++) {
        const anchor = anchors[index];
        if (anchor.y >= low && anchor.y <= high) found.push(anchor);
      }
    }
    return found;
  }

  /** The shelves with any part from `low` to `high`. */
  shelvesBetween(low: number, high: number): Shelf[] {
    const found: Shelf[] = [];
    for (let band = bandAt(low), last = bandAt(high); band <= last; band++) {
      const { shelves } = this.band(band);
      for (let index = 0; index < shelves.length; index++) {
        const shelf = shelves[index];
        if (shelf.y1 >= low && shelf.y0 <= high) found.push(shelf);
      }
    }
    return found;
  }
}

/** The snags that a run has spent. Those under the water stay in here, where they cost no time. */
export class SpentSnags {
  private readonly inOrderSpent: number[];

  constructor(private readonly lowestFirst: number[] = []) {
    this.inOrderSpent = [...lowestFirst];
  }

  get count(): number {
    return this.inOrderSpent.length;
  }

  has(id: number): boolean {
    const place = this.placeOf(id);
    return place < this.count && this.lowestFirst[place] === id;
  }

  add(id: number): void {
    const place = this.placeOf(id);
    if (place === this.count) this.lowestFirst.push(id);
    else this.lowestFirst.splice(place, 0, id);
    this.inOrderSpent.push(id);
  }

  /** Forgets all but the first `count`. */
  rewind(count: number): void {
    while (this.count > count) this.lowestFirst.splice(this.placeOf(this.inOrderSpent.pop()!), 1);
  }

  /** Those from `firstId` up, in order of height. */
  from(firstId: number): number[] {
    return this.lowestFirst.slice(this.placeOf(firstId));
  }

  /** How many are lower than `id`. It looks from the top, which is where the body nearly always is. */
  private placeOf(id: number): number {
    let place = this.lowestFirst.length;
    while (place > 0 && this.lowestFirst[place - 1] >= id) place--;
    return place;
  }
}
