import fc from 'fast-check';
import { Client } from 'pg';
import { WINDOWS } from '#contracts';
import { startDialRig } from './fixtures/dial-rig';
import { collect, expectBoardsToMatchLog } from './fixtures/plain-sort';
import { overviewWhen, settle } from './fixtures/settle';

const game = 'dial';
const why = { reason: 'a test of moderation' };
let rig, client, admin, database;

beforeAll(async () => {
  rig = await startDialRig({ replicas: { 'run-ticket': 2, leaderboard: 2 } });
  client = rig.client;
  admin = client.admin;
  database = new Client({ connectionString: rig.databaseUrls.owner });
  await database.connect();
  await rig.setClock('2031-03-12T12:00:00Z');
});
afterAll(async () => {
  await database?.end();
  await rig?.stop();
});
afterEach(() => rig.dial({}));

const everyBoard = () =>
  Promise.all(
    WINDOWS.flatMap((window) =>
      ['run', 'player'].map((per) => client.scores({ game, window, per })),
    ),
  );
const idsOf = (runs) => runs.map(({ runId }) => runId);

test('banning the leader moves everyone up, and an unban restores the same boards', async () => {
  const best = await rig.score('Straße', 900);
  await rig.score('STRASSE', 850);
  const others = [
    await rig.score('Bo', 800),
    await rig.score('Cy', 700),
    await rig.score('Di', 600),
  ];
  const before = await everyBoard();

  expect(await admin.ban(' ｓｔｒａｓｓｅ ', why)).toMatchObject({ changed: true, applied: true });
  expect((await admin.ban('Straße', why)).changed).toBe(false);
  for (const { scores, podium } of await everyBoard()) {
    expect(scores.map(({ id }) => id)).toEqual(idsOf(others));
    expect(podium).toEqual(scores);
  }
  for (const { runId, entry, playerRank } of others) {
    expect((await client.run(runId)).playerRank).toBe(playerRank - 1);
    expect((await client.player(entry.name)).games.dial.day.rank).toBe(playerRank - 1);
  }
  expect(await client.run(best.runId)).not.toHaveProperty('name');
  await expect(client.replay(best.runId)).rejects.toMatchObject({ code: 'not_found' });
  await expect(client.player('Straße')).rejects.toMatchObject({ code: 'not_found' });
  expect(await admin.run(best.runId)).toMatchObject({ name: 'Straße', banned: true });

  const { runId } = await client.openRun(game);
  const play = { log: '', durationMs: 0 };
  await expect(client.finish(runId, { ...play, name: 'strasse' })).rejects.toMatchObject({
    code: 'player_banned',
  });
  expect((await client.finish(runId, { ...play, name: 'other' })).status).toBe('verified');

  await admin.unban('STRASSE', why);
  expect(await everyBoard()).toEqual(before);
});

test("a disqualified run leaves past periods too, and its player's next best takes over", async () => {
  const [best, next] = [await rig.score('Ed', 2000), await rig.score('Ed', 1500)];
  await rig.advanceClock(40 * 86_400_000);
  const past = () => client.scores({ game, window: 'month', period: '2031-03', per: 'player' });
  const before = await past();

  await admin.disqualify(best.runId, why);
  expect((await past()).podium[0].id).toBe(next.runId);
  expect(await client.run(best.runId)).toMatchObject({ status: 'disqualified' });
  expect(await client.run(best.runId)).not.toHaveProperty('name');
  await expect(
    client.finish(best.runId, { name: 'Ed', log: '', durationMs: 2000 }),
  ).rejects.toMatchObject({ code: 'run_disqualified' });
  expect(idsOf((await admin.runs({ status: 'disqualified' })).runs)).toEqual([best.runId]);

  await admin.ban('Ed', why);
  await admin.unban('Ed', why);
  expect((await past()).podium[0].id).toBe(next.runId);
  await admin.reinstate(best.runId, why);
  expect(await past()).toEqual(before);

  const { events } = await admin.moderation({ limit: 4 });
  expect(events.map(({ type }) => type)).toEqual([
    'RunReinstated',
    'PlayerUnbanned',
    'PlayerBanned',
    'RunDisqualified',
  ]);
  expect(events[0].data).toMatchObject({ actor: 'admin', ...why });
});

