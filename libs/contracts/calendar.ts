import type { Periods } from '#games';

const WEEKDAYS = 'sunday monday tuesday wednesday thursday friday saturday'.split(' ');

/** From 0 for Sunday to 6, by an English name or an ISO number; -1 if it is neither. */
export function weekdayOf(day: Periods['weekStartsOn'] = 'monday'): number {
  if (typeof day === 'string') return WEEKDAYS.indexOf(day.toLowerCase());
  return Number.isInteger(day) && day >= 0 && day <= 7 ? day % 7 : -1;
}

/** Node knows some abbreviations, but takes BST for Bangladesh, and EST has no summer time. */
export function zoneFault(timeZone: string): string | undefined {
  if (/^(utc|[a-z]{4,}|.+\/.+)$/i.test(timeZone) && isKnown(timeZone)) return undefined;
  return 'timeZone must be UTC or an IANA name, such as Europe/London, and not an abbreviation.';
}

function isKnown(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}
