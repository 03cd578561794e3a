import { randomUUID } from 'node:crypto';
import { Client } from 'pg';
import { startDialRig } from './fixtures/dial-rig';
import { metric } from './fixtures/metric';
import { settle } from './fixtures/settle';
import { until } from './fixtures/until';

let rig, client, admin, owner;
let days = 0;

/** Each test has a day, and so a daily board, to itself. */
const today = { game: 'dial', window: 'day' };
const grounds = { reason: 'a test' };
const namesOf = (rows) => rows.map(({ name }) => name);
const leaderboards = () => rig.replicas('leaderboard');
const restart = (replicas) =>
  Promise.all(replicas.map(async (replica) => (await replica.stop(), replica.start().ready())));

beforeAll(async () => {
  rig = await startDialRig({ replicas: { leaderboard: 2 } });
  ({ client } = rig);
  ({ admin } = client);
  await (owner = new Client(rig.postgres.url)).connect();
});
afterAll(async () => {
  await owner?.end();
  await rig?.stop();
});
beforeEach(() => rig.setClock(Date.UTC(2031, 0, ++days, 11, 7)));

async function guest(name, country, score) {
  const { playerId, token } = await client.createGuest({ name, country });
  const own = client.as(token);
  const { runId } = await own.openRun('dial');
  await own.finish(runId, { log: '', durationMs: score });
  return { playerId, own, runId };
}

test('a run that was acknowledged is in every later read, whichever replica answers', async () => {
  const answered = () =>
    Promise.all(
      leaderboards().map((replica) =>
        metric(replica, 'replayboard_nats_request_duration_seconds_count', 'leaderboard.around'),
      ),
    );
  const before = await answered();
  for (let score = 1; score <= 30; score++) {
    const { runId } = await rig.score('Climber', score);
    expect((await client.around({ ...today, name: 'Climber' })).scores[0].id).toBe(runId);
    expect((await client.scores(today)).scores[0].id).toBe(runId);
    expect((await admin.runs({ limit: 1 })).runs[0]).toMatchObject({ runId, score });
  }
  (await answered()).forEach((count, n) => expect(count).toBeGreaterThan(before[n]));
});

test('boards are served while run-ticket is down, also by replicas that start meanwhile', async () => {
  const [runTicket] = rig.replicas('run-ticket');
  await leaderboards()[1].stop();
  const { runId } = await rig.score('Last word', 9);
  await Promise.all([runTicket.kill(), leaderboards()[0].kill()]);
  try {
    await Promise.all(leaderboards().map((replica) => replica.start().ready()));
    expect((await client.scores(today)).scores).toMatchObject([{ id: runId }]);
    expect((await client.player('last word')).games.dial.day.rank).toBe(1);
  } finally {
    await runTicket.start().ready();
  }
});

test('the podiums table follows runs and moderation, and an unchanged podium is not written', async () => {
  const { period } = await client.scores(today);
  const podium = async () => {
    const text = `SELECT xmin::text, * FROM leaderboard.podiums WHERE period = $1 ORDER BY place`;
    return (await owner.query(text, [period])).rows;
  };
  const expectPodium = (...runs) =>
    until(async () =>
      expect(await podium()).toMatchObject(
        runs.map(({ runId, verifiedScore }, n) => ({
          ...{ game: 'dial', rules_version: 1, mode: '', time_window: 'day', place: n + 1 },
          ...{ run_id: runId, score: String(verifiedScore) },
        })),
      ),
    );
  const [ann, bo, cy] = [
    await rig.score('Ann', 90),
    await rig.score('Bo', 80),
    await rig.score('Cy', 70),
  ];
  await expectPodium(ann, bo, cy);

  const written = await podium();
  const annAgain = await rig.score('Ann', 85);
  const di = await rig.score('Di', 60);
  await admin.reverify(bo.runId, grounds);
  await admin.rebuild();
  const { projection } = await settle(client);
  expect(projection.lastRebuild).toMatchObject({ outcome: 'finished', changed: 0 });
  expect(await podium()).toEqual(written);

  await admin.disqualify(ann.runId, grounds);
  await expectPodium(annAgain, bo, cy);
  await admin.ban('Bo', grounds);
  await expectPodium(annAgain, cy, di);
  await admin.erase('Cy', grounds);
  await expectPodium(annAgain, di);
});

test('countries and friends have exact ranks, and follow a move and a new name', async () => {
  await rig.score('Passer-by', 50);
  const [eva, ken, ulf] = [
    await guest('Eva', 'SE', 40),
    await guest('Ken', 'JP', 30),
    await guest('Ulf', 'SE', 20),
  ];
  const swedes = { ...today, country: 'se' };
  expect((await client.scores(swedes)).scores).toMatchObject([
    { rank: 1, name: 'Eva', playerId: eva.playerId },
    { rank: 2, name: 'Ulf' },
  ]);
  const friends = { ...today, players: [ulf.playerId, ken.playerId, ken.playerId, randomUUID()] };
  expect((await client.scores(friends)).scores).toMatchObject([
    { rank: 1, globalRank: 3, name: 'Ken' },
    { rank: 2, globalRank: 4, name: 'Ulf' },
  ]);
  expect((await client.scores({ ...friends, country: 'SE' })).scores).toMatchObject([
    { rank: 1, globalRank: 4, name: 'Ulf' },
  ]);

  await ken.own.me.update({ name: 'Kennet', country: 'SE' });
  expect(await client.around({ ...swedes, playerId: ken.playerId, size: 1 })).toMatchObject({
    scores: [{ rank: 2, name: 'Kennet' }],
    total: 3,
  });
  expect((await admin.runs({ name: 'kennet' })).runs).toMatchObject([{ runId: ken.runId }]);
  expect((await ken.own.me.bests({ game: 'dial' })).bests).toMatchObject([
    { mode: null, best: { id: ken.runId, name: 'Kennet' } },
  ]);
});

