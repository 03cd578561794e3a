import { executionAsyncResource } from 'node:async_hooks';
import { setFlagsFromString } from 'node:v8';

const kept: object[] = [];

/** Overrules three of V8's guesses, which are wrong for a server. */
export function tuneV8(): void {
  // While the young generation is small, requests in flight outlive it, so V8 takes their objects
  // for long-lived and allocates all later ones as old. Dead, those keep whole requests alive.
  setFlagsFromString('--no-allocation-site-pretenuring');

  // A small heap may otherwise get less room to grow than the young generation takes, and V8 then
  // begins one full collection after another.
  setFlagsFromString('--heap-growing-percent=100');

  // When a full collection finds none of `process.nextTick`'s queue entries alive, V8 forgets their
  // shape, and builds each later one on a path that is several times slower. Every socket write
  // makes some, so one is kept for good. Seen in Node 20 and 24.
  process.nextTick(() => kept.push(executionAsyncResource()));
}
