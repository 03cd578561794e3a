/** What one projection thread can take, and what runs take on disk. */
import type { Client } from 'pg';
import { waitFor } from '../harness/waiting';
import { query, withClient } from '../stack/sql';
import { report, secondsFor, WAIT_LIMIT_MS, whole, type Scenario } from './bench';
import { finishing, openTickets } from './exchanges';
import { drive, from } from './load';
import { repeatOnRelease } from './release';
import { untilSnapshots } from './seed-log';
import { meterCpu } from './usage';

type Bytes = Record<'log' | 'boards', number>;

const PROJECTED_RUNS = 100_000;
const EVENTS_PER_RUN = 3;
const STORED_RUNS = 6000;

const FORGET_AFTER = [
  'DELETE FROM leaderboard.entries WHERE position > $1',
  'DELETE FROM leaderboard.competition_changes WHERE position > $1',
  'UPDATE leaderboard.generations SET checkpoint_position = $1, checkpoint_fingerprint = NULL',
];
const BYTES = `
  SELECT sum(pg_total_relation_size(oid)) FILTER (WHERE relnamespace = 'run_ticket'::regnamespace) AS log,
    sum(pg_total_relation_size(oid)) FILTER (WHERE relnamespace = 'leaderboard'::regnamespace) AS boards
  FROM pg_class WHERE relkind = 'r'`;

/** The tables forget the newest runs, and the leaderboard projects them again as fast as it can. */
export const projection: Scenario = async ({ rig, runs }) => {
  const [leaderboard] = rig.replicas('leaderboard');
  const { total } = await rig.client.scores();
  await leaderboard.stop();
  await withClient(rig.postgres.url, async (client) => {
    const start = EVENTS_PER_RUN * Math.max(0, runs - PROJECTED_RUNS);
    const end = await checkpointPast(client, -1);
    for (const statement of FORGET_AFTER) await client.query(statement, [start]);
    leaderboard.start();

    const first = await checkpointPast(client, start);
    const cpuFor = meterCpu(rig);
    const seconds = await secondsFor(() => checkpointPast(client, end - 1));
    const count = (end - first) / EVENTS_PER_RUN;
    const { leaderboard: own, postgres } = cpuFor(count);
    report(
      'One projection thread',
      `${whole(count / seconds)} runs/s, read from the log and stored`,
    );
    report('  CPU µs each', `leaderboard ${whole(own)}, postgres ${whole(postgres)}`);
  });
  await leaderboard.ready(WAIT_LIMIT_MS);
  if ((await rig.client.scores()).total !== total) throw new Error('the board lost runs');
  await untilSnapshots(rig.postgres.url);
};

async function checkpointPast(client: Client, position: number): Promise<number> {
  const look = async () => {
    const { rows } = await client.query('SELECT checkpoint FROM leaderboard.live_generation');
    return rows.find(({ checkpoint }) => Number(checkpoint) > position);
  };
  const patience = { withinMs: WAIT_LIMIT_MS, everyMs: 20 };
  return Number((await waitFor('the leaderboard to catch up', look, patience)).checkpoint);
}

/** By how much the tables and their indexes grow with real tickets, and then with their finishes. */
export const disk: Scenario = async (bench) => {
  const { rig } = bench;
  const measure = async (): Promise<Bytes> => {
    await rig.client.admin.overview();
    await untilSnapshots(rig.postgres.url);
    return (await query<Bytes>(rig.postgres.url, BYTES))[0];
  };
  const before = await measure();
  const reportGrowth = async (name: string): Promise<void> => {
    const now = await measure();
    const each = (part: keyof Bytes): string => whole((now[part] - before[part]) / STORED_RUNS);
    report(name, `${each('log')} bytes in the log, ${each('boards')} in the leaderboard’s tables`);
  };
  const tickets = await openTickets(rig.url, STORED_RUNS);
  await reportGrowth('A ticket that is never used');
  await drive(rig.url, { next: from(tickets.map(finishing)) });
  await reportGrowth('A run, with its ticket');
  await repeatOnRelease(bench, 'size', 'disk');
};
