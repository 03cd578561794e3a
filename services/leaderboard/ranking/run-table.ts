import { setImmediate as turn } from 'node:timers/promises';
import { withRoom } from './columns';

/** A place in board order: higher score, then higher tie-break, then the earlier submission. */
export interface RankKey {
  score: number;
  tieBreak: number;
  position: number;
}

/** What ranking needs to know of each run, in columns. A run is known by its slot, from 1. */
export class RunTable {
  private count = 0;
  score = new Float64Array(64);
  tieBreak = new Float64Array(64);
  position = new Float64Array(64);
  /** Of the submission, in days since 1970 in UTC. Every period is made of whole days. */
  day = new Uint32Array(64);
  player = new Uint32Array(64);
  /** Each player's slots form a chain, newest first, that starts in `newest`. */
  private earlier = new Uint32Array(64);
  private newest = new Uint32Array(64);

  add(key: RankKey, day: number, player: number): number {
    const slot = ++this.count;
    if (slot === this.score.length) {
      for (const column of ['score', 'tieBreak', 'position'] as const)
        this[column] = withRoom(this[column], slot + 1);
      for (const column of ['day', 'player', 'earlier'] as const)
        this[column] = withRoom(this[column], slot + 1);
    }
    this.score[slot] = key.score;
    this.tieBreak[slot] = key.tieBreak;
    this.position[slot] = key.position;
    this.day[slot] = day;
    this.player[slot] = player;
    this.newest = withRoom(this.newest, player + 1);
    this.earlier[slot] = this.newest[player];
    this.newest[player] = slot;
    return slot;
  }

  keyOf(slot: number): RankKey {
    return {
      score: this.score[slot],
      tieBreak: this.tieBreak[slot],
      position: this.position[slot],
    };
  }

  isAhead(slot: number, key: RankKey): boolean {
    if (this.score[slot] !== key.score) return this.score[slot] > key.score;
    if (this.tieBreak[slot] !== key.tieBreak) return this.tieBreak[slot] > key.tieBreak;
    return this.position[slot] < key.position;
  }

  /** Into board order. A merge sort, since unlike the built-in one it can pause between passes. */
  async sort(slots: Uint32Array): Promise<Uint32Array> {
    let [from, to]: Uint32Array[] = [slots, new Uint32Array(slots.length)];
    for (let width = 1; width < slots.length; width *= 2) {
      for (let start = 0; start < slots.length; start += 2 * width)
        this.merge(from, to, start, width);
      [from, to] = [to, from];
      await turn();
    }
    return from;
  }

  slotsOf(player: number): number[] {
    const slots: number[] = [];
    for (let slot = this.newest[player]; slot; slot = this.earlier[slot]) slots.push(slot);
    return slots;
  }

  private merge(from: Uint32Array, to: Uint32Array, start: number, width: number): void {
    const { score, tieBreak, position } = this;
    const middle = Math.min(start + width, from.length);
    const end = Math.min(middle + width, from.length);
    let left = start;
    let right = middle;
    while (left < middle && right < end) {
      const a = from[left];
      const b = from[right];
      const lead = score[a] - score[b] || tieBreak[a] - tieBreak[b] || position[b] - position[a];
      to[start++] = from[lead > 0 ? left++ : right++];
    }
    while (left < middle) to[start++] = from[left++];
    while (right < end) to[start++] = from[right++];
  }
}
