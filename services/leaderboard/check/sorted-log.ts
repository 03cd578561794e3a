import { Injectable } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import { CHECK_LIMITS, LIMITS, runStream } from '#contracts';
import { Database, type SnapshotQuery } from '#postgres';
import { CALENDAR_COLUMNS, calendarRow, dateAt, periodsAround } from './calendar-sql';
import type { BoardName, Place } from './places';

/** A run on one of the boards that it was played for. */
export interface SortedRow extends BoardName, Place {
  position: number;
  /** False for a run that the board must not show. */
  listed: boolean;
  /** It is its player's best on this board. */
  best: boolean;
  /** Of a period other than the one asked for, only the podium is given. */
  whole: boolean;
}

const BOARD = 'game, version, mode, kind, title';
const BEST_FIRST = 'listed DESC, merit DESC, tie_break DESC, position';

const SORT = `
  WITH runs AS MATERIALIZED (
    SELECT r.*, coalesce(u.shares, r.rules_version) AS version,
      r.stands AND (g.lower OR r.score <> 0) AS ranked, g.weekday,
      ${dateAt('r.submitted_at', 'g')} AS day, ${dateAt('$3::timestamp', 'g')} AS today,
      CASE WHEN g.lower THEN -r.score ELSE r.score END AS merit
    FROM run_ticket.judged_runs r
    JOIN json_to_recordset($1) AS g (slug text, lower boolean, ${CALENDAR_COLUMNS}) ON g.slug = r.game
    LEFT JOIN json_to_recordset($2) AS u (slug text, version integer, mode text, shares integer)
      ON (u.slug, u.version, u.mode) = (r.game, r.rules_version, r.mode)
    WHERE $4::text[] IS NULL OR r.stream = ANY ($4)
  ), entered AS (
    SELECT game, version, mode, kind, title, stream, position, player, name, score, merit, tie_break,
      ranked AND NOT (kind = 'round' AND unplaced) AS listed,
      kind NOT IN ('day', 'week', 'month')
        OR (kind, title) IN (${periodsAround('today', 'runs')}) AS whole
    FROM runs, LATERAL (VALUES ${periodsAround('day', 'runs')},
      ('pace', CASE WHEN live THEN 'live' END), ('country', country), ('team', team),
      ('round', round)) b (kind, title)
    WHERE title IS NOT NULL AND (kind = 'round' OR NOT shared_seed)
  ), bests AS (
    SELECT *, listed AND row_number() OVER (PARTITION BY ${BOARD}, player ORDER BY ${BEST_FIRST}) = 1 AS best
    FROM entered
  ), places AS (
    SELECT *, count(*) FILTER (WHERE best) OVER (PARTITION BY ${BOARD} ORDER BY ${BEST_FIRST}) AS place
    FROM bests
  )
  SELECT ${BOARD}, substr(stream, length('run:') + 1) AS "runId", position, player, name, score,
    listed, best, whole
  FROM places WHERE whole OR (best AND place <= ${LIMITS.podiumRows})
  ORDER BY ${BOARD}, ${BEST_FIRST}`;

export interface SortRequest {
  game?: string;
  /** Whose day, week and month are given whole. */
  time: string;
  /** Sorts only these runs. */
  runIds?: string[];
  statementMs: number;
  signal: AbortSignal;
}

/** The boards as one SQL sort of the log gives them. It shares no code with the projection. */
@Injectable()
export class SortedLog {
  constructor(
    private readonly database: Database,
    private readonly catalogue: Catalogue,
  ) {}

  /** Gives `take` board after board, each best first, from one snapshot of the log. */
  sort(request: SortRequest, take: (rows: SortedRow[]) => unknown): Promise<void> {
    const { game, time, runIds, statementMs, signal } = request;
    const values = [...this.rulesOf(game), time, runIds?.map(runStream)];
    const read = async (query: SnapshotQuery): Promise<void> => {
      await query('SET LOCAL jit = off');
      if (runIds) await query('SET LOCAL enable_seqscan = off');
      await query(`DECLARE sorted NO SCROLL CURSOR FOR ${SORT}`, ...values);
      for (;;) {
        const rows = await query<SortedRow>(`FETCH ${CHECK_LIMITS.rowsPerRead} FROM sorted`);
        if (rows.length === 0) return;
        await take(rows);
      }
    };
    return this.database.inSnapshot(read, { statementMs, signal });
  }

  /** What the sort must know of the games: which way each ranks, its periods, and which modes keep their boards. */
  private rulesOf(only: string | undefined): [games: string, unchanged: string] {
    const games = this.catalogue.games.filter(({ slug }) => !only || slug === only);
    const unchanged = games.flatMap(({ slug, rules }) =>
      Object.entries(rules).flatMap(([key, { unchangedModes }]) =>
        [...new Set(unchangedModes)].map((mode) => {
          const version = Number(key);
          return { slug, version, mode, shares: this.catalogue.boardVersion(slug, version, mode) };
        }),
      ),
    );
    const orders = games.map((game) => ({
      slug: game.slug,
      lower: game.lowerIsBetter ?? false,
      ...calendarRow(game),
    }));
    return [JSON.stringify(orders), JSON.stringify(unchanged)];
  }
}