test('a search finds any spelling, counts, pages by score, and takes the start of an id', async () => {
  const from = `${(await client.scores(today)).period}T00:00:00Z`;
  const runs = [];
  for (const [name, score] of [
    ['Işık', 5],
    ['İpek', 7],
    ['Işık 2', 7],
    ['100%', 6],
  ])
    runs.push(await rig.score(name, score));
  const found = async (search) => namesOf((await admin.runs({ from, ...search })).runs);
  expect(await found({ name: 'IŞIK' })).toEqual(['Işık 2', 'Işık']);
  expect(await found({ exactName: 'IŞIK' })).toEqual(['Işık']);
  expect(await found({ name: 'ipek' })).toEqual(['İpek']);
  expect(await found({ name: '%' })).toEqual(['100%']);
  expect(await found({ id: runs[1].runId.slice(0, 11) })).toEqual(['İpek']);

  const pages = [await admin.runs({ from, sort: 'score', limit: 1 })];
  while (pages.at(-1).nextCursor)
    pages.push(
      await admin.runs({ from, sort: 'score', limit: 1, cursor: pages.at(-1).nextCursor }),
    );
  expect(pages.flatMap((page) => namesOf(page.runs))).toEqual(['İpek', 'Işık 2', '100%', 'Işık']);
  expect(pages.map(({ total }) => total)).toEqual([4, 4, 4, 4]);

  await rig.score('Işık', 1);
  const preview = (action, search) => admin.bulk({ action, search, dryRun: true, ...grounds });
  expect(await preview('disqualify', { name: 'işik' })).toMatchObject({ runs: 3, players: 2 });
  expect(await preview('ban', { id: runs[0].runId })).toMatchObject({ runs: 2, players: 1 });
});

test('desyncs are counted for each game and rules version', async () => {
  const { runId } = await client.openRun('dial');
  await client.finish(runId, { log: '', durationMs: 3, expectedScore: 4 });
  expect((await settle(client)).desyncs).toEqual([{ game: 'dial', rulesVersion: 1, runs: 1 }]);
});

test('a rebuild can be stopped, and the boards stay as they were', async () => {
  await rig.score('Kept', 4);
  const { projection } = await settle(client);
  // A rebuild that no replica can lease stays under way.
  await owner.query(`
    INSERT INTO leaderboard.generations (state, started_at, worker, leased_until)
    VALUES ('building', now(), 'nobody', 'infinity')`);
  const { generation } = await admin.rebuild();
  expect([await admin.stopRebuild(), await admin.stopRebuild()]).toEqual([
    { stopped: true },
    { stopped: false },
  ]);
  expect((await admin.overview()).projection).toMatchObject({
    generation: projection.generation,
    rebuild: null,
    lastRebuild: { generation, outcome: 'stopped', runs: 0, changed: 0 },
  });
  expect(namesOf((await client.scores(today)).scores)).toEqual(['Kept']);
});

test('times are the same when Postgres keeps the time of Asia/Kolkata', async () => {
  await owner.query(`ALTER ROLE replayboard_boards SET timezone = 'Asia/Kolkata'`);
  const { entry } = await rig.score('Punctual', 8);
  expect(entry.createdAt).toMatch(/T11:07:00.000Z$/);
  await restart(leaderboards());
  const { createdAt } = entry;
  expect((await client.scores(today)).scores).toMatchObject([{ createdAt }]);
  expect((await client.player('Punctual')).recentRuns).toMatchObject([{ createdAt }]);
  expect((await admin.runs({ from: createdAt })).runs).toMatchObject([{ createdAt }]);
  expect((await admin.rebuild()).startedAt).toBe(createdAt);
  expect((await settle(client)).projection.lastRebuild).toMatchObject({ startedAt: createdAt });
});

test('an event from a newer release stops every replica, not ready, saying why', async () => {
  const { head } = await settle(client);
  const stopped = () =>
    Promise.all(leaderboards().map((each) => metric(each, 'replayboard_projection_stopped')));
  // It would stop at the event too, and could not forget it afterwards.
  await rig.replicas('run-ticket')[0].stop();
  await owner.query(
    `INSERT INTO run_ticket.events (position, stream, version, type, at, data)
     VALUES ($1, 'future:1', 1, 'FromTheFuture', now(), '{"v": 1}')`,
    [head + 1],
  );
  try {
    await until(async () => expect(await stopped()).toEqual([1, 1]));
    const why = `event ${head + 1} is FromTheFuture v1`;
    for (const replica of leaderboards()) {
      expect((await fetch(new URL('/ready', replica.metricsUrl))).status).toBe(503);
      await until(() => expect(replica.logs().join()).toContain(why));
    }
    expect((await (await fetch(`${rig.url}/api/ready`)).json()).reasons.leaderboard).toContain(why);
    expect((await fetch(`${rig.url}/api/scores`)).status).toBe(503);
    const { rows } = await owner.query('SELECT checkpoint FROM leaderboard.live_generation');
    expect(rows).toEqual([{ checkpoint: String(head) }]);
  } finally {
    await owner.query(`
      BEGIN;
      ALTER TABLE run_ticket.events DISABLE TRIGGER append_only;
      DELETE FROM run_ticket.events WHERE type = 'FromTheFuture';
      ALTER TABLE run_ticket.events ENABLE ALWAYS TRIGGER append_only;
      COMMIT`);
    await restart([...leaderboards(), ...rig.replicas('run-ticket')]);
  }
});
