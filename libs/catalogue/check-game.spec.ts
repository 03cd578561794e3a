import { checkGame, GAME_DEFAULTS } from './check-game';

const rules = { 1: { parse() {}, replay() {} } };
const check = (fields) => () =>
  checkGame({ ...GAME_DEFAULTS, slug: 'race', name: 'Race', rulesVersion: 1, rules, ...fields });
const zoned = (fields) => ({ periods: { timeZone: 'Asia/Tokyo', ...fields } });

test.each([
  { modes: [], paramsRequired: true, scoreFormat: 'time' },
  { scoreFormat: { decimals: 2, unit: 'm' }, liveLimits: { pauseMs: 0 } },
  ...['Sunday', 0, 7].map((weekStartsOn) => zoned({ resetHour: 23, weekStartsOn })),
])('a game may have %j', (fields) => {
  expect(check(fields)).not.toThrow();
});

test.each([
  [{ paramsRequired: 'yes' }, 'paramsRequired'],
  [{ scoreFormat: 'ms' }, 'scoreFormat must be "time"'],
  [{ scoreFormat: { unit: 'm' } }, 'scoreFormat.decimals'],
  [{ scoreFormat: { decimals: 1, unit: 'm\n' } }, 'scoreFormat.unit'],
  [{ periods: {} }, 'periods.timeZone'],
  [zoned({ timeZone: 'EST' }), 'periods.timeZone'],
  [zoned({ timeZone: 'Europe/Atlantis' }), 'periods.timeZone'],
  [zoned({ resetHour: 24 }), 'periods.resetHour'],
  [zoned({ weekStartsOn: 8 }), 'periods.weekStartsOn'],
  [zoned({ weekStartsOn: 'sun' }), 'periods.weekStartsOn'],
  [zoned({ resetsAt: 4 }), '"resetsAt" is not a field of periods'],
  [{ liveLimits: { gapMs: 11_999 } }, 'liveLimits.gapMs'],
  [{ liveLimits: { pauseMs: 0.5 } }, 'liveLimits.pauseMs'],
])('a game may not have %j', (fields, named) => {
  expect(check(fields)).toThrow(named);
});
