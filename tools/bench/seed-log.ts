import { randomInt } from 'node:crypto';
import { Client } from 'pg';
import { surge } from '#games';

/** Few enough that scores tie by the hundred. */
const DISTINCT_PLAYS = 2000;
const RUNS_PER_INSERT = 50_000;

const isoText = (time: string): string =>
  `to_char((${time}) AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

// Three events for each run, over the last 20 days. Every run has a player of its own. The events
// have the first release's shapes, which every later one reads too.
const INSERT_RUNS = `
  INSERT INTO run_ticket.events (position, stream, version, type, at, data)
  SELECT 3 * n + e.version, 'run:' || id, e.version, e.type, at, e.data
  FROM (
    SELECT n, gen_random_uuid() AS id, 'player ' || n AS name, (n * 7919) % ${DISTINCT_PLAYS} AS play,
      date_trunc('milliseconds', now() - interval '20 days' * (1 - n / $3::float8)) AS at
    FROM generate_series($1::bigint, $2) n OFFSET 0
  ) runs
  JOIN plays USING (play),
  LATERAL (
    SELECT jsonb_build_object('game', 'surge', 'rulesVersion', 1, 'name', name, 'player', name,
      'hash', md5(name) || left(md5(name), 11)) AS submission OFFSET 0
  ) s,
  LATERAL (VALUES
    (1, 'RunOpened', opened || jsonb_build_object('expiresAt', ${isoText("at + interval '3 hours'")})),
    (2, 'RunSubmitted', submitted || submission || jsonb_build_object('requestId', n::text)),
    (3, 'RunVerified', verified || jsonb_build_object('requestId', n::text, 'submission',
      submission || jsonb_build_object('position', 3 * n + 2, 'at', ${isoText('at')})))
  ) e (version, type, data)`;

export const seededName = (n: number): string => `player ${n}`;

/**
 * Writes the history of `runs` verified Surge runs straight into an empty log: real 300-action
 * logs with their real outcomes. Only this history skips the services; no measured run does.
 */
export async function seedLog(databaseUrl: string, runs: number): Promise<void> {
  const plays = Array.from({ length: DISTINCT_PLAYS }, (_, play) => {
    const seed = randomInt(2 ** 32);
    const inputs = surge.samplePlay(seed);
    return {
      play,
      opened: { v: 1, game: 'surge', rulesVersion: 1, seed },
      submitted: { v: 1, ...inputs },
      verified: {
        v: 1,
        request: 2,
        verifier: 'seed',
        flags: [],
        ...surge.rules.replay(seed, inputs),
      },
    };
  });
  await asOwner(databaseUrl, async (client) => {
    await client.query(
      `CREATE TEMPORARY TABLE plays AS SELECT * FROM jsonb_to_recordset($1)
       AS (play integer, opened jsonb, submitted jsonb, verified jsonb)`,
      [JSON.stringify(plays)],
    );
    await client.query('ALTER TABLE plays ADD PRIMARY KEY (play); ANALYZE plays');
    for (let first = 0; first < runs; first += RUNS_PER_INSERT) {
      await client.query(INSERT_RUNS, [first, Math.min(runs, first + RUNS_PER_INSERT) - 1, runs]);
    }
  });
}

/** Does now the housekeeping that a bulk load leaves behind, so that no measurement pays for it. */
export function tidyUp(databaseUrl: string): Promise<void> {
  return asOwner(databaseUrl, async (client) => {
    await client.query('VACUUM ANALYZE');
    await client.query('CHECKPOINT');
  });
}

export async function asOwner<T>(
  databaseUrl: string,
  use: (client: Client) => Promise<T>,
): Promise<T> {
  const client = new Client({ connectionString: databaseUrl });
  await client.connect();
  return use(client).finally(() => client.end());
}
