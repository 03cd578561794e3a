import { BOARD_LIMITS } from '#contracts';
import type { RankKey, RunTable } from './run-table';
import { nextTurn } from './turns';

/** Board order: the better score, then the higher tie-break, then the earlier submission. */
export class Order {
  private readonly sign: number;

  constructor(
    readonly runs: RunTable,
    private readonly lowerIsBetter = false,
  ) {
    this.sign = lowerIsBetter ? -1 : 1;
  }

  /** Where higher is better, 0 means that nothing was played. */
  ranks(score: number): boolean {
    return score > 0 || this.lowerIsBetter;
  }

  keyOf(slot: number): RankKey {
    const { score, tieBreak, position } = this.runs;
    return { score: score[slot], tieBreak: tieBreak[slot], position: position[slot] };
  }

  isAhead(slot: number, key: RankKey): boolean {
    const { score, tieBreak, position } = this.runs;
    if (score[slot] !== key.score) return this.sign * (score[slot] - key.score) > 0;
    if (tieBreak[slot] !== key.tieBreak) return tieBreak[slot] > key.tieBreak;
    return position[slot] < key.position;
  }

  /** Negative if the first is ahead, as `Array.sort` wants it. */
  compare(a: number, b: number): number {
    const { score, tieBreak, position } = this.runs;
    return (
      this.sign * (score[b] - score[a]) || tieBreak[b] - tieBreak[a] || position[a] - position[b]
    );
  }

  /** A merge sort, since unlike the built-in one it can pause between passes. */
  async sort(slots: Uint32Array): Promise<Uint32Array> {
    let [from, to]: Uint32Array[] = [slots, new Uint32Array(slots.length)];
    for (let width = 1; width < slots.length; width *= 2) {
      for (let start = 0; start < slots.length; start += 2 * width)
        this.merge(from, to, start, width);
      [from, to] = [to, from];
      if (slots.length > BOARD_LIMITS.sliceRuns) await nextTurn();
    }
    return from;
  }

  private merge(from: Uint32Array, to: Uint32Array, start: number, width: number): void {
    const middle = Math.min(start + width, from.length);
    const end = Math.min(middle + width, from.length);
    let left = start;
    let right = middle;
    while (left < middle && right < end)
      to[start++] = from[this.compare(from[left], from[right]) < 0 ? left++ : right++];
    while (left < middle) to[start++] = from[left++];
    while (right < end) to[start++] = from[right++];
  }
}
