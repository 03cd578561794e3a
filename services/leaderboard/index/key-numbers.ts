import { randomInt } from 'node:crypto';
import { ByteWriter, isAt, type Span } from './bytes';
import { withRoom } from './columns';

/**
 * Numbers texts from 1. It is a hash table over one byte array: a Map of a million strings
 * would take four times the memory, all of it for the garbage collector to walk.
 */
export class KeyNumbers {
  count = 0;
  /** Every key's UTF-8, end to end. Key `id` lies from `ends[id - 1]` to `ends[id]`. */
  private readonly keys = new ByteWriter();
  private ends = new Uint32Array(64);
  /** Pairs of an id, or 0, and its key's hash. Open addressing, at most three quarters full. */
  private buckets = new Int32Array(128);
  /** So that nobody can prepare names that collide. */
  private readonly salt = randomInt(2 ** 31);
  private readonly scratch = new ByteWriter();

  /** 0 if the key is not known. */
  find(key: string): number {
    const span = this.spanOf(key);
    return this.buckets[this.bucketOf(span, this.hashOf(span))];
  }

  intern(key: string | Span): number {
    const span = typeof key === 'string' ? this.spanOf(key) : key;
    const hash = this.hashOf(span);
    const bucket = this.bucketOf(span, hash);
    if (this.buckets[bucket]) return this.buckets[bucket];

    const id = ++this.count;
    this.keys.raw(span);
    this.ends = withRoom(this.ends, id + 1);
    this.ends[id] = this.keys.end;
    this.buckets[bucket] = id;
    this.buckets[bucket + 1] = hash;
    if (8 * id > 3 * this.buckets.length) this.grow();
    return id;
  }

  keyOf(id: number): string {
    return this.keys.bytes.toString('utf8', this.ends[id - 1], this.ends[id]);
  }

  bytesOf(id: number): Span {
    return { bytes: this.keys.bytes, start: this.ends[id - 1], end: this.ends[id] };
  }

  private spanOf(key: string): Span {
    const { scratch } = this;
    scratch.end = 0;
    scratch.reserve(3 * key.length);
    return { bytes: scratch.bytes, start: 0, end: scratch.bytes.write(key) };
  }

  private hashOf({ bytes, start, end }: Span): number {
    let hash = this.salt;
    for (let at = start; at < end; at++) {
      hash = Math.imul(hash ^ bytes[at], 0x5bd1e995);
      hash ^= hash >>> 15;
    }
    return hash;
  }

  /** The bucket that holds this key's id, or the empty one where it would go. */
  private bucketOf(key: Span, hash: number): number {
    const { buckets, ends } = this;
    const mask = buckets.length - 2;
    for (let bucket = hash & mask; ; bucket = (bucket + 2) & mask) {
      const id = buckets[bucket];
      if (!id) return bucket;
      if (buckets[bucket + 1] !== hash || ends[id] - ends[id - 1] !== key.end - key.start) continue;
      if (isAt(key, this.keys.bytes, ends[id - 1])) return bucket;
    }
  }

  private grow(): void {
    const old = this.buckets;
    const buckets = (this.buckets = new Int32Array(2 * old.length));
    const mask = buckets.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (!old[from]) continue;
      let bucket = old[from + 1] & mask;
      while (buckets[bucket]) bucket = (bucket + 2) & mask;
      buckets[bucket] = old[from];
      buckets[bucket + 1] = old[from + 1];
    }
  }
}
