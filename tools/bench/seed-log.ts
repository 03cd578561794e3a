import { deflateRawSync } from 'node:zlib';
import { surge } from '#games';
import { waitFor } from '../harness/waiting';
import { query, withClient } from '../stack/sql';
import { PATIENTLY } from './bench';

/** Few enough that scores tie by the hundred. */
const DISTINCT_PLAYS = 2000;
const RUNS_PER_INSERT = 50_000;
/** Up to this many runs, each has a player of its own and its whole log. */
const MOST_PLAYERS = 1_000_000;
/** What is kept of each log in a larger history, whose runs therefore cannot be re-verified. */
const SHORT_LOG_CHARS = 24;

const isoText = (time: string): string =>
  `to_char((${time}) AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

// Runs $1 to $2 of $3, over the year before $4, by $5 players in $6 teams, or every tenth by the account $7.
// Ids rise, which spares their index random writes.
const RUNS = `(
  SELECT n, (lpad(to_hex(n), 8, '0') || right(gen_random_uuid()::text, 28))::uuid AS id,
    name, account, coalesce('ID-' || account, lower(name)) AS key,
    'Team ' || (n * 7919) % $5 % nullif($6, 0) AS team,
    abs(hashint8(n) % ${DISTINCT_PLAYS}) AS play,
    date_trunc('milliseconds', $4::timestamptz - interval '1 year' * (1 - n / $3::float8)) AS at
  FROM generate_series($1::bigint, $2) n, LATERAL (
    SELECT 'Player ' || (n * 7919) % $5 AS name, CASE WHEN n % 10 = 0 THEN $7::text END AS account) who)`;

// Three events for each run, with the members of their data that are personal set apart.
const EVENTS = `(
  SELECT 3 * n + e.version AS position,
    (lpad(to_hex(3 * n + e.version), 8, '0') || right(gen_random_uuid()::text, 28))::uuid AS id,
    'run:' || runs.id AS stream, e.version, e.type, at, e.data::jsonb, e.personal::jsonb, e.player, e.log,
    CASE WHEN e.version < 3 THEN jsonb_build_object('commandId', runs.id, 'requestId', n::text) END AS metadata
  FROM runs, LATERAL (
    SELECT *, format('"name":"%s","player":"%s","hash":"%s"', name, key, rpad(id::text, 43, '0'))
      || coalesce(',"team":"' || team || '"', '') AS who
    FROM plays WHERE plays.play = runs.play OFFSET 0
  ) p,
  LATERAL (VALUES
    (1, 'RunOpened', format('{%s%s,"expiresAt":"%s"}', opened, ',"playerId":"' || account || '"', ${isoText("at + interval '3 hours'")}), NULL, NULL, NULL),
    (2, 'RunSubmitted', format('{%s}', submitted), format('{%s}', who), key, log),
    (3, 'RunVerified', format('{%s}', verified), NULL, NULL, NULL)
  ) e (version, type, data, personal, player, log))`;

const STORE = `, kept_apart AS (
    INSERT INTO run_ticket.personal (position, player, fields)
    SELECT position, player, personal FROM events WHERE personal IS NOT NULL
  ), played AS (
    INSERT INTO run_ticket.input_logs (event_id, deflated)
    SELECT id, decode(log, 'hex') FROM events WHERE log IS NOT NULL
  )
  INSERT INTO run_ticket.events (position, id, stream, version, type, at, data, metadata)
  SELECT position, id, stream, version, type, at, data, metadata FROM events`;

// What the leaderboard would make of them. The `rebuild` scenario fails if it makes anything else.
const ENTRIES = `
  INSERT INTO leaderboard.entries (generation, position, as_of, verdict_position, run_id, game,
    rules_version, mode, name, player, team, submitted_at, status, score, tie_break, flags, details)
  SELECT 1, 3 * n + 2, 3 * n + 3, 3 * n + 3, id, game, 1, mode, name, key, team, at, 'verified',
    score, "tieBreak", '{}', details::json
  FROM runs, LATERAL (SELECT * FROM plays WHERE plays.play = runs.play OFFSET 0) p`;
// $2 levels of the game $1, which follow the position $3.
const LEVELS = `
  INSERT INTO run_ticket.events (position, stream, version, type, at, data)
  SELECT $3::bigint + n, 'mode:' || $1 || ':' || mode, 1, 'ModePublished', now(),
    jsonb_build_object('v', 1, 'game', $1::text, 'mode', mode, 'name', name, 'search', mode || ' ' || lower(name))
  FROM generate_series(1, $2) n, LATERAL (SELECT 'level-' || n AS mode, 'Level ' || md5(n::text) AS name) named`;
const CATCH_UP = `
  UPDATE leaderboard.generations SET checkpoint_position = run_ticket.head();
  UPDATE run_ticket.followers SET position = run_ticket.head();
  UPDATE leaderboard.followers SET position = run_ticket.head()`;

const SNAPSHOT_DUE = `
  SELECT FROM leaderboard.snapshots JOIN leaderboard.live_generation ON id = generation
  WHERE bytes IS NULL AND last_position <= checkpoint LIMIT 1`;

/** Whose runs they are. */
export interface World {
  game: string;
  modes?: readonly string[];
  players: number;
  teams: number;
  /** The id of an account, yet to be made, that has every tenth run. */
  regular?: string;
  /** A game that gets a level for every tenth run: `level-1` and on. */
  withLevels?: string;
}

/** Of a player who has a run, for any number below that of the runs. */
export const seededName = (n: number): string => `Player ${n % MOST_PLAYERS}`;

/**
 * Writes the history of `runs` verified Surge runs straight into an empty log: real 300-action
 * plays with their real outcomes. Only this history skips the services; no measured run does.
 * The projections are written with it.
 */
export function seedLog(
  databaseUrl: string,
  runs: number,
  world: World = { game: 'surge', players: MOST_PLAYERS, teams: 0 },
): Promise<void> {
  return withClient(databaseUrl, async (client) => {
    const plays = Array.from({ length: DISTINCT_PLAYS }, (_, n) =>
      playOf(n, world, runs > MOST_PLAYERS || world.modes ? SHORT_LOG_CHARS : Infinity),
    );
    await client.query(
      `CREATE TEMPORARY TABLE plays AS SELECT * FROM json_to_recordset($1) AS (play integer, game text, mode text,
         opened text, submitted text, verified text, log text, score bigint, "tieBreak" bigint, details text)`,
      [JSON.stringify(plays)],
    );
    await client.query('ALTER TABLE plays ADD PRIMARY KEY (play); ANALYZE plays');
    const { rows } = await client.query(
      `SELECT pg_get_indexdef('leaderboard.entries_by_player'::regclass) AS "createIndex"`,
    );
    const [{ createIndex }] = rows;
    const insert = `WITH runs AS MATERIALIZED ${RUNS}, events AS MATERIALIZED ${EVENTS},
      entries AS (${ENTRIES}) ${STORE}`;

    await client.query('DROP INDEX leaderboard.entries_by_player');
    const whose = [runs, new Date(), Math.min(runs, world.players), world.teams, world.regular];
    for (let first = 0; first < runs; first += RUNS_PER_INSERT)
      await client.query(insert, [first, Math.min(runs, first + RUNS_PER_INSERT) - 1, ...whose]);
    await client.query(`SET maintenance_work_mem = '1GB'; ${createIndex}`);
    if (world.withLevels)
      await client.query(LEVELS, [world.withLevels, Math.ceil(runs / 10), 3 * runs]);
    await client.query(CATCH_UP);
  });
}

/** The members of its events' data, as JSON without the braces, and what its entry needs. */
function playOf(play: number, { game, modes }: World, logChars: number): object {
  const members = (data: object): string => JSON.stringify({ v: 2, ...data }).slice(1, -1);
  const course = { game, rulesVersion: 1, mode: modes?.[play % modes.length] };
  const seed = Math.imul(play + 1, 0x9e3779b9) >>> 0;
  const inputs = surge.samplePlay(seed);
  const outcome = surge.rules.replay(seed, inputs);
  const { score, tieBreak, durationMs } = outcome;
  const row = Object.fromEntries(Object.entries(outcome.row).sort());
  return {
    ...{ play, score, tieBreak, details: JSON.stringify({ durationMs, flags: [], ...row }) },
    ...{ game, mode: course.mode },
    opened: members({ ...course, seed }),
    submitted: members({ ...course, durationMs: inputs.durationMs }),
    log: deflateRawSync(inputs.log.slice(0, logChars), { level: 1 }).toString('hex'),
    verified: members({ request: 2, verifier: 'seed', ...outcome, flags: [] }),
  };
}

/** Waits for a running leaderboard to make the snapshots of its entries. */
export async function untilSnapshots(databaseUrl: string): Promise<void> {
  const areMade = async () => (await query(databaseUrl, SNAPSHOT_DUE)).length === 0;
  await waitFor('the snapshots', areMade, PATIENTLY);
}

/** Does now the housekeeping that a bulk load leaves behind, so that no measurement pays for it. */
export function tidyUp(databaseUrl: string): Promise<void> {
  return withClient(databaseUrl, async (client) => {
    await client.query('VACUUM ANALYZE');
    await client.query('CHECKPOINT');
  });
}
