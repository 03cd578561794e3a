import type { RunTable } from './run-table';

/**
 * The slot of each player's best run on one board. It is a hash table of slots alone, since a slot
 * tells its player, and so it grows with the board and not with the number of all players.
 */
export class Bests {
  /** Open addressing, at most three quarters full. A negative slot only holds its player's place. */
  private buckets = new Int32Array(4);
  private used = 0;

  constructor(private readonly runs: RunTable) {}

  /** 0 if they have none. */
  of(player: number): number {
    return Math.max(0, this.buckets[this.bucketOf(player)]);
  }

  set(slot: number): void {
    const bucket = this.bucketOf(this.runs.player[slot]);
    if (!this.buckets[bucket]) this.used++;
    this.buckets[bucket] = slot;
    if (4 * this.used > 3 * this.buckets.length) this.grow();
  }

  unset(slot: number): void {
    this.buckets[this.bucketOf(this.runs.player[slot])] = -slot;
  }

  private bucketOf(player: number): number {
    const { buckets, runs } = this;
    const mask = buckets.length - 1;
    // Fibonacci hashing: the top bits of the product spread neighbouring numbers evenly.
    let bucket = Math.imul(player, 0x9e3779b9) >>> Math.clz32(mask);
    while (buckets[bucket] && runs.player[Math.abs(buckets[bucket])] !== player)
      bucket = (bucket + 1) & mask;
    return bucket;
  }

  private grow(): void {
    const old = this.buckets;
    this.buckets = new Int32Array(2 * old.length);
    this.used = 0;
    for (const slot of old) if (slot > 0) this.set(slot);
  }
}
