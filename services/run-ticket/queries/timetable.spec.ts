import { DAY_MS } from '#contracts';
import { Timetable } from './timetable';

const START = Date.parse('2031-05-01T00:00:00Z');
const iso = (days) => new Date(START + days * DAY_MS).toISOString();
const terms = { opensAt: iso(0), closesAt: iso(1), repeat: 'day', timeZone: 'UTC' };
const final = (round) => ({ type: 'RoundFinalized', round });
const opened = (round) => ({ type: 'RoundOpened', round, closesAt: iso(round) });
const range = (from, through) => Array.from({ length: through - from + 1 }, (_, n) => from + n);

/** In the middle of a round. A start reads the steps in no particular order. */
function dueIn(round, steps) {
  const now = START + (round - 0.5) * DAY_MS;
  const [forwards, backwards] = [steps, steps.toReversed()].map((order) => {
    const timetable = new Timetable('cup', 1, terms, false, false);
    order.forEach((step) => timetable.apply(step));
    expect(timetable.isDue(now)).toBe(timetable.dueRounds(now).length > 0);
    return timetable.dueRounds(now);
  });
  expect(backwards).toEqual(forwards);
  return forwards;
}

test('missed rounds are made up for, whether or not an entry has opened the current one', () => {
  expect(dueIn(4, [final(1)])).toEqual([2, 3, 4]);
  expect(dueIn(4, [final(1), opened(4)])).toEqual([2, 3]);
  expect(dueIn(4, [final(1), opened(4), final(2), final(3)])).toEqual([]);
});

test('only the last 31 are, also after a restart', () => {
  expect(dueIn(100, [final(1)])).toEqual(range(70, 100));
  expect(dueIn(100, [final(1), opened(100)])).toEqual(range(70, 99));
  expect(dueIn(100, [final(1), ...range(70, 99).map(final), opened(100)])).toEqual([]);
});
