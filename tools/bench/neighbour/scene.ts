/** The stack on which the cases run: rate limits on, and one account with very many runs. */
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createClient, type Client } from '#client';
import { SUM_LIMITS, type NewSummedBoard } from '#contracts';
import { startRig, type Rig } from '../../stack/rig';
import { withClient } from '../../stack/sql';
import { isCaughtUp, startTheRest, untilOverview } from '../bench';
import { seedLog, tidyUp } from '../seed-log';
import { TRACKS_ENV } from '../sums';

/** Each by a player of its own. */
const OTHER_RUNS = 20_000;
/** The neighbour asks about the first so many of their players, and no case bans those. */
export const READ_ABOUT = 10_000;
export const HEAVY_RUNS = 50_000;
export const TEAMS = 500;
const PLAYED_RUNS = 50;

/** Over every run: one by player, and one by team with the most places. */
const SUMS: NewSummedBoard[] = [
  { slug: 'totals', game: 'surge', score: 'total' },
  {
    slug: 'clans',
    game: 'surge',
    score: 'points',
    by: 'team',
    points: Array.from({ length: SUM_LIMITS.places }, (_, place) => SUM_LIMITS.places - place),
  },
];

export interface Scene {
  rig: Rig;
  /** With budgets that nothing here uses up: for the neighbour, and for setting a case up. */
  key: string;
  client: Client;
  heavy: { playerId: string; token: string };
}

// Each of the account's runs $1 more times, as the services stored them, under new ids.
const COPY_RUNS = `
  WITH originals AS MATERIALIZED (
    SELECT e.*, p.player, p.fields, l.deflated, row_number() OVER (ORDER BY e.stream, e.version) AS place,
      count(*) OVER () AS total
    FROM run_ticket.account_events a JOIN run_ticket.events e USING (position)
    LEFT JOIN run_ticket.personal p USING (position) LEFT JOIN run_ticket.input_logs l ON l.event_id = e.id
    WHERE a.player_id = $2 AND e.version <= 3
  ), copies AS MATERIALIZED (
    SELECT o.*, head + n * total + place AS at_position, 'run:' || md5(n || stream)::uuid AS new_stream,
      gen_random_uuid() AS new_id
    FROM run_ticket.head() head, generate_series(0, $1 - 1) n, originals o
  ), logged AS (
    INSERT INTO run_ticket.events (position, id, stream, version, type, at, data, metadata)
    SELECT at_position, new_id, new_stream, version, type, at, data, metadata FROM copies
  ), played AS (
    INSERT INTO run_ticket.input_logs (event_id, deflated)
    SELECT new_id, deflated FROM copies WHERE deflated IS NOT NULL
  )
  INSERT INTO run_ticket.personal (position, player, fields)
  SELECT at_position, player, jsonb_set(fields, '{submission,position}', to_jsonb(at_position - 1))
  FROM copies WHERE fields IS NOT NULL`;

/** It uses a copy of what `keptDir` holds, and first fills that if it is not there. */
export async function withScene(
  use: (scene: Scene) => Promise<void>,
  keptDir?: string,
): Promise<void> {
  const dataDir = mkdtempSync(join(tmpdir(), 'replayboard-neighbour-'));
  const heavyFile = join(dataDir, 'heavy.json');
  try {
    if (keptDir && existsSync(keptDir)) {
      copy(keptDir, dataDir);
    } else {
      await withRig(dataDir, {}, async (rig) =>
        writeFileSync(heavyFile, JSON.stringify(await fill(rig))),
      );
      if (keptDir) copy(dataDir, keptDir);
    }
    const key = randomBytes(16).toString('hex');
    const env = {
      ...TRACKS_ENV,
      RATE_LIMIT: 'on',
      // So that each case can come from an address of its own, with whole budgets.
      TRUSTED_PROXIES: '127.0.0.1',
      API_KEYS: `${key}:1000000:1000000:1000000`,
    };
    await withRig(dataDir, env, async (rig) => {
      await startTheRest(rig);
      await rig.ready();
      const heavy = JSON.parse(readFileSync(heavyFile, 'utf8')) as Scene['heavy'];
      await use({ rig, key, heavy, client: createClient(rig.url, { apiKey: key }) });
    });
  } finally {
    rmSync(dataDir, { recursive: true });
  }
}

/** Defines `SUMS` and waits for the first page of each. Gives the function that deletes them. */
export async function addSums({ client, rig }: Scene): Promise<() => Promise<unknown>> {
  const { boards } = rig.client.admin;
  for (const terms of SUMS) await boards.create(terms);
  for (const { slug } of SUMS) await client.scores({ board: slug }, { retryForMs: 30_000 });
  return () => Promise.all(SUMS.map(({ slug }) => boards.remove(slug)));
}

/** With owners and modes, on which Postgres insists. */
function copy(from: string, to: string): void {
  execFileSync('cp', ['-aT', from, to]);
}

async function withRig(
  dataDir: string,
  env: Record<string, string>,
  use: (rig: Rig) => Promise<void>,
): Promise<void> {
  const rig = await startRig({ dataDir, env, replicas: { 'run-ticket': 0, leaderboard: 0 } });
  await use(rig).finally(() => rig.stop());
}

async function fill(rig: Rig): Promise<Scene['heavy']> {
  const { url } = rig.postgres;
  await seedLog(url, OTHER_RUNS, { game: 'surge', players: OTHER_RUNS, teams: TEAMS });
  await startTheRest(rig);
  await rig.ready();
  const heavy = await rig.createPlayer({ name: 'Heavy' });
  for (let each = 0; each < PLAYED_RUNS; each++) await rig.playRun({ player: heavy });
  await withClient(url, async (client) => {
    await client.query('BEGIN; LOCK run_ticket.events IN EXCLUSIVE MODE');
    await client.query(COPY_RUNS, [HEAVY_RUNS / PLAYED_RUNS - 1, heavy.playerId]);
    await client.query(
      "UPDATE run_ticket.followers SET position = run_ticket.head() WHERE name = 'copies'; COMMIT",
    );
  });
  await untilOverview(rig, isCaughtUp);
  await tidyUp(url);
  return heavy;
}
