import fc from 'fast-check';
import { pino } from 'pino';
import { Subscription } from './subscription';
import { upcast } from './upcast';

const log = pino({ level: 'silent' });
const eventAt = (position, type = 'NameClaimed', v = 1) => ({
  ...{ position, stream: `name:${position}`, version: 1, at: '2026-12-25T12:00:00.000Z' },
  ...{ type, data: { v } },
});
const readerOf = (events) => ({
  after: async (position, limit) => events.slice(position, position + limit),
});

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('whatever befalls broadcasts, reads and the subscriber, each event is handled once, in order', async () => {
  const step = fc.record({
    appended: fc.constantFrom(0, 1, 2, 3, 1500),
    broadcast: fc.constantFrom('sent', 'lost', 'twice', 'late'),
    failing: fc.constantFrom('nothing', 'nothing', 'reads', 'handling'),
    pauseMs: fc.constantFrom(0, 1, 300),
  });
  const property = fc.asyncProperty(fc.array(step, { maxLength: 15 }), async (steps) => {
    const [events, handled] = [[], []];
    let [failing, late] = ['nothing', []];
    const failIf = (what) => {
      if (failing === what) throw new Error(`${what} failed`);
    };
    const reader = {
      after: async (...range) => (failIf('reads'), readerOf(events).after(...range)),
    };
    const subscription = new Subscription(reader, log, {
      what: 'testing',
      after: 0,
      handle(page) {
        failIf('handling');
        handled.push(...page.map(({ position }) => position));
      },
    });

    for (const { appended, broadcast, pauseMs, ...faults } of steps) {
      failing = faults.failing;
      const added = Array.from({ length: appended }, (_, n) => eventAt(events.length + n + 1));
      events.push(...added);
      const copies = { sent: [added], lost: [], twice: [added, added], late: [] }[broadcast];
      for (const message of [...copies, late]) subscription.hear(message);
      late = broadcast === 'late' ? added : [];
      await jest.advanceTimersByTimeAsync(pauseMs);
    }
    failing = 'nothing';
    await jest.advanceTimersByTimeAsync(1000);

    expect(handled).toEqual(events.map(({ position }) => position));
    expect(subscription).toMatchObject({ position: events.length, obstacle: undefined });
    await subscription.stop();
  });
  await fc.assert(property, { seed: 12, numRuns: 60 });
});

test.each([
  ['type', eventAt(2, 'FromTheFuture')],
  ['version', eventAt(2, 'NameClaimed', 2)],
])('it stops at an event of an unknown %s, and says why', async (_what, unknown) => {
  const handled = [];
  const subscription = new Subscription(readerOf([eventAt(1), unknown, eventAt(3)]), log, {
    what: 'testing',
    after: 0,
    handle: (events) => void handled.push(...events.map(({ position }) => position)),
  });
  const reached = subscription.reach(3, 2000);
  await jest.advanceTimersByTimeAsync(2000);

  expect(await reached).toBe(false);
  expect(handled).toEqual([1]);
  expect(subscription.obstacle).toContain(`event 2 is ${unknown.type} v${unknown.data.v}`);
  await Promise.all([subscription.stop(), jest.advanceTimersByTimeAsync(1000)]);
});

test('an event of the first release gets today’s shape, an id and metadata', () => {
  const data = { name: 'Ann', player: 'ann', reason: 'why' };
  const released = { ...eventAt(255, 'PlayerBanned'), data: { v: 1, actor: 'admin', ...data } };
  expect(upcast(released)).toEqual({
    ...released,
    id: '00000000-0000-8000-8000-0000000000ff',
    data: { v: 2, ...data },
    metadata: { actor: 'admin' },
  });
  expect(upcast(upcast(released))).toEqual(upcast(released));
});
