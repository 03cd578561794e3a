// A studio's years, with examples/racing: new tracks, vouched cars, pruning and a restore.
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { CLI, succeed } from '../../tools/stack/fixtures/commands';
import { startRig } from '../../tools/stack/rig';
import { settle } from '../e2e/fixtures/settle';
import { until } from '../e2e/fixtures/until';

const SERVER_TOKEN = 'server-token-0123456789';
const DAY_MS = 86_400_000;
const home = fs.mkdtempSync(join(tmpdir(), 'racing-'));
const env = {
  GAME_MODULES: 'examples/racing/game.mjs',
  ADMIN_TOKENS: `backend:server:${SERVER_TOKEN}`,
};
const game = 'racing';

let rig, ticket, vouched;
const year = [];
beforeAll(async () => {
  rig = await startRig({ env, dataDir: join(home, 'first') });
  const { code: input } = transformSync(fs.readFileSync('examples/racing/studio.mts', 'utf8'), {
    loader: 'ts',
  });
  const options = { input, env: { REPLAYBOARD_URL: rig.url, SERVER_TOKEN } };
  ticket = JSON.parse(await succeed(process.execPath, ['--input-type=module'], options));
});
afterAll(async () => {
  await rig?.stop();
  fs.rmSync(home, { recursive: true });
});

const cli = (args, more = {}) =>
  succeed(process.execPath, [CLI, ...args], {
    env: { ...env, REPLAYBOARD_URL: rig.url, ADMIN_TOKEN: rig.adminToken, ...more },
  });
const codeOf = (promise) =>
  promise.then(
    () => 'ok',
    ({ code }) => code,
  );

async function expectCheckToPass() {
  await settle(rig.client);
  expect(await cli(['admin', 'check'])).toMatch(/All agree with the log/);
}

async function everyBoard() {
  const { modes } = await rig.client.modes(game, { limit: 100 });
  return Promise.all(modes.map(({ mode }) => rig.client.scores({ game, mode, limit: 100 })));
}

test('a vouched car is ranked by its lap time, and its replay is enough to verify it', async () => {
  expect(ticket).toMatchObject({ mode: 'track-7', params: { power: 14, grip: 1.2 } });
  const lap = { game, mode: ticket.mode, seed: 1 };
  const hired = await rig.playRun({ ...lap, name: 'Hired' });
  const player = await rig.createPlayer({ name: 'Owner' });
  vouched = await rig.playRun({ ...lap, player, params: { power: 14, grip: 9 } });
  expect(vouched.verifiedScore).toBeLessThan(hired.verifiedScore);
  expect(vouched.rank).toBe(1);
  expect(await cli(['scores', game, '--mode', lap.mode])).toMatch(/\d:\d\d\.\d{3} .* Owner/);

  const file = join(home, 'replay.json');
  fs.writeFileSync(file, JSON.stringify(await rig.client.replay(vouched.runId)));
  expect(await cli(['verify', file])).toMatch(/^Verified: racing \(track-7\)/);
  await expectCheckToPass();
});

test('a track is added under load', async () => {
  let [isBusy, finished] = [true, 0];
  const load = [1, 2, 3, 4].map(async (lane) => {
    for (let n = 0; isBusy; n++, finished++)
      await rig.playRun({
        game,
        mode: `track-${11 + ((lane * 7 + n) % 30)}`,
        name: `Lane ${lane}`,
      });
  });
  await until(() => expect(finished).toBeGreaterThan(8));
  const data = join(home, 'track.json');
  fs.writeFileSync(data, JSON.stringify([{ length: 90, limit: 40 }], null, 2));
  await cli(['admin', 'modes', 'publish', game, 'track-41', '--data', data], {
    ADMIN_TOKEN: SERVER_TOKEN,
  });
  expect(await cli(['play', game, '--mode', 'track-41'])).toMatch(/rank 1/);
  isBusy = false;
  await Promise.all(load);
  const totals = (await everyBoard()).map(({ total }) => total);
  expect([totals.length, totals.slice(11).reduce((a, b) => a + b)]).toEqual([42, finished + 1]);
  await expectCheckToPass();
});

test('a year of logs is pruned, and no board changes', async () => {
  for (let daysAgo = 400; daysAgo > 35; daysAgo -= 7) {
    await rig.setClock(Date.now() - daysAgo * DAY_MS);
    year.push(await rig.playRun({ game, mode: 'track-1', name: `Old ${daysAgo % 3}` }));
  }
  await rig.resetClock();
  const before = await everyBoard();
  const pruned = JSON.parse(
    await cli(['admin', 'prune', '--older-than', '30d', '--keep-top', '3', '--json']),
  );
  const codes = await Promise.all(year.map(({ runId }) => codeOf(rig.client.replay(runId))));
  expect(codes.filter((code) => code === 'log_pruned')).toHaveLength(pruned.pruned);
  expect(pruned.pruned).toBeGreaterThan(year.length / 2);
  const scoresOf = (boards) =>
    boards.map(({ scores }) => scores.map(({ id, score }) => [id, score]));
  expect(scoresOf(await everyBoard())).toEqual(scoresOf(before));
  await expectCheckToPass();
});

test('a restore has every track, car and board', async () => {
  const [boards, replay] = [await everyBoard(), await rig.client.replay(vouched.runId)];
  const [file, dataDir] = [join(home, 'backup.tar'), join(home, 'restored')];
  await cli(['backup', file], { DATA_DIR: rig.dataDir });
  await rig.stop();
  await cli(['restore', file], { DATA_DIR: dataDir });
  rig = await startRig({ env, dataDir });

  expect(await everyBoard()).toEqual(boards);
  expect(await rig.client.replay(vouched.runId)).toEqual(replay);
  expect((await rig.playRun({ game, mode: 'track-41' })).verifiedScore).toBeLessThanOrEqual(11_260);
  await expectCheckToPass();
});
