import { withRoom } from './columns';
import type { Order } from './order';
import type { RankKey } from './run-table';

interface Block {
  slots: Uint32Array;
  size: number;
}

/**
 * Slots in board order, with the rank of a key and the slot at a rank both in logarithmic time. It
 * is a sorted list cut into blocks, so that an insert moves at most one block's worth of memory.
 * Keys are unique, as no two runs share a position, so a huge tie is no special case.
 */
export class RankIndex {
  size = 0;
  /** None is empty. */
  private readonly blocks: Block[] = [];
  /** How many slots lie before each block. Right for the first `counted` blocks; the rest on demand. */
  private readonly starts: number[] = [];
  private counted = 0;

  constructor(
    private readonly order: Order,
    private readonly blockSlots = 1024,
  ) {}

  /** Slots that arrive in board order are appended at constant cost, which is the bulk load. */
  insert(slot: number): void {
    const key = this.order.keyOf(slot);
    let index = this.blockFor(key);
    if (index === this.blocks.length) {
      if (index === 0 || this.blocks[index - 1].size === this.blockSlots)
        this.blocks.push({ slots: new Uint32Array(index ? this.blockSlots : 2), size: 0 });
      const last = this.makeRoom(this.blocks.length - 1);
      last.slots[last.size++] = slot;
    } else {
      if (this.blocks[index].size === this.blockSlots) {
        this.split(index);
        index = this.blockFor(key);
      }
      const block = this.makeRoom(index);
      const offset = this.offsetIn(block, key);
      block.slots.copyWithin(offset + 1, offset, block.size++);
      block.slots[offset] = slot;
      this.counted = Math.min(this.counted, index);
    }
    this.size++;
  }

  /** The slot must be in the index. */
  remove(slot: number): void {
    const key = this.order.keyOf(slot);
    const index = this.blockFor(key);
    const block = this.blocks[index];
    const offset = this.offsetIn(block, key);
    block.slots.copyWithin(offset, offset + 1, block.size--);
    if (block.size === 0) this.blocks.splice(index, 1);
    this.counted = Math.min(this.counted, index);
    this.size--;
  }

  /** A run with this key has this rank, less one. */
  countAhead(key: RankKey): number {
    const index = this.blockFor(key);
    if (index === this.blocks.length) return this.size;
    this.countThrough(index);
    return this.starts[index] + this.offsetIn(this.blocks[index], key);
  }

  /** As `Array.slice`, for bounds from 0. */
  slice(start: number, end: number): number[] {
    const slots: number[] = [];
    if (start < end) this.walk(start, (slot) => slots.push(slot) < end - start);
    return slots;
  }

  /** Visits the slots in order from an offset, for as long as `visit` returns true. */
  walk(start: number, visit: (slot: number) => boolean): void {
    if (start >= this.size) return;
    let index = 0;
    if (start > 0) {
      this.countThrough(this.blocks.length - 1);
      index = countWhile(this.blocks.length, (each) => this.starts[each] <= start) - 1;
    }
    for (let offset = start && start - this.starts[index]; index < this.blocks.length; offset = 0) {
      const { slots, size } = this.blocks[index++];
      while (offset < size) if (!visit(slots[offset++])) return;
    }
  }

  /** The first block that is not wholly ahead of the key; the number of blocks if all are. */
  private blockFor(key: RankKey): number {
    const { blocks, order } = this;
    const isAhead = (index: number): boolean =>
      order.isAhead(blocks[index].slots[blocks[index].size - 1], key);
    if (blocks.length === 0 || isAhead(blocks.length - 1)) return blocks.length;
    return countWhile(blocks.length, isAhead);
  }

  private offsetIn(block: Block, key: RankKey): number {
    return countWhile(block.size, (offset) => this.order.isAhead(block.slots[offset], key));
  }

  private countThrough(index: number): void {
    for (let each = this.counted; each <= index; each++) {
      this.starts[each] = each === 0 ? 0 : this.starts[each - 1] + this.blocks[each - 1].size;
    }
    this.counted = Math.max(this.counted, index + 1);
  }

  private split(index: number): void {
    const [lower, upper] = [
      this.blocks[index],
      { slots: new Uint32Array(this.blockSlots), size: 0 },
    ];
    upper.size = lower.size >> 1;
    lower.size -= upper.size;
    upper.slots.set(lower.slots.subarray(lower.size, lower.size + upper.size));
    this.blocks.splice(index + 1, 0, upper);
    this.counted = Math.min(this.counted, index);
  }

  /** The first block starts tiny, as a game may have thousands of boards with a run or two. */
  private makeRoom(index: number): Block {
    const block = this.blocks[index];
    block.slots = withRoom(block.slots, block.size + 1);
    return block;
  }
}

/** Binary search: how many of the first indexes pass a test that never passes after it has failed. */
function countWhile(length: number, passes: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
