/** A game's periods as Postgres works them out, by its own list of time zones. */
import { weekdayOf } from '#contracts';
import type { Game } from '#games';

/** The columns of a row that `calendarRow` gives as JSON. */
export const CALENDAR_COLUMNS = 'zone text, reset_hour integer, weekday integer';

export const calendarRow = ({ periods }: Game): object => ({
  zone: periods?.timeZone ?? 'UTC',
  reset_hour: periods?.resetHour ?? 0,
  weekday: weekdayOf(periods?.weekStartsOn),
});

/**
 * The game's date at a `timestamp` in UTC. `calendar` names a row with the `CALENDAR_COLUMNS`. Clocks
 * that go back past the reset hour bring no day back, so it also reads them a little earlier.
 */
export function dateAt(time: string, calendar: string): string {
  const readings = [0, 15, 60].map(
    (minutes) =>
      `(${time} - interval '${minutes} min') AT TIME ZONE 'UTC' AT TIME ZONE ${calendar}.zone`,
  );
  return `(greatest(${readings}) - make_interval(hours => ${calendar}.reset_hour))::date`;
}

/** The kinds and names of the periods around such a date, as rows of a `VALUES` list. */
export const periodsAround = (date: string, calendar: string): string => `
  ('all', 'all'), ('day', to_char(${date}, 'YYYY-MM-DD')), ('month', to_char(${date}, 'YYYY-MM')),
  ('week', CASE ${calendar}.weekday WHEN 1 THEN to_char(${date}, 'IYYY-"W"IW') ELSE to_char(
    ${date} - (date_part('dow', ${date})::integer + 7 - ${calendar}.weekday) % 7, 'YYYY-MM-DD') END)`;
