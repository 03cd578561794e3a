import { EventEmitter } from 'node:events';
import { setImmediate as turn } from 'node:timers/promises';
import { GATEWAY_LIMITS } from '#contracts';
import { acceptFirst } from './accept-first';

/** Accepts one connection a turn. A request comes with the first; gives how many it waited for. */
async function acceptedBeforeWork(connections) {
  const server = new EventEmitter();
  const whenFree = acceptFirst(server);
  const seen = [];
  let accepted = 0;
  server.on('connection', () => ++accepted === 1 && whenFree(() => seen.push(accepted)));
  for (let left = connections; left > 0; left--) {
    server.emit('connection');
    await turn();
  }
  await turn();
  return seen;
}

test('work runs at once while no one connects', () => {
  const work = jest.fn();
  acceptFirst(new EventEmitter())(work);
  expect(work).toHaveBeenCalledTimes(1);
});

test.each([1, 40])('work waits for a burst of %d connections, and runs once', async (count) => {
  expect(await acceptedBeforeWork(count)).toEqual([count]);
});

test('a flood of connections holds work up only so long', async () => {
  expect(await acceptedBeforeWork(3 * GATEWAY_LIMITS.acceptsInARow)).toEqual([
    GATEWAY_LIMITS.acceptsInARow,
  ]);
});
