import { LRUCache } from 'lru-cache';
import { Info, type Zone } from 'luxon';
import {
  accept,
  DAY_MS,
  refuse,
  weekdayOf,
  WINDOWS,
  type Answer,
  type BoardWindow,
} from '#contracts';
import type { Game, Periods } from '#games';

type Span = Exclude<BoardWindow, 'all'>;

/** One day, week or month of a game. A week that does not start on Monday is named like a day. */
export interface Period {
  window: Span;
  name: string;
  /** From the first day up to, and without, the last; as `Calendar.dayOf` numbers them. */
  from: number;
  to: number;
  resetsAt: string;
}

const [MINUTE_MS, HOUR_MS] = [60_000, 3_600_000];
/** Every zone's clocks change on a quarter of an hour. */
const STEP_MS = 15 * MINUTE_MS;
const MONDAY = 1;
/** Readers can name any date. This is over 25 years' worth. */
const KEPT_DAYS = 10_000;

export const utcDayOf = (time: number): number => Math.floor(time / DAY_MS);
export const dateOf = (day: number): string => new Date(day * DAY_MS).toISOString().slice(0, 10);

/** The last such weekday up to a day. Day 0, 1 January 1970, was a Thursday. */
const weekStartOf = (day: number, weekday: number): number =>
  day - ((((day + 4 - weekday) % 7) + 7) % 7);
/** Week 1 is the one that holds 4 January. */
const firstMondayOf = (year: number): number => weekStartOf(utcDayOf(Date.UTC(year, 0, 4)), MONDAY);

function isoWeekOf(monday: number): string {
  // A week belongs to the year of its Thursday.
  const year = new Date((monday + 3) * DAY_MS).getUTCFullYear();
  return `${year}-W${String((monday - firstMondayOf(year)) / 7 + 1).padStart(2, '0')}`;
}

const NAME = /^(\d{4})-(?:W(\d\d)|(\d\d)(?:-(\d\d))?)$/;
const EXAMPLE_DAY = utcDayOf(Date.UTC(2026, 11, 25));

function firstDayOf([, year, week, month, day = '1']: string[]): number {
  if (week) return firstMondayOf(+year) + 7 * (+week - 1);
  return utcDayOf(Date.UTC(+year, +month - 1, +day));
}

/** A game's days, weeks and months. A day is numbered by the date on which it begins, from 1970. */
export class Calendar {
  private readonly zone: Zone;
  private readonly resetMs: number;
  private readonly weekday: number;
  private readonly starts = new LRUCache<number, number>({
    max: KEPT_DAYS,
    memoMethod: (day) => this.findStart(day),
  });
  /** A few hundred a year, and needed for every run. */
  private readonly keysByDay = new Map<number, string[]>();
  /** Runs come in the order of time, so nearly each has the day of the last. */
  private last = { day: 0, start: 0, end: 0 };

  constructor({ timeZone, resetHour = 0, weekStartsOn }: Periods) {
    this.zone = Info.normalizeZone(timeZone);
    this.resetMs = resetHour * HOUR_MS;
    this.weekday = weekdayOf(weekStartsOn);
  }

  dayOf(time: number): number {
    if (time < this.last.start || time >= this.last.end) {
      let day = utcDayOf(time) + 1;
      while (this.starts.memo(day) > time) day--;
      this.last = { day, start: this.starts.memo(day), end: this.starts.memo(day + 1) };
    }
    return this.last.day;
  }

  periodAround(window: Span, day: number): Period {
    const [name, from, to] = this.spanAround(window, day);
    return { window, name, from, to, resetsAt: new Date(this.starts.memo(to)).toISOString() };
  }

  /** `<window> <name>` of each period that holds a day, in the order of `WINDOWS`. */
  keysOf(day: number): string[] {
    let keys = this.keysByDay.get(day);
    if (!keys) {
      keys = WINDOWS.map(
        (each) => `${each} ${each === 'all' ? each : this.spanAround(each, day)[0]}`,
      );
      this.keysByDay.set(day, keys);
    }
    return keys;
  }

  /** The named period, or the current one. Null stands for all time. */
  resolve(window: BoardWindow, name: string | undefined, now: number): Answer<Period | null> {
    if (name === undefined)
      return accept(window === 'all' ? null : this.periodAround(window, this.dayOf(now)));
    const asked = `period ${JSON.stringify(name)}`;
    if (window === 'all')
      return refuse('invalid_request', `${asked} needs a window of day, week or month.`);

    const match = NAME.exec(name.toUpperCase());
    // Dates roll over, so 30 February and a 53rd week that a year lacks come back under another name.
    const period = match && this.periodAround(window, firstDayOf(match));
    if (period && period.name === match[0]) return accept(period);
    const [example] = this.spanAround(window, EXAMPLE_DAY);
    return refuse('invalid_request', `${asked} is not a ${window}, such as ${example}.`);
  }

  private spanAround(window: Span, day: number): [name: string, from: number, to: number] {
    if (window === 'day') return [dateOf(day), day, day + 1];
    if (window === 'week') {
      const from = weekStartOf(day, this.weekday);
      return [this.weekday === MONDAY ? isoWeekOf(from) : dateOf(from), from, from + 7];
    }
    const date = new Date(day * DAY_MS);
    const firstOf = (months: number): number =>
      utcDayOf(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + months));
    return [dateOf(day).slice(0, 7), firstOf(0), firstOf(1)];
  }

  /** When the clocks first show the day's reset hour, or jump past it. */
  private findStart(day: number): number {
    const shown = day * DAY_MS + this.resetMs;
    const aheadAt = (time: number): number => Math.round(this.zone.offset(time) * MINUTE_MS);
    let time = shown - Math.max(aheadAt(shown - DAY_MS), aheadAt(shown + DAY_MS));
    while (time + aheadAt(time) < shown) time += STEP_MS;
    return time;
  }
}

export const UTC = new Calendar({ timeZone: 'UTC' });
const calendars = new WeakMap<Periods, Calendar>();

export function calendarOf(game: Pick<Game, 'periods'> | undefined): Calendar {
  const periods = game?.periods;
  if (!periods) return UTC;
  if (!calendars.has(periods)) calendars.set(periods, new Calendar(periods));
  return calendars.get(periods)!;
}
