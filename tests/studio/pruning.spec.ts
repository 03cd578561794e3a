import { Client } from 'pg';
import { builtFile } from '../../tools/stack/built-file';
import { succeed } from '../../tools/stack/fixtures/commands';
import { query } from '../../tools/stack/sql';
import { until } from '../e2e/fixtures/until';
import { startJumpRig } from './fixtures/jump-rig';

const DAY_MS = 86_400_000;
const [game, why] = ['jump', { reason: 'A test' }];

let rig, client, admin;
/** Run ids, by what each is there to show. */
const runs: Record<string, string> = {};

const cli = (...args) =>
  succeed(process.execPath, [builtFile('tools/cli/main.js'), 'admin', ...args], {
    env: { REPLAYBOARD_URL: rig.url, ADMIN_TOKEN: rig.adminToken },
  });

async function submit(name, log) {
  const { runId } = await client.openRun(game);
  await client.submit(runId, { name, log });
  return runId;
}

async function prunedRuns() {
  const labels = [];
  for (const [label, runId] of Object.entries(runs)) {
    await admin.replay(runId).catch((error) => {
      expect(error).toMatchObject({ status: 410, code: 'log_pruned' });
      labels.push(label);
    });
  }
  return labels;
}

beforeAll(async () => {
  ({ client } = rig = await startJumpRig());
  ({ admin } = client);
  await rig.setClock('2030-01-01T12:00:00Z');
  const cy = await rig.createPlayer({ name: 'Cy' });
  const times = { opensAt: '2030-01-01', closesAt: '2030-01-02' };
  await admin.competitions.create({ slug: 'cup', game, seed: 'per-run', ...times });
  for (const [label, who, score, ticket] of [
    ['first', 'Ann', 100],
    ['second', 'Ann', 90],
    ['third', 'Ann', 80],
    ['disqualified', 'Ann', 70],
    ['unlisted', 'Ann', 0],
    ['best', 'Bo', 20],
    ['beaten', 'Bo', 10],
    ['account’s best', cy, 6],
    ['entry', cy, 5, { competition: 'cup' }],
    ['banned', 'Di', 4],
    ['banned and unlisted', 'Di', 0],
  ])
    runs[label] = (await rig.jump(who, score, ticket)).runId;
  runs.failed = await submit('Ann', '1.5');
  await admin.disqualify(runs.disqualified, why);
  await admin.ban('Di', why);
  await until(async () => expect((await client.run(runs.failed)).status).toBe('failed'));
  await rig.advanceClock(40 * DAY_MS);
  runs.recent = (await rig.jump('Ann', 1)).runId;
});
afterAll(() => rig?.stop());

test('a dry run only counts, and a prune takes the old logs that nothing needs', async () => {
  const board = await client.scores({ game });
  // The gateway now has a copy.
  await client.replay(runs.beaten);
  const args = ['prune', '--older-than', '30d', '--keep-top', '2'];
  expect(await cli(...args, '--dry-run')).toMatch(/would prune 3 input logs, of \d+ B, and keep 9/);
  expect(await prunedRuns()).toEqual([]);
  expect(await admin.disk.prune({ olderThanDays: 30 })).toMatchObject({ pruned: 1, kept: 11 });
  expect(JSON.parse(await cli(...args, '--json'))).toMatchObject({ pruned: 2, kept: 9 });
  expect(await prunedRuns()).toEqual(['third', 'unlisted', 'beaten']);
  await expect(client.replay(runs.beaten)).rejects.toMatchObject({
    status: 410,
    code: 'log_pruned',
  });

  await cli('rebuild');
  expect(await client.scores({ game })).toEqual(board);
  await rig.expectCheckToPass();
});

test('a re-verification skips a pruned run, and leaves its score', async () => {
  await expect(admin.reverify(runs.third)).rejects.toMatchObject({ code: 'log_pruned' });
  expect(await cli('reverify-game', game, '--reason', 'A test')).toMatch(
    /Re-verified 10 .* 0 scores changed and 1 run failed.* skipped 3 runs/,
  );
  expect((await client.run(runs.third)).verifiedScore).toBe(80);
});

