import { BlockCounts } from './block-counts';
import { withRoom } from './columns';
import type { Order } from './order';
import type { RankKey } from './row-table';

interface Block {
  ids: Uint32Array;
  size: number;
}

/** Appending leaves room in each block, or the first inserts after a load would split them all. */
const APPENDED_SHARE = 15 / 16;

/**
 * Rows in board order, with the rank of a key and the row at a rank both in logarithmic time. It
 * is a sorted list cut into blocks, so that an insert moves at most one block's worth of memory.
 * Keys are unique, as no two rows share a position, so a huge tie is no special case.
 */
export class RankIndex {
  size = 0;
  /** None is empty. */
  private readonly blocks: Block[] = [];
  private readonly counts = new BlockCounts(this.blocks);

  constructor(
    readonly order: Order,
    private readonly blockSize = 1024,
  ) {}

  /** For a row that is behind all the others. It costs no search. */
  append(id: number): void {
    const { blocks, blockSize } = this;
    if (blocks.length === 0 || blocks[blocks.length - 1].size >= APPENDED_SHARE * blockSize)
      blocks.push({ ids: new Uint32Array(blocks.length ? blockSize : 2), size: 0 });
    const last = this.makeRoom(blocks.length - 1);
    last.ids[last.size++] = id;
    this.counts.forget();
    this.size++;
  }

  /** Says whether it was new. */
  insert(id: number): boolean {
    if (this.size === 0) {
      this.append(id);
      return true;
    }
    const key = this.order.rows.keyOf(id);
    const index = Math.min(this.blockFor(key), this.blocks.length - 1);
    const offset = this.offsetIn(this.blocks[index], key);
    if (offset < this.blocks[index].size && this.blocks[index].ids[offset] === id) return false;
    if (this.blocks[index].size === this.blockSize) {
      this.split(index);
      return this.insert(id);
    }
    const block = this.makeRoom(index);
    block.ids.copyWithin(offset + 1, offset, block.size++);
    block.ids[offset] = id;
    this.counts.add(index, 1);
    this.size++;
    return true;
  }

  /** Says whether it was there. */
  remove(id: number): boolean {
    const key = this.order.rows.keyOf(id);
    const index = this.blockFor(key);
    const block: Block | undefined = this.blocks[index];
    const offset = block && this.offsetIn(block, key);
    if (block?.ids[offset] !== id) return false;
    block.ids.copyWithin(offset, offset + 1, block.size--);
    this.counts.add(index, -1);
    if (block.size === 0) {
      this.blocks.splice(index, 1);
      this.counts.forget();
    }
    this.size--;
    return true;
  }

  /** A row with this key has this rank, less one. */
  countAhead(key: RankKey): number {
    const index = this.blockFor(key);
    if (index === this.blocks.length) return this.size;
    return this.counts.before(index) + this.offsetIn(this.blocks[index], key);
  }

  /** As `Array.slice`, for bounds from 0. */
  slice(start: number, end: number): number[] {
    const ids: number[] = [];
    if (start < end) this.walk(start, (id) => ids.push(id) < end - start);
    return ids;
  }

  /** All rows, for a long job to go through while the index changes. A million take a millisecond. */
  copy(): Uint32Array {
    const all = new Uint32Array(this.size);
    let at = 0;
    for (const { ids, size } of this.blocks) {
      all.set(ids.subarray(0, size), at);
      at += size;
    }
    return all;
  }

  /** Visits the rows in order from an offset, for as long as `visit` returns true. */
  walk(start: number, visit: (id: number) => boolean): void {
    if (start >= this.size) return;
    let index = this.counts.blockAt(start);
    for (let offset = start - this.counts.before(index); index < this.blocks.length; offset = 0) {
      const { ids, size } = this.blocks[index++];
      while (offset < size) if (!visit(ids[offset++])) return;
    }
  }

  /** The first block that is not wholly ahead of the key; the number of blocks if all are. */
  private blockFor(key: RankKey): number {
    const { blocks, order } = this;
    let low = 0;
    for (let high = blocks.length; low < high;) {
      const middle = (low + high) >>> 1;
      const { ids, size } = blocks[middle];
      if (order.isAhead(ids[size - 1], key)) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private offsetIn({ ids, size }: Block, key: RankKey): number {
    let low = 0;
    for (let high = size; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.order.isAhead(ids[middle], key)) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private split(index: number): void {
    const [lower, upper] = [this.blocks[index], { ids: new Uint32Array(this.blockSize), size: 0 }];
    upper.size = lower.size >> 1;
    lower.size -= upper.size;
    upper.ids.set(lower.ids.subarray(lower.size, lower.size + upper.size));
    this.blocks.splice(index + 1, 0, upper);
    this.counts.forget();
  }

  /** The first block starts tiny, as a game may have thousands of boards with a row or two. */
  private makeRoom(index: number): Block {
    const block = this.blocks[index];
    block.ids = withRoom(block.ids, block.size + 1);
    return block;
  }
}
