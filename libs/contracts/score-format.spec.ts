import { formatScore } from './score-format';

test.each([
  [83_456, undefined, '83,456'],
  [-3, null, '-3'],
  [83_456, 'time', '1:23.456'],
  [9_005, 'time', '0:09.005'],
  [3_723_000, 'time', '1:02:03.000'],
  [-500, 'time', '-0:00.500'],
  [123_450, { decimals: 2, unit: 'm' }, '1,234.50 m'],
  [-5, { decimals: 2 }, '-0.05'],
  [0, { decimals: 0, unit: 'strokes' }, '0 strokes'],
  [Number.MAX_SAFE_INTEGER, { decimals: 3 }, '9,007,199,254,740.991'],
  ['27021597764222973', undefined, '27,021,597,764,222,973'],
  ['-27021597764222973', { decimals: 2 }, '-270,215,977,642,229.73'],
  ['27021597764222973', 'time', '7505999378:57:02.973'],
  [1234.5, undefined, '1,235'],
])('%j as %j is %s', (score, format, printed) => {
  expect(formatScore(score, format)).toBe(printed);
});
