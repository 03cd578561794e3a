import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Client } from 'pg';
import { builtFile } from '../../tools/stack/built-file';
import { startDialRig } from './fixtures/dial-rig';
import { metric } from './fixtures/metric';
import { until } from './fixtures/until';

const GAME_MODULES = ['dial-game.cjs', 'links-game.cjs'].map((file) =>
  join(__dirname, 'fixtures', file),
);
const why = { reason: 'test' };

let rig, admin;
beforeAll(async () => {
  rig = await startDialRig({ env: { GAME_MODULES: GAME_MODULES.join() } });
  admin = rig.client.admin;
});
afterAll(() => rig?.stop());

async function check() {
  const [{ id }] = (await until(() => admin.check())).checks;
  return until(async () => {
    const [latest] = (await admin.checks()).checks;
    expect(latest).toMatchObject({ id, endedAt: expect.any(String) });
    return latest;
  });
}

async function play(ticket, durationMs, who) {
  const { runId } = await (who.client ?? rig.client).openRun(ticket);
  await rig.client.finish(runId, { name: who.name, log: '', durationMs });
  return runId;
}

test('the boards agree with the log after every kind of event', async () => {
  await rig.setClock('2027-01-03T12:00:00Z');
  await rig.score('Last week', 900);
  await rig.setClock('2027-01-04T12:00:00Z');
  const [ann, bob, eve] = await Promise.all(
    ['Ann', 'Bob', 'Eve'].map((name) => rig.createPlayer({ name, country: 'FR' })),
  );
  const times = { opensAt: '2027-01-01', closesAt: '2027-02-01' };
  for (const seed of ['shared', 'per-run']) {
    await admin.competitions.create({ slug: seed, game: 'dial', seed, ...times });
    for (const who of [ann, bob, eve]) await play({ competition: seed }, 70, who);
  }
  // Version 2 shares the boards of "coast" with version 1, and not those of "hills".
  for (const mode of ['coast', 'hills'])
    for (const rulesVersion of [1, 2])
      await play({ game: 'links', mode, rulesVersion }, 2 - rulesVersion, {
        name: `v${rulesVersion}`,
      });
  await Promise.all(Array.from({ length: 105 }, (_, n) => rig.score(`P${n % 30}`, n % 50, n % 2)));
  const [cheat, pardoned, rescored, broken] = await Promise.all(
    [800, 801, 802, 803].map(async (score) => (await rig.score('Top', score)).runId),
  );
  for (const runId of [cheat, pardoned]) await admin.disqualify(runId, why);
  await admin.reinstate(pardoned, why);
  rig.dial({ scores: { 802: 5 }, broken: [803] });
  for (const runId of [rescored, broken]) await admin.reverify(runId);
  for (const player of ['p1', 'p2', { playerId: bob.playerId }]) await admin.ban(player, why);
  await admin.unban('p2', why);
  for (const player of ['p3', { playerId: eve.playerId }]) await admin.erase(player, why);
  await rig.score('P3', 60);
  await ann.client.me.update({ name: 'Anne', country: 'DE' });

  // Dial has four periods and two countries, per run and per player, and two rounds. Links has three ladders.
  const boards = (4 + 2) * 2 + 2 + 3 * 4 * 2;
  expect(await check()).toMatchObject({ status: 'passed', error: null, differences: [], boards });

  // A replica takes its first sample as it starts.
  const [replica] = rig.replicas('leaderboard');
  await replica.stop();
  await replica.start().ready();
  await until(async () =>
    expect(await metric(replica, 'replayboard_check_samples_total')).toBeGreaterThan(0),
  );
  expect(await metric(replica, 'replayboard_check_differences')).toBe(0);
});

test('runs and rulings that arrive during a check make no difference', async () => {
  let busy = true;
  const load = [0, 1, 2].map(async (lane) => {
    for (let n = 0; busy; n++) {
      const name = `P${4 + ((lane + 3 * n) % 26)}`;
      const { runId } = await rig.score(name, 1000 + n);
      if (lane === 1) await admin.disqualify(runId, why);
      if (lane === 2) for (const act of ['ban', 'unban']) await admin[act]('Last week', why);
    }
  });
  const checks = [await check(), await check()];
  busy = false;
  await Promise.all(load);
  for (const each of checks) expect(each).toMatchObject({ status: 'passed', differences: [] });
});

test('a tampered projection fails the command and the sample, until a rebuild', async () => {
  const [replica] = rig.replicas('leaderboard');
  const sql = new Client(rig.databaseUrls.owner);
  await sql.connect();
  const { runId } = await rig.score('Honest', 30);
  // A search waits until the tables have every run.
  await admin.runs();
  await replica.stop();
  await sql.query('UPDATE leaderboard.entries SET score = score + 1 WHERE score IS NOT NULL');
  await sql.query('UPDATE leaderboard.entries SET score = 99999 WHERE run_id = $1', [runId]);
  await replica.start().ready();
  await until(async () =>
    expect(await metric(replica, 'replayboard_check_differences')).toBeGreaterThan(0),
  );

  const cli = () =>
    spawnSync(process.execPath, [builtFile('tools/cli/main.js'), 'admin', 'check'], {
      env: { REPLAYBOARD_URL: rig.url, ADMIN_TOKEN: rig.adminToken },
      encoding: 'utf8',
    });
  const { status, stdout } = cli();
  expect(stdout).toMatch(new RegExp(`dial v1, all time, per run +1 .* ${runId} 99999 Honest`));
  expect(status).toBe(1);

  await admin.rebuild();
  await until(async () => expect((await check()).status).toBe('passed'));
  await sql.query(`DELETE FROM leaderboard.podiums WHERE period = '2026-W53'`);
  await sql.query(
    `UPDATE leaderboard.podiums SET score = 7 WHERE mode = 'coast' AND rules_version = 2 AND period = 'all'`,
  );
  await sql.end();
  expect((await check()).differences).toMatchObject([
    { board: 'dial v1, week 2026-W53, podiums table', expected: { score: 900 }, found: null },
    {
      board: 'links v2, coast, all time, podiums table',
      expected: { score: 0 },
      found: { score: 7 },
    },
  ]);
});