test('its command waits for late verdicts, and counts no run that awaits its first', async () => {
  await rig.setReplicas('replay-verifier', 0);
  await submit('Fay', '2');
  const said = cli('reverify-game', game, '--reason', 'A test');
  await until(async () => {
    const [latest] = (await admin.overview()).reverifications;
    expect(latest).toMatchObject({ done: true, requested: 10, waiting: 10 });
  });
  await rig.setReplicas('replay-verifier', 1);
  expect(await said).toMatch(/Re-verified 10 .* 1 run failed/);
});

test('one that rises is shown without a replay, and an export leaves its log out', async () => {
  await admin.disqualify(runs.best, why);
  const { runs: queue } = await admin.review({ game });
  expect(queue.filter((run) => run.logPruned).map(({ runId }) => runId)).toEqual([
    runs.beaten,
    runs.third,
  ]);
  const { logPruned, events } = await admin.run(runs.beaten);
  expect([logPruned, events[1].type, events[1].data.log]).toEqual([
    true,
    'RunSubmitted',
    undefined,
  ]);
  expect(await cli('review')).toMatch(/top,no replay .* 0\.80 m/);
});

test('a re-verification that loses the race with a prune keeps the score', async () => {
  const sql = new Client(rig.databaseUrls.owner);
  await sql.connect();
  await sql.query('BEGIN');
  const prune =
    'SELECT run_ticket.prune_logs(array_agg(position), run_ticket.head()) FROM run_ticket.events WHERE stream = $1';
  await sql.query(prune, [`run:${runs.second}`]);
  const asked = admin.reverify(runs.second);
  await until(async () =>
    expect((await sql.query('SELECT FROM pg_locks WHERE NOT granted')).rowCount).toBe(1),
  );
  await sql.query('COMMIT').finally(() => sql.end());
  expect((await asked).error).toContain('pruned');
  expect(await client.run(runs.second)).toMatchObject({ verifiedScore: 90, rank: 2 });
});

test('a ruling that comes after the prune has chosen its runs saves the log', async () => {
  const { head } = await admin.overview();
  await admin.disqualify(runs.recent, why);
  await query(
    rig.databaseUrls.owner,
    `SELECT run_ticket.prune_logs(array_agg(position), ${head}) FROM run_ticket.events WHERE stream = 'run:${runs.recent}'`,
  );
  await admin.replay(runs.recent);
});

test('a player keeps their best for a team that they have left', async () => {
  const eve = await rig.createPlayer({ name: 'Eve' });
  const runIds = [];
  for (const [team, score] of [
    ['red', 2],
    ['red', 3],
    ['blue', 4],
  ]) {
    await admin.setTeam({ playerId: eve.playerId }, team);
    runIds.push((await rig.jump(eve, score)).runId);
  }
  await rig.advanceClock(1000);
  expect((await admin.disk.prune({ olderThanDays: 0, keepTop: 0 })).pruned).toBe(1);
  expect((await admin.run(runIds[0])).logPruned).toBe(true);
});

test('LOG_RETENTION_DAYS prunes by itself, but not a run that waits for its verdict', async () => {
  runs.spare = (await rig.jump('Ann', 0)).runId;
  await rig.setReplicas('replay-verifier', 0);
  runs.pending = await submit('Ann', '0');
  await rig.replicas('run-ticket')[0].stop();
  await rig.addReplica('run-ticket', { env: { LOG_RETENTION_DAYS: '7' } });
  await rig.advanceClock(8 * DAY_MS);
  await until(async () =>
    expect(await prunedRuns()).toEqual(['second', 'third', 'unlisted', 'beaten', 'spare']),
  );
});

test('the disk’s parts grow with the last week’s events', async () => {
  const growth = async () => (await admin.disk.usage()).parts.map((part) => part.bytesPerDay > 0);
  expect(await growth()).toEqual([false, false, false, false]);
  await submit('Ann', '0');
  expect(await growth()).toEqual([true, true, true, false]);
  expect(await cli('disk')).toMatch(/input logs +[\d.]+ KiB/);
});
