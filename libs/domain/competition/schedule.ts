import { DateTime } from 'luxon';
import { DAY_MS, type CompetitionTerms } from '#contracts';

export type Schedule = Pick<CompetitionTerms, 'opensAt' | 'closesAt' | 'repeat' | 'timeZone'>;

const DAYS = { day: 1, week: 7 };

/**
 * Later rounds keep the first one's wall-clock times, so one may be an hour longer or shorter. One
 * that would lose more than half of its length keeps its length instead.
 */
export function timesOf(schedule: Schedule, round: number): { opensAt: string; closesAt: string } {
  const opens = moved(schedule, schedule.opensAt, round);
  let closes = moved(schedule, schedule.closesAt, round);
  if (round > 1) {
    const length = usualLength(schedule);
    if (closes - opens < length / 2) closes = opens + length;
  }
  // A time that daylight saving skips moves on by an hour, which must not make rounds overlap.
  const next = schedule.repeat ? moved(schedule, schedule.opensAt, round + 1) : Infinity;
  return {
    opensAt: new Date(opens).toISOString(),
    closesAt: new Date(Math.max(opens, Math.min(closes, next))).toISOString(),
  };
}

/** The last round that has opened by a time, or 0. */
export function roundAt(schedule: Schedule, now: number): number {
  const elapsed = now - Date.parse(schedule.opensAt);
  if (elapsed < 0) return 0;
  if (!schedule.repeat) return 1;
  let round = Math.floor(elapsed / (DAYS[schedule.repeat] * DAY_MS)) + 2;
  while (moved(schedule, schedule.opensAt, round) > now) round--;
  return round;
}

/**
 * A time without an offset is on the zone's clocks: the first of two if they show it twice, and
 * undefined if they skip it.
 */
export function instantOf(time: string, zone: string): string | undefined {
  if (time.endsWith('Z')) return time;
  const local = DateTime.fromISO(time, { zone });
  if (local.toISO({ includeOffset: false }) !== time) return undefined;
  return DateTime.min(local, ...local.getPossibleOffsets())
    .toJSDate()
    .toISOString();
}

/** What is wrong with a schedule's times, if anything. */
export function faultOf(schedule: Schedule): string | undefined {
  const { opensAt, closesAt, repeat } = schedule;
  if (Date.parse(closesAt) <= Date.parse(opensAt)) return 'closesAt must be after opensAt.';
  if (repeat && Date.parse(closesAt) > moved(schedule, opensAt, 2)) {
    return `closesAt must be at most a ${repeat} after opensAt, or the rounds would overlap.`;
  }
  return undefined;
}

/** Measured on a day when the clocks do not change, since they may during the first round. */
function usualLength({ opensAt, closesAt, timeZone: zone }: Schedule): number {
  const [opens, closes] = [opensAt, closesAt].map((time) => DateTime.fromISO(time, { zone }));
  const elapsed = closes.toMillis() - opens.toMillis();
  const onTheClock = elapsed + (closes.offset - opens.offset) * 60_000;
  return onTheClock > 0 ? onTheClock : elapsed;
}

function moved({ repeat, timeZone: zone }: Schedule, time: string, round: number): number {
  if (!repeat || round === 1) return Date.parse(time);
  return DateTime.fromISO(time, { zone })
    .plus({ days: (round - 1) * DAYS[repeat] })
    .toMillis();
}
