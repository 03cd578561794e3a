import { setImmediate } from 'node:timers/promises';

let last = Promise.resolve();

/** Long jobs wait here between slices. However many there are, a turn of the event loop runs one. */
export function nextTurn(): Promise<void> {
  return (last = last.then(() => setImmediate()));
}
