import { DAY_MS } from '#contracts';

const TWO_DIGITS = Array.from({ length: 60 }, (_, n) => String(n).padStart(2, '0'));
const ENDINGS = Array.from({ length: 1000 }, (_, ms) => `.${String(ms).padStart(3, '0')}Z`);
const days = new Map<number, string>();

/** As `toISOString`, which would be the slowest part of printing a row. */
export function isoTime(ms: number): string {
  const day = Math.floor(ms / DAY_MS);
  let date = days.get(day);
  if (!date) days.set(day, (date = new Date(ms).toISOString().slice(0, -'00:00:00.000Z'.length)));
  const inDay = (ms - day * DAY_MS) | 0;
  const hours = TWO_DIGITS[(inDay / 3_600_000) | 0];
  const minutes = TWO_DIGITS[((inDay / 60_000) | 0) % 60];
  const seconds = TWO_DIGITS[((inDay / 1000) | 0) % 60];
  return `${date}${hours}:${minutes}:${seconds}${ENDINGS[inDay % 1000]}`;
}
