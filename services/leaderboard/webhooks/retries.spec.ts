import { retryAfterS, retryPauseS } from './retries';

const DAY_S = 86_400;

test('retries start within ten seconds, grow, and end after a day', () => {
  const pauses = [];
  for (let pause; (pause = retryPauseS(pauses.length)) !== undefined;) pauses.push(pause);
  const total = pauses.reduce((sum, pause) => sum + pause);
  expect(pauses[0]).toBeLessThan(5);
  expect(pauses.at(-1)).toBeGreaterThan(3600);
  expect(total).toBeGreaterThanOrEqual(DAY_S);
  expect(total).toBeLessThan(1.5 * DAY_S);
});

test('a receiver can lengthen a pause, but not shorten it', () => {
  expect(retryPauseS(0, 120)).toBe(120);
  expect(retryPauseS(4, 1)).toBeGreaterThanOrEqual(60);
});

test.each([
  ['120', 120],
  [' 1.5 ', 1.5],
  ['Sun, 06 Nov 1994 08:49:37 GMT', 37],
  ['Sunday, 06-Nov-94 08:49:37 GMT', 37],
  ['Sun Nov  6 08:49:37 1994', 37],
  ['99999999999999999999', DAY_S],
  ['Sun, 06 Nov 1994 08:00:00 GMT', undefined],
  ['0', undefined],
  ['-5', undefined],
  ['soon', undefined],
  [undefined, undefined],
])('Retry-After: %s asks for %s seconds', (header, seconds) => {
  expect(retryAfterS(header, Date.parse('1994-11-06T08:49:00Z'))).toBe(seconds);
});
