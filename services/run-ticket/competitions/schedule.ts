import { DateTime, IANAZone } from 'luxon';
import type { CompetitionTerms } from '#contracts';

export type Schedule = Pick<CompetitionTerms, 'opensAt' | 'closesAt' | 'repeat' | 'timeZone'>;

const DAYS = { day: 1, week: 7 };
const DAY_MS = 86_400_000;

/** Later rounds keep the first one's wall-clock times, so one may be an hour longer or shorter. */
export function timesOf(schedule: Schedule, round: number): { opensAt: string; closesAt: string } {
  const opens = moved(schedule, schedule.opensAt, round);
  const closes = moved(schedule, schedule.closesAt, round);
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

/** What is wrong with a schedule, if anything. */
export function faultOf(schedule: Schedule): string | undefined {
  const { opensAt, closesAt, repeat, timeZone } = schedule;
  if (!IANAZone.isValidZone(timeZone))
    return 'timeZone must be an IANA name, such as Europe/Stockholm.';
  if (Date.parse(closesAt) <= Date.parse(opensAt)) return 'closesAt must be after opensAt.';
  if (repeat && Date.parse(closesAt) > moved(schedule, opensAt, 2)) {
    return `closesAt must be at most a ${repeat} after opensAt, or the rounds would overlap.`;
  }
  return undefined;
}

function moved({ repeat, timeZone: zone }: Schedule, time: string, round: number): number {
  if (!repeat || round === 1) return Date.parse(time);
  return DateTime.fromISO(time, { zone })
    .plus({ days: (round - 1) * DAYS[repeat] })
    .toMillis();
}