test('moderation reaches runs that still wait for a verdict', async () => {
  const [verifier] = rig.replicas('replay-verifier');
  await verifier.stop();
  const waiting = [await rig.store('Flo', 3001), await rig.store('Gus', 3000)];
  await admin.ban('Flo', why);
  await admin.disqualify(waiting[1].runId, why);
  await verifier.start().ready();
  await settle(client);
  expect((await client.scores({ game })).scores[0].score).toBe(2000);

  await admin.unban('Flo', why);
  await admin.reinstate(waiting[1].runId, why);
  expect((await client.scores({ game, limit: 2 })).scores.map(({ id }) => id)).toEqual(
    idsOf(waiting),
  );
});

test('a failed run gets its verdict once the engine is mended', async () => {
  rig.dial({ broken: [444] });
  await expect(rig.score('Hal', 444)).rejects.toMatchObject({
    status: 422,
    code: 'verification_failed',
  });
  const [{ runId }] = (await admin.runs({ status: 'failed' })).runs;

  rig.dial({});
  await admin.reverify(runId);
  await settle(client);
  expect(await client.run(runId)).toMatchObject({ status: 'verified', verifiedScore: 444 });
});

test("a new score replaces the listed one, keeps the submission's time, and overwrites nothing", async () => {
  const { runId, entry } = await rig.score('Ivy', 555);
  await rig.advanceClock(86_400_000);
  rig.dial({ scores: { 555: 9000 } });
  await admin.reverify(runId, why);
  await settle(client);

  expect((await client.scores({ game })).scores[0]).toEqual({ ...entry, rank: 1, score: 9000 });
  expect((await client.scores({ game, window: 'day' })).total).toBe(0);
  expect((await admin.runs({ rescored: true })).runs).toMatchObject([
    { runId, score: 9000, previousScore: 555 },
  ]);
  const verdicts = (await admin.run(runId)).events.filter(({ type }) => type === 'RunVerified');
  expect(verdicts.map(({ data }) => data.score)).toEqual([555, 9000]);
});

test('a search takes part of a name as text', async () => {
  const [percent] = [await rig.score('100%_sure', 1), await rig.score('100 unsure', 1)];
  expect(idsOf((await admin.runs({ name: '0%_S' })).runs)).toEqual([percent.runId]);
  expect((await admin.runs({ name: 'SURE' })).runs).toHaveLength(2);
  expect((await admin.runs({ name: 'sure', game: 'tidehook' })).runs).toEqual([]);
});

test('a chosen seed outlasts a refused ticket, and a replica that has yet to hear of the player', async () => {
  for (let seed = 1; seed <= 30; seed++) {
    const player = await rig.createPlayer({ name: `Seeded ${seed}` });
    await rig.nextSeed(seed);
    await expect(client.openRun({ game, rulesVersion: 9 })).rejects.toMatchObject({ status: 400 });
    expect((await player.client.openRun(game)).seed).toBe(seed);
  }
});

test('re-verifying a game replays each of its runs once, while new runs go on', async () => {
  await Promise.all(
    Array.from({ length: 150 }, (_, n) => rig.score(`many ${n % 9}`, 10 + (n % 4))),
  );
  const otherGame = await rig.playRun({ game: 'tidehook', maxActions: 100 });
  const runs = await collect(admin.allRuns({ game }));
  rig.dial({ scores: { 10: 14, 11: 0 } });

  const { position } = await admin.reverifyGame(game, why);
  const live = await rig.score('live', 12);
  await settle(client);

  const requests = (await collect(admin.exportEvents({ after: position }))).filter(
    ({ type }) => type === 'ReverificationRequested',
  );
  const asked = requests.map(({ stream }) => stream.slice('run:'.length));
  expect(asked.sort()).toEqual(idsOf(runs).sort());
  expect(asked).not.toContain(live.runId);
  expect(asked).not.toContain(otherGame.runId);
  expect((await admin.moderation({ limit: 1 })).events[0].position).toBe(position);
  await expectBoardsToMatchLog(client);
});

