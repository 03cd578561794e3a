/**
 * Today's services on a data folder of format 2, read by the client of the release that filled it.
 * @jest-environment <rootDir>/tests/upgrade/fixtures/environment.cjs
 */
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Webhook } from 'standardwebhooks';
import { startRig } from '../../tools/stack/rig';
import { expectFeedToExplain } from '../e2e/fixtures/feed';
import { collect } from '../e2e/fixtures/plain-sort';
import { startReceiver } from '../e2e/fixtures/receiver';
import { overviewWhen, settle } from '../e2e/fixtures/settle';
import { until } from '../e2e/fixtures/until';
import { loadRelease } from './fixtures/released';

const release = loadRelease('1da84cd');
const home = fs.mkdtempSync(join(tmpdir(), 'replayboard-upgrade-'));
fs.chmodSync(home, 0o711);
const STROKES = join(__dirname, '../e2e/fixtures/strokes-game.cjs');
const options = {
  dataDir: join(home, 'data'),
  env: {
    GAME_MODULES: STROKES,
    AUTH_JWT_SECRET: 's'.repeat(32),
    AUTH_NAME_CLAIM: 'name',
    WEBHOOK_ALLOW_PRIVATE: 'on',
  },
};
const [OPENS, CLOSES, NOW] = [10, 11, 12].map((hour) => `2026-03-02T${hour}:00:00.000Z`);
const WHY = { reason: 'for the upgrade' };
const players = {};
let rig, client, receiver, hook, bulk, before, after, refusal;

const play = (stack, who, strokes, more?) =>
  stack.playRun({
    game: 'strokes',
    play: { log: 'x'.repeat(strokes) },
    ...(players[who] ? { player: players[who] } : { name: who }),
    ...more,
  });
const namesOn = async (query) => (await client.scores(query)).scores.map(({ name }) => name);
const orCode = (reply) => reply.catch(({ code }) => ({ code }));

async function fill(old) {
  const { admin } = old.client;
  await old.setClock(OPENS);
  const events = ['run.verified', 'competition.final'];
  hook = await admin.webhooks.create({ url: receiver.url, events });
  const round = { opensAt: OPENS, closesAt: CLOSES, seed: 'per-run', attempts: 2 };
  await admin.competitions.create({ slug: 'cup', game: 'strokes', ...round });
  for (const name of ['Gwen', 'Gone', 'Gil'])
    players[name] = await old.createPlayer({ name, country: 'SE' });
  for (const name of ['Stu', 'Sol'])
    players[name] = await old.createPlayer({ name, subject: `subject-${name}` });

  for (const [index, who] of Object.keys(players).entries())
    await until(() => play(old, who, 9 - index, { competition: 'cup' }));
  const cheats = [await play(old, 'Bulky', 2), await play(old, 'Gil', 3)];
  await play(old, 'Banned', 1);
  await play(old, 'Ann', 20);
  await old.playRun({ player: players.Gwen, seed: 1, maxActions: 50 });
  await settle(old.client);

  await admin.ban('Banned', WHY);
  bulk = await admin.bulk({ action: 'ban', runIds: cheats.map(({ runId }) => runId), ...WHY });
  await players.Gone.client.me.erase();
  await admin.erase({ subject: 'subject-Sol' }, WHY);
  await old.setClock(NOW);
  await until(async () => {
    expect(JSON.stringify(await old.client.competition('cup'))).toContain('"final"');
    expect(receiver.requests.map(({ body }) => body).join()).toContain('competition.final');
  });
  await settle(old.client);
}

