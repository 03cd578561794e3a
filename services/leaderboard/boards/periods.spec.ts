import { isDeepStrictEqual } from 'node:util';
import { Calendar, UTC, utcDayOf as dayOf } from './periods';

test.each([
  ['2026-12-25', '2026-W52'],
  ['2027-01-01', '2026-W53'],
  ['2027-01-03', '2026-W53'],
  ['2027-01-04', '2027-W01'],
  ['2024-12-30', '2025-W01'],
  ['1970-01-01', '1970-W01'],
])('%s is in %s', (date, week) => {
  expect(UTC.periodAround('week', dayOf(Date.parse(date))).name).toBe(week);
});

test('every period holds its day, and is found again by its name', () => {
  const wrong = [];
  for (let day = dayOf(Date.parse('2023-12-01')); day < dayOf(Date.parse('2033-02-01')); day++) {
    for (const window of ['day', 'week', 'month']) {
      const period = UTC.periodAround(window, day);
      const found = isDeepStrictEqual(UTC.resolve(window, period.name, 0).value, period);
      const holdsDay = period.from <= day && day < period.to;
      if (!found || !holdsDay) wrong.push({ day, period });
    }
  }
  expect(wrong).toEqual([]);
});

test('a period ends at the next midnight, Monday or first of the month', () => {
  const endOf = (window, name) => UTC.resolve(window, name, 0).value.resetsAt;
  expect(endOf('day', '2028-02-29')).toBe('2028-03-01T00:00:00.000Z');
  expect(endOf('week', '2026-w53')).toBe('2027-01-04T00:00:00.000Z');
  expect(endOf('month', '2026-12')).toBe('2027-01-01T00:00:00.000Z');
});

test.each([
  ['day', '2026-02-30'],
  ['day', '2026-12'],
  ['day', '0050-01-01'],
  ['week', '2027-W53'],
  ['week', '2026-W00'],
  ['month', '2026-13'],
  ['all', '2026-12'],
])('window %s has no period %s', (window, name) => {
  expect(UTC.resolve(window, name, 0)).toMatchObject({
    code: 'invalid_request',
    reason: expect.stringContaining(name),
  });
});

test.each([
  ['America/New_York', 4, '2027-03-13', '2027-03-14T08:00', 'after a day of 23 hours'],
  ['America/New_York', 4, '2027-11-06', '2027-11-07T09:00', 'after a day of 25 hours'],
  ['America/New_York', 2, '2027-03-13', '2027-03-14T07:00', 'when the clocks skip its hour'],
  ['America/New_York', 1, '2027-11-06', '2027-11-07T05:00', 'at the first of two such hours'],
  ['Antarctica/Troll', 2, '2027-03-27', '2027-03-28T01:00', 'in the middle of a jump'],
  ['Asia/Kathmandu', 0, '2027-01-01', '2027-01-01T18:15', 'at a quarter past'],
  ['Pacific/Kiritimati', 0, '2027-01-01', '2027-01-01T10:00', 'far ahead of UTC'],
  ['Etc/GMT+12', 23, '2027-01-01', '2027-01-03T11:00', 'far behind it'],
])('in %s from %i:00, %s ends at %s, %s', (timeZone, resetHour, date, end) => {
  const calendar = new Calendar({ timeZone, resetHour });
  const { from, resetsAt } = calendar.resolve('day', date, 0).value;
  expect(resetsAt).toBe(`${end}:00.000Z`);
  const days = [-1, 0, 3_600_000].map((ms) => calendar.dayOf(Date.parse(resetsAt) + ms) - from);
  expect(days).toEqual([0, 1, 1]);
});

test('a week from Sunday is named by its first day, and by nothing else', () => {
  const calendar = new Calendar({ timeZone: 'UTC', weekStartsOn: 'sunday' });
  const week = calendar.resolve('week', undefined, Date.parse('2027-01-02T23:59Z')).value;
  expect(week).toMatchObject({ name: '2026-12-27', resetsAt: '2027-01-03T00:00:00.000Z' });
  expect(calendar.resolve('week', week.name, 0).value).toEqual(week);
  for (const name of ['2026-W53', '2026-12-28'])
    expect(calendar.resolve('week', name, 0).reason).toContain('such as 2026-12-20');
});
