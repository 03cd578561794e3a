import { Injectable } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import { CHECK_LIMITS, type BoardTerms } from '#contracts';
import { Database, type SnapshotQuery } from '#postgres';
import { CALENDAR_COLUMNS, calendarRow, dateAt, periodsAround } from './calendar-sql';
import type { BoardName } from './places';

export type SumFilter = Pick<BoardName, 'kind' | 'title'>;

export interface SummedRow {
  /** An index into the filters that were asked for. */
  filter: number;
  /** A player's key, or a team. */
  owner: string;
  score: string;
  members: number | null;
  /** Of the last run that counts. */
  runId: string;
}

const DEFINED = {
  name: '',
  text: 'SELECT position, terms FROM run_ticket.summed_boards ORDER BY position',
};

/** `valued` has a row for each run that counts under each filter, and `members` one for each sum of a player. */
function sumOf({ score, by, teamBest }: BoardTerms, lowerIsBetter: boolean): string {
  const isPoints = score === 'points';
  const bestRun = `score ${lowerIsBetter ? 'ASC' : 'DESC'}, tie_break DESC, position`;
  const lowestLeads = lowerIsBetter && !isPoints;
  const bestSum = `sum ${lowestLeads ? 'ASC' : 'DESC'}, last`;
  const member = by === 'team' ? 'player, team' : 'player';
  const teams = `
    SELECT filter, team AS owner, sum(sum), max(last) AS last, max(size) AS members FROM (
      SELECT *, row_number() OVER (PARTITION BY filter, team ORDER BY ${bestSum}) AS nth,
        count(*) OVER (PARTITION BY filter, team) AS size
      FROM members WHERE team IS NOT NULL) placed
    WHERE nth <= ${teamBest ?? 'size'} AND size >= ${lowestLeads ? teamBest : 1} GROUP BY filter, team`;
  return `
    WITH terms AS (
      SELECT * FROM json_to_record($1) AS t (
        game text, modes text[], points bigint[], "from" timestamp, "to" timestamp, ${CALENDAR_COLUMNS})
    ), runs AS MATERIALIZED (
      SELECT position, stream, player, team, country, live, mode, score, tie_break, weekday,
        ${dateAt('submitted_at', 'terms')} AS day
      FROM run_ticket.judged_runs r JOIN terms USING (game)
      JOIN json_to_recordset($2) AS c (mode text, rules_version integer) USING (mode, rules_version)
      WHERE stands AND NOT shared_seed ${lowerIsBetter ? '' : 'AND score <> 0'}
        AND submitted_at >= coalesce("from", '-infinity') AND submitted_at < coalesce("to", 'infinity')
    ), entered AS (
      SELECT filter, position, player, team, mode, score, tie_break, shown
      FROM runs, json_to_recordset($3) AS f (filter integer, kind text, title text), LATERAL (
        SELECT CASE kind WHEN 'country' THEN country = title WHEN 'team' THEN team = title
          WHEN 'pace' THEN live ELSE (kind, title) IN (${periodsAround('day', 'runs')}) END AS shown) s
      WHERE shown ${isPoints ? "OR kind IN ('country', 'team')" : ''}
    ), picked AS (
      SELECT ${score === 'total' ? '' : `DISTINCT ON (filter, mode, ${isPoints ? 'player' : member})`} *
      FROM entered
      ORDER BY filter, mode, ${isPoints ? 'player' : member}, ${score === 'latest' ? 'position DESC' : bestRun}
    ), valued AS (
      SELECT *, ${isPoints ? `nullif((SELECT points FROM terms)[row_number() OVER (PARTITION BY filter, mode ORDER BY ${bestRun})], 0)` : 'score'} AS value
      FROM picked
    ), members AS (
      SELECT filter, ${member}, sum(value), max(position) AS last
      FROM valued WHERE shown AND value IS NOT NULL GROUP BY filter, ${member}
      HAVING count(*) >= ${lowestLeads ? '(SELECT coalesce(cardinality(modes), 1) FROM terms)' : 1}
    ), sums AS (
      ${by === 'team' ? teams : 'SELECT filter, player AS owner, sum, last, NULL AS members FROM members'}
    )
    SELECT filter, owner, sum::text AS score, members, substr(stream, length('run:') + 1) AS "runId"
    FROM sums JOIN runs ON position = last ORDER BY filter, ${bestSum}`;
}

/** Summed boards as SQL adds them up from the log. It shares no code with the projection. */
@Injectable()
export class SummedLog {
  constructor(
    private readonly database: Database,
    private readonly catalogue: Catalogue,
  ) {}

  /** Those of the games that are loaded. */
  async defined(): Promise<{ position: number; terms: BoardTerms }[]> {
    const all = await this.database.query<{ position: number; terms: BoardTerms }>(DEFINED);
    return all.filter(({ terms }) => this.catalogue.find(terms.game));
  }

  /** Gives `take` the board under one filter after another, each best first, as of a position. */
  addUp(
    terms: BoardTerms,
    asked: { filters: SumFilter[]; position: number; signal: AbortSignal },
    take: (rows: SummedRow[]) => void,
  ): Promise<void> {
    const { filters, position, signal } = asked;
    const game = this.catalogue.find(terms.game)!;
    const versions = new Set([terms.rulesVersion, ...Object.keys(game.rules).map(Number)]);
    const courses = (terms.modes ?? ['']).flatMap((mode) => {
      const shared = (version: number): number =>
        this.catalogue.boardVersion(game.slug, version, mode);
      return [...versions]
        .filter((version) => shared(version) === shared(terms.rulesVersion))
        .map((version) => ({ mode, rules_version: version }));
    });
    const numbered = filters.map((each, filter) => ({ filter, ...each }));
    const values = [{ ...terms, ...calendarRow(game) }, courses, numbered];
    const read = async (query: SnapshotQuery): Promise<void> => {
      await query(`SET LOCAL jit = off; SET LOCAL replayboard.as_of = ${position}`);
      const text = `DECLARE summed NO SCROLL CURSOR FOR ${sumOf(terms, game.lowerIsBetter ?? false)}`;
      await query(text, ...values.map((value) => JSON.stringify(value)));
      for (;;) {
        const rows = await query<SummedRow>(`FETCH ${CHECK_LIMITS.rowsPerRead} FROM summed`);
        if (rows.length === 0) return;
        take(rows);
      }
    };
    return this.database.inSnapshot(read, { statementMs: CHECK_LIMITS.sortMs, signal });
  }
}
