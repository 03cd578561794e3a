import { setImmediate as nextTurn } from 'node:timers/promises';
import { DELIVERY_LIMITS, LIMITS } from '#contracts';
import { Unavailable } from './failures';

export interface BatchOptions<In> {
  maxItems?: number;
  /** The most bytes that an item, or its reply, takes in a message. */
  weigh?: (item: In) => number;
  maxBytes?: number;
  /**
   * How long the next batch waits for the last one. Set it where replicas answer, so that a frozen
   * one holds up only the batch that it took. Unset, batches go strictly one after another.
   */
  patienceMs?: number;
  /** An item that has not been sent after this long fails with Unavailable. */
  maxWaitMs?: number;
}

interface Waiting<In, Out> {
  item: In;
  since: number;
  resolve: (out: Out) => void;
  reject: (error: unknown) => void;
}

/**
 * Sends, as one batch, whatever arrived while the last batch was in flight. An idle system waits
 * for nothing, and a busy one pays for each hop once per batch. An item never joins a batch that
 * was sent before it was added, which is what lets reads share a check and still not be stale.
 */
export class Batcher<In, Out> {
  private readonly waiting: Waiting<In, Out>[] = [];
  private busy = false;

  /** `send` gives a reply for each item. An Error in its place fails that item and no other. */
  constructor(
    private readonly send: (items: In[]) => Promise<(Out | Error)[]>,
    private readonly options: BatchOptions<In> = {},
  ) {}

  add(item: In): Promise<Out> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ item, since: performance.now(), resolve, reject });
      this.wake();
    });
  }

  private wake(): void {
    if (this.busy || this.waiting.length === 0) return;
    this.busy = true;
    // Not at once: the rest of this turn's socket reads belong in the same batch.
    setImmediate(() => void this.flush());
  }

  private async flush(): Promise<void> {
    let released = false;
    const release = (): void => {
      if (released) return;
      released = true;
      this.busy = false;
      this.wake();
    };
    const { patienceMs } = this.options;
    const patience = patienceMs === undefined ? undefined : setTimeout(release, patienceMs);

    const batch = this.take();
    const [sent] = await Promise.allSettled([this.sendItemsOf(batch)]);
    clearTimeout(patience);
    release();
    // The next batch leaves first, so that it is being answered while these replies are used.
    if (this.waiting.length > 0) await nextTurn();

    batch.forEach(({ resolve, reject }, index) => {
      if (sent.status === 'rejected') return reject(sent.reason);
      const reply = sent.value[index];
      if (reply instanceof Error) reject(reply);
      else resolve(reply);
    });
  }

  private async sendItemsOf(batch: Waiting<In, Out>[]): Promise<(Out | Error)[]> {
    return batch.length > 0 ? this.send(batch.map(({ item }) => item)) : [];
  }

  private take(): Waiting<In, Out>[] {
    const oldest = performance.now() - (this.options.maxWaitMs ?? DELIVERY_LIMITS.batchWaitMs);
    while (this.waiting.length > 0 && this.waiting[0].since < oldest) {
      this.waiting.shift()?.reject(new Unavailable('too much work is waiting'));
    }
    const count = batchLength(
      this.waiting.length,
      (index) => this.waiting[index].item,
      this.options,
    );
    return this.waiting.splice(0, count);
  }
}

/** Cuts a list into batches by count and by bytes. */
export function cutIntoBatches<T>(items: T[], options: BatchOptions<T>): T[][] {
  const batches: T[][] = [];
  for (let start = 0; start < items.length;) {
    const count = batchLength(items.length - start, (index) => items[start + index], options);
    batches.push(items.slice(start, (start += count)));
  }
  return batches;
}

/** As much of a list's start as one batch holds. */
export function firstBatch<T>(items: T[], options: BatchOptions<T>): T[] {
  const count = batchLength(items.length, (index) => items[index], options);
  return items.slice(0, count);
}

/** An item that is over the byte limit by itself goes alone. */
function batchLength<T>(
  available: number,
  at: (index: number) => T,
  options: BatchOptions<T>,
): number {
  const { maxItems = DELIVERY_LIMITS.batchItems, maxBytes = LIMITS.messageBytes, weigh } = options;
  const most = Math.min(available, maxItems);
  if (!weigh) return most;
  for (let count = 0, bytes = 0; count < most; count++) {
    bytes += weigh(at(count));
    if (bytes > maxBytes) return Math.max(count, 1);
  }
  return most;
}
