import { Injectable } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import { LIMITS, type BoardDifference } from '#contracts';
import { Database } from '#postgres';
import { CALENDAR_COLUMNS, calendarRow, dateAt, periodsAround } from './calendar-sql';
import type { Movements } from './movements';
import { compareTops, describe, type BoardName, type LadderName, type Place } from './places';

/** A place on the podium of one period. */
export type PodiumRow = BoardName & Place;

const COURSES = {
  name: 'check-podium-courses',
  text: 'SELECT DISTINCT game, rules_version AS version, mode FROM leaderboard.podiums',
};
const rowsWhere = (condition: string): string => `
  SELECT game, rules_version AS version, mode, time_window AS kind, period AS title,
    run_id AS "runId", score, NULL AS name,
    (SELECT player FROM run_ticket.judged_runs WHERE stream = 'run:' || run_id) AS player
  FROM leaderboard.podiums WHERE game = $1 AND rules_version = ANY ($2) AND mode = $3 AND ${condition}
  ORDER BY place`;
// These have no names, since a plan that was kept from when the log was small would scan it.
const EVERY_PERIOD = { name: '', text: rowsWhere('true') };
const AROUND = {
  name: '',
  text: rowsWhere(
    `(time_window, period) IN (
      SELECT p.* FROM json_to_record($5) AS c (${CALENDAR_COLUMNS}),
        LATERAL (SELECT ${dateAt('$4::timestamp', 'c')} AS day) d, LATERAL (VALUES ${periodsAround('day', 'c')}) p)`,
  ),
};

export const isPeriod = ({ kind }: BoardName): boolean =>
  kind === 'all' || kind === 'day' || kind === 'week' || kind === 'month';

/** Reads the `podiums` table as an SQL dashboard would, and compares it with the log's podiums. */
@Injectable()
export class PodiumTable {
  constructor(
    private readonly database: Database,
    private readonly catalogue: Catalogue,
  ) {}

  /** Those that have a row, of the games that are loaded. */
  async ladders(): Promise<LadderName[]> {
    return (await this.database.query<LadderName>(COURSES))
      .filter(({ game }) => this.catalogue.find(game))
      .map(({ game, version, mode }) => ({
        game,
        version: this.catalogue.boardVersion(game, version, mode),
        mode,
      }));
  }

  /** Of every period, or of those around a time. */
  read(ladder: LadderName, time?: string): Promise<PodiumRow[]> {
    const course = [ladder.game, this.versionsOf(ladder), ladder.mode];
    const calendar = JSON.stringify(calendarRow(this.catalogue.find(ladder.game)!));
    return time
      ? this.database.query<PodiumRow>(AROUND, ...course, time, calendar)
      : this.database.query<PodiumRow>(EVERY_PERIOD, ...course);
  }

  /** Gives an item for each podium, which is undefined if the two agree on it. */
  compare(
    ladder: LadderName,
    expected: PodiumRow[],
    stored: PodiumRow[],
    movements: Movements,
  ): (BoardDifference | undefined)[] {
    const podiums = new Map<string, { name: BoardName; log: Place[]; table: Place[] }>();
    const podiumOf = ({ kind, title }: BoardName, version: number) => {
      const key = `${version} ${kind} ${title}`;
      const name = { game: ladder.game, version, mode: ladder.mode, kind, title };
      if (!podiums.has(key)) podiums.set(key, { name, log: [], table: [] });
      return podiums.get(key)!;
    };
    for (const version of this.versionsOf(ladder))
      for (const row of expected) podiumOf(row, version).log.push(row);
    for (const row of stored) podiumOf(row, row.version).table.push(row);
    return [...podiums.values()].map(({ name, log, table }) =>
      comparePodiums(describe(name, 'podiums table'), log, table, movements),
    );
  }

  /** Each version that shares a ladder has its own copy of the rows. */
  private versionsOf({ game, version, mode }: LadderName): number[] {
    const known = Object.keys(this.catalogue.find(game)!.rules).map(Number);
    return [...new Set([version, ...known])].filter(
      (each) => this.catalogue.boardVersion(game, each, mode) === version,
    );
  }
}

export function comparePodiums(
  board: string,
  expected: Place[],
  found: Place[],
  movements: Movements,
): BoardDifference | undefined {
  const [log, live] = [expected, found].map((rows) => ({
    rows: rows.slice(0, LIMITS.podiumRows),
    cut: rows.length >= LIMITS.podiumRows,
  }));
  return compareTops(board, log, live, movements.on('player'));
}
