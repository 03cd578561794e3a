export const MAX_SEED = 0xffffffff;

export function isSeed(value: unknown): value is number {
  return typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= MAX_SEED;
}

export function assertSeed(seed: number): void {
  if (!isSeed(seed)) throw new RangeError(`A seed is an integer from 0 to ${MAX_SEED}.`);
}

/** mulberry32. `new Random(other.state)` carries on from where `other` stands. */
export class Random {
  /** Held signed, so that engines keep it as a small integer. */
  state: number;

  constructor(seed: number) {
    this.state = seed | 0;
  }

  /** The next output, from 0 to 2^32 - 1. */
  next(): number {
    const state = (this.state = (this.state + 0x6d2b79f5) | 0);
    const once = Math.imul(state ^ (state >>> 15), state | 1);
    const twice = once ^ (once + Math.imul(once ^ (once >>> 7), once | 61));
    return (twice ^ (twice >>> 14)) >>> 0;
  }

  /** From 0 up to, but not including, 1. */
  draw(): number {
    return this.next() / 0x100000000;
  }

  /** An index into `count` items. */
  pick(count: number): number {
    return Math.floor(this.draw() * count);
  }
}
