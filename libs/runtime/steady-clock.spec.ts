import { watchClock } from './clock-watch';
import { SteadyClock } from './steady-clock';

const NOON = Date.parse('2026-06-01T12:00:00Z');
const HOUR = 3_600_000;

function machine() {
  const state = { elapsed: 0, error: 0 };
  const wall = () => NOON + state.elapsed + state.error;
  return Object.assign(state, { clock: new SteadyClock(wall, () => state.elapsed) });
}

test.each([HOUR, -HOUR])('it counts on through a jump of %d ms, and the one back', (jump) => {
  const m = machine();
  Object.assign(m, { elapsed: 5000, error: jump });
  expect([m.clock.now(), m.clock.jumpMs()]).toEqual([NOON + 5000, jump]);
  expect(m.clock.settleBy(NOON + 4900)).toBe(false);
  Object.assign(m, { elapsed: 9000, error: 0 });
  expect([m.clock.now(), m.clock.jumpMs()]).toEqual([NOON + 9000, 0]);
});

test('it follows small corrections, however many', () => {
  const m = machine();
  for (let step = 1; step <= 20; step++) {
    m.error += 300;
    expect(m.clock.now()).toBe(NOON + 300 * step);
  }
});

test('it follows a jump that Postgres shares, as after a laptop has slept', async () => {
  const m = machine();
  m.error = 8 * HOUR;
  const log = { warn: jest.fn(), info: jest.fn() };
  await watchClock(m.clock, { request: async () => NOON + 8 * HOUR - 40 }, log).stop();
  expect(m.clock.now()).toBe(NOON + 8 * HOUR);
  expect(log.warn).toHaveBeenCalledWith({ jumpMs: 8 * HOUR }, expect.stringContaining('jumped'));
});
