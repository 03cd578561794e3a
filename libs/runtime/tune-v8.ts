import { executionAsyncResource } from 'node:async_hooks';

const kept: object[] = [];

/**
 * When a full collection finds none of `process.nextTick`'s queue entries alive, V8 forgets their
 * shape, and builds each later one on a path that is several times slower. Every socket write
 * makes some, so one is kept for good. Seen in Node 20 and 24.
 */
export function keepNextTickFast(): void {
  process.nextTick(() => kept.push(executionAsyncResource()));
}
