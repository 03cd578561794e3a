import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '#contracts';
import { query } from './sql';

export interface ListedRun {
  runId: string;
  game: string;
  mode?: string;
  /** Equal for the runs of one player. */
  player: string;
  score: number;
  /** When it was submitted. */
  at: string;
}

/** The table is written a moment after the boards change. */
const PATIENCE_MS = 10_000;

const STORED = `
  SELECT concat_ws(' ', game, nullif(mode, ''), period, place, run_id, score) AS line
  FROM leaderboard.podiums`;

// Postgres names the periods, so that this shares no code with the leaderboard.
const PLAIN = `
  WITH bests AS (
    SELECT DISTINCT ON (game, mode, period, player) *
    FROM ROWS FROM (json_to_recordset($1)
      AS ("runId" text, game text, mode text, player text, score bigint, at timestamptz))
      WITH ORDINALITY AS run (run_id, game, mode, player, score, at, rank),
    unnest(ARRAY['"all"', 'YYYY-MM', 'IYYY-"W"IW', 'YYYY-MM-DD']) AS format,
    to_char(at AT TIME ZONE 'UTC', format) AS period
    ORDER BY game, mode, period, player, rank
  ), placed AS (
    SELECT *, row_number() OVER (PARTITION BY game, mode, period ORDER BY rank) AS place FROM bests
  )
  SELECT concat_ws(' ', game, mode, period, place, run_id, score) AS line
  FROM placed WHERE place <= ${LIMITS.podiumRows}`;

/**
 * Where the podiums table differs from the top three players of each period among `runs`. Those
 * are all the listed runs, of one rules version for each game, and each board's in order.
 */
export async function wrongPodiums(databaseUrl: string, runs: ListedRun[]): Promise<string[]> {
  const deadline = performance.now() + PATIENCE_MS;
  for (; ; await sleep(100)) {
    const lines = await differences(databaseUrl, runs);
    if (lines.length === 0 || performance.now() > deadline) return lines;
  }
}

async function differences(databaseUrl: string, runs: ListedRun[]): Promise<string[]> {
  const rows = await query<{ line: string }>(
    databaseUrl,
    `WITH plain AS (${PLAIN}), stored AS (${STORED})
       SELECT 'missing: ' || line AS line FROM (TABLE plain EXCEPT ALL TABLE stored) missing
       UNION ALL SELECT 'extra: ' || line FROM (TABLE stored EXCEPT ALL TABLE plain) extra`,
    JSON.stringify(runs),
  );
  return rows.map(({ line }) => line);
}