async function survey(from) {
  const { admin } = from;
  const events = await collect(admin.exportEvents());
  const runIds = events.filter(({ type }) => type === 'RunOpened').map((e) => e.stream.slice(4));
  const boards = [
    ...['run', 'player'].map((per) => ({ game: 'strokes', per })),
    ...[{ game: 'surge' }, { game: 'strokes', country: 'SE' }, { competition: 'cup', round: 1 }],
  ];
  const each = (list, ask) => Promise.all(list.map((item) => orCode(ask(item))));
  return {
    events,
    boards: await each(boards, (query) => collect(from.allScores(query))),
    runs: await each(runIds, (id) => from.run(id)),
    replays: await each(runIds, (id) => from.replay(id)),
    accounts: await each(['Gwen', 'Gone', 'Gil', 'Stu'], (n) => from.as(players[n].token).me.get()),
    competition: await from.competition('cup'),
    bans: await admin.bans(),
    erasures: await admin.erasures(),
    moderation: await admin.moderation(),
    hooks: (await admin.webhooks.list()).webhooks.map(({ id, url, events }) => [id, url, events]),
  };
}

beforeAll(async () => {
  receiver = await startReceiver();
  const old = await release.startRig(options);
  try {
    await fill(old);
    before = await survey(old.client);
  } finally {
    await old.stop();
  }

  // The very first start has the game the other way round.
  const reversed = join(home, 'reversed.cjs');
  const game = `{ ...require(${JSON.stringify(STROKES)}).game, lowerIsBetter: false }`;
  fs.writeFileSync(reversed, `exports.game = ${game};`);
  rig = await startRig({ ...options, replicas: { 'run-ticket': 0 } });
  const env = { GAME_MODULES: reversed };
  const refused = await rig.addReplica('run-ticket', { env, wait: false });
  await refused.ready().catch(({ message }) => (refusal = message));

  await rig.setClock(NOW);
  await rig.addReplica('run-ticket');
  await rig.ready();
  client = release.createClient(rig.url, { adminToken: rig.adminToken });
  await settle(client);
  after = await survey(client);
}, 400_000);

afterAll(async () => {
  receiver?.stop();
  await rig?.stop();
  fs.rmSync(home, { recursive: true });
});

test('all that the release showed is shown again, but for added fields and events', async () => {
  expect(await namesOn({ game: 'strokes' })).toEqual(['Stu', 'Gwen', 'Ann']);
  expect(await namesOn({ competition: 'cup', round: 1 })).toEqual(['Stu', 'Gwen']);
  const events = after.events.slice(0, before.events.length);
  expect({ ...after, events }).toMatchObject(before);
});

test('a game’s order was known before the first start, from its podiums', () => {
  expect(refusal).toContain('version 1 of strokes ranks the lowest score first');
});

test('the feed reaches back through the old log, erasures included', async () => {
  const events = await expectFeedToExplain(rig.client, { game: 'strokes' });
  const { playerId } = players.Gone;
  expect(events.filter(({ data }) => data.playerKey === playerId).map(({ type }) => type)).toEqual(
    expect.arrayContaining(['run.verified', 'player.erased']),
  );
});

test('a rebuild gives the same boards', async () => {
  const { generation } = await client.admin.rebuild();
  await overviewWhen(client, ({ projection }) => projection.generation === generation);
  expect((await survey(client)).boards).toEqual(after.boards);
});

test('old bans hold, a bulk act can be undone, and erased players stay out', async () => {
  for (const who of ['Banned', 'Bulky', 'Gil'])
    await expect(play(rig, who, 4)).rejects.toMatchObject({ code: 'player_banned' });
  await expect(client.as(players.Gone.token).me.get()).rejects.toMatchObject({ status: 401 });
  await client.admin.undoBulk(bulk.id, WHY);
  await settle(client);
  const standing = await namesOn({ game: 'strokes', per: 'player' });
  expect(standing).toEqual(['Bulky', 'Gil', 'Stu', 'Gwen', 'Ann']);
});

test('old tokens play on, and the hook announces it under its old secret', async () => {
  const { runId } = await play(rig, 'Stu', 1);
  await until(() => {
    const { body, headers } = receiver.requests.find((each) => each.body.includes(runId));
    expect(headers['webhook-signature'].split(' ')).toContain(
      new Webhook(hook.secret).sign(
        headers['webhook-id'],
        new Date(1000 * headers['webhook-timestamp']),
        body,
      ),
    );
  });
});
