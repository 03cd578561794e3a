import { EventEmitter } from 'node:events';
import { setImmediate as turn } from 'node:timers/promises';
import { GATEWAY_LIMITS, GATEWAY_WAITS } from '#contracts';
import { Deadline } from '../deadline';
import { acceptFirst } from './accept-first';

/** Accepts one connection a turn, and then none for a turn. */
async function connect(server, connections, eachTurn) {
  for (let left = connections; left > 0; left--) {
    server.emit('connection');
    eachTurn();
    await turn();
  }
  await turn();
}

/** A request comes with the first connection. Gives how many it waited for. */
async function acceptedBeforeWork(connections, eachTurn = () => undefined) {
  const server = new EventEmitter();
  const whenFree = acceptFirst(server);
  const seen = [];
  let accepted = 0;
  server.on('connection', () => ++accepted === 1 && whenFree(() => seen.push(accepted)));
  await connect(server, connections, eachTurn);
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

describe('on a machine so busy that each turn takes 100 ms', () => {
  let now = performance.now();
  const slowTurn = () => (now += 100);
  beforeEach(() => {
    now += 60_000;
    jest.spyOn(performance, 'now').mockImplementation(() => now);
  });
  afterEach(() => jest.restoreAllMocks());

  test('the wait is bounded by time too', async () => {
    expect(await acceptedBeforeWork(40, slowTurn)).toEqual([
      Math.ceil(GATEWAY_WAITS.acceptingMs / 100),
    ]);
  });

  test('the wait comes off the deadlines of those who waited, and not off later ones', async () => {
    await acceptedBeforeWork(5, slowTurn);
    expect(new Deadline().leftMs).toBeCloseTo(GATEWAY_WAITS.answerMs - 500);
    now += GATEWAY_WAITS.heldCountsMs;
    expect(new Deadline().leftMs).toBeCloseTo(GATEWAY_WAITS.answerMs);
  });

  test('a queue that outlasts several holds counts from its start', async () => {
    await acceptedBeforeWork(30, slowTurn);
    expect(new Deadline().leftMs).toBeCloseTo(GATEWAY_WAITS.answerMs - 3000);
  });

  test('a queue that emptied just as a hold ended does not count against the next', async () => {
    const server = new EventEmitter();
    acceptFirst(server);
    await connect(server, Math.ceil(GATEWAY_WAITS.acceptingMs / 100), slowTurn);
    now += 60_000;
    await connect(server, 2, slowTurn);
    expect(new Deadline().leftMs).toBeCloseTo(GATEWAY_WAITS.answerMs - 200);
  });
});
