import { setTimeout as sleep } from 'node:timers/promises';
import { JOB_LIMITS } from '#contracts';
import { Throttle } from './throttle';

jest.mock('node:timers/promises', () => ({ setTimeout: jest.fn(async () => undefined) }));
const rests = () => sleep.mock.calls.map(([ms]) => [ms]);
beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('a job rests in proportion to its work, and only while people play', async () => {
  const throttle = new Throttle();
  const work = (ms) => throttle.piece(async () => jest.advanceTimersByTime(ms));
  await work(10);
  throttle.notePlay();
  await work(10);
  await work(5000);
  await work(JOB_LIMITS.playedWithinMs);
  expect(rests()).toEqual([[10 * JOB_LIMITS.restFactor], [JOB_LIMITS.longestRestMs]]);
});

test('a rest ends by the time that it is given', async () => {
  const throttle = new Throttle();
  throttle.notePlay();
  sleep.mockClear();
  const startedAt = performance.now();
  jest.advanceTimersByTime(100);
  await throttle.restSince(startedAt, { until: startedAt + 150 });
  await throttle.restSince(startedAt, { until: startedAt + 100 });
  expect(rests()).toEqual([[50]]);
});

test('a piece that causes work elsewhere rests for that too', async () => {
  const throttle = new Throttle();
  throttle.notePlay();
  sleep.mockClear();
  const startedAt = performance.now();
  jest.advanceTimersByTime(10);
  await throttle.restSince(startedAt, { weight: 2 });
  expect(rests()).toEqual([[20 * JOB_LIMITS.restFactor]]);
});