/** Runs and moderation, many at once. */
async function mix(seed, rounds) {
  const name = fc.constantFrom('Ann', 'ANN', 'Bo', 'Cy', 'Di', 'Ed');
  const act = fc.constantFrom(
    'run',
    'run',
    'run',
    'run',
    'ban',
    'unban',
    'unban',
    'disqualify',
    'reinstate',
    'reverify',
  );
  const step = fc.record({ act, name, n: fc.nat(1000) });
  const ids = [(await rig.score('first', 3)).runId];
  for (const steps of fc.sample(fc.array(step, { minLength: 12, maxLength: 12 }), {
    seed,
    numRuns: rounds,
  })) {
    await rig.advanceClock(7 * 3_600_000);
    rig.dial({ scores: { [steps[0].n % 8]: steps[1].n % 8 }, broken: [steps[2].n % 16] });
    await Promise.all(
      steps.map(async ({ act, name, n }) => {
        if (act !== 'run') return admin[act](act.endsWith('ban') ? name : ids[n % ids.length], why);
        await rig.store(name, n % 8, n % 3).then(
          ({ runId }) => ids.push(runId),
          (error) => expect(error.code).toBe('player_banned'),
        );
      }),
    );
  }
  rig.dial({});
}

test('after a seeded mix, the live boards, boards rebuilt under load and a plain sort are equal', async () => {
  await mix(1, 15);
  const { projection } = await settle(client);
  await expectBoardsToMatchLog(client);

  const loading = mix(2, 15);
  await admin.rebuild();
  await loading;
  expect((await settle(client)).projection.generation).toBeGreaterThan(projection.generation);
  await expectBoardsToMatchLog(client);
});

test('a rebuild that is killed midway is finished later, and mends damaged projections', async () => {
  // More events than one commit takes.
  for (let n = 0; n < 9; n++)
    await Promise.all(
      Array.from({ length: 100 }, () =>
        Promise.all([1, 2, 3, 4, 5].map(() => client.openRun(game))),
      ),
    );
  const last = await rig.score('last', 8000);
  await settle(client);

  // The rebuild waits here at its last run, which it cannot insert until this transaction ends.
  const {
    rows: [{ next }],
  } = await database.query('SELECT last_value + 1 AS next FROM leaderboard.generations_id_seq');
  // Without triggers, or it would wait at its first run already, for the pack that they share.
  await database.query('BEGIN; SET LOCAL session_replication_role = replica');
  await database.query(
    `INSERT INTO leaderboard.entries (generation, position, run_id, game, rules_version, name, player, submitted_at, status, flags)
     SELECT $1, position, run_id, game, rules_version, name, player, submitted_at, status, flags
     FROM leaderboard.entries WHERE run_id = $2 LIMIT 1`,
    [next, last.runId],
  );
  const before = await everyBoard();
  const { generation } = await admin.rebuild();
  const { projection } = await overviewWhen(
    client,
    (overview) => overview.projection.rebuild?.checkpoint > 0,
  );
  expect(projection.rebuild.checkpoint).toBeLessThan(projection.rebuild.target);
  expect(await everyBoard()).toEqual(before);

  await Promise.all(rig.replicas('leaderboard').map((replica) => replica.kill()));
  await database.query('ROLLBACK');
  await database.query('DELETE FROM leaderboard.entries WHERE generation = $1 AND score > 100', [
    projection.generation,
  ]);
  await rig.replicas('leaderboard')[0].start().ready();

  expect((await settle(client)).projection.generation).toBe(generation);
  expect(await everyBoard()).toEqual(before);
  await expectBoardsToMatchLog(client);

  const generations = async () =>
    (await database.query('SELECT DISTINCT generation FROM leaderboard.entries')).rows;
  while ((await generations()).length > 1) await admin.overview();
  expect(await generations()).toEqual([{ generation }]);
});
