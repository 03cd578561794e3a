import { randomInt } from 'node:crypto';
import { withRoom } from './columns';

/**
 * Numbers player keys from 1. It is a hash table over one byte array: a Map of a million strings
 * would take four times the memory, all of it for the garbage collector to walk.
 */
export class PlayerIds {
  private count = 0;
  /** Every key's UTF-8, end to end. Key `id` lies from `ends[id - 1]` to `ends[id]`. */
  private bytes = new Uint8Array(1024);
  private ends = new Uint32Array(64);
  /** Ids, or 0. Open addressing, never over half full. */
  private buckets = new Uint32Array(64);
  /** So that nobody can prepare names that collide. */
  private readonly salt = randomInt(2 ** 32);
  private readonly encoder = new TextEncoder();

  /** 0 if the key is not known. */
  find(key: string): number {
    return this.buckets[this.bucketOf(this.ends[this.count], this.stage(key))];
  }

  intern(key: string): number {
    const end = this.stage(key);
    const bucket = this.bucketOf(this.ends[this.count], end);
    if (this.buckets[bucket]) return this.buckets[bucket];

    const id = ++this.count;
    this.ends = withRoom(this.ends, id + 1);
    this.ends[id] = end;
    this.buckets[bucket] = id;
    if (2 * id > this.buckets.length) this.rehash();
    return id;
  }

  keyOf(id: number): string {
    return Buffer.from(this.bytes.buffer).toString('utf8', this.ends[id - 1], this.ends[id]);
  }

  /** Writes the key after the last one, where it stays only if `intern` keeps it. Gives its end. */
  private stage(key: string): number {
    const start = this.ends[this.count];
    this.bytes = withRoom(this.bytes, start + 3 * key.length);
    return start + this.encoder.encodeInto(key, this.bytes.subarray(start)).written;
  }

  /** The bucket that holds these bytes' id, or the empty one where it would go. */
  private bucketOf(start: number, end: number): number {
    let hash = this.salt;
    for (let at = start; at < end; at++) {
      hash = Math.imul(hash ^ this.bytes[at], 0x5bd1e995);
      hash ^= hash >>> 15;
    }
    const mask = this.buckets.length - 1;
    let bucket = hash & mask;
    while (this.buckets[bucket] && !this.spells(this.buckets[bucket], start, end))
      bucket = (bucket + 1) & mask;
    return bucket;
  }

  private spells(id: number, start: number, end: number): boolean {
    let at = this.ends[id - 1];
    if (this.ends[id] - at !== end - start) return false;
    while (start < end) if (this.bytes[at++] !== this.bytes[start++]) return false;
    return true;
  }

  private rehash(): void {
    this.buckets = new Uint32Array(2 * this.buckets.length);
    for (let id = 1; id <= this.count; id++)
      this.buckets[this.bucketOf(this.ends[id - 1], this.ends[id])] = id;
  }
}
