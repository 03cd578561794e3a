import fc from 'fast-check';
import { JOB_QUEUE } from '#contracts';
import { queueInfo, queuedRunIds, withJetStream } from './fixtures/broker';
import { startDialRig } from './fixtures/dial-rig';
import { collect, expectBoardsToMatchLog } from './fixtures/plain-sort';
import { settle } from './fixtures/settle';
import { until } from './fixtures/until';

let rig, client;
let days = 0;

/** Each test has a day, and so a daily board, to itself. */
const today = { game: 'dial', window: 'day' };
const allTime = { game: 'dial' };
const namesOf = (rows) => rows.map(({ name }) => name);
const ranksOf = (rows) => rows.map(({ rank }) => rank);
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, n) => make(n + 1)));

beforeAll(async () => {
  rig = await startDialRig({
    replicas: { gateway: 2, leaderboard: 2 },
    env: { TZ: 'Pacific/Auckland' },
  });
  client = rig.client;
});
afterAll(() => rig?.stop());
beforeEach(() => rig.setClock(Date.UTC(2031, 0, ++days, 12)));

test('an empty board is a 200 with empty lists', async () => {
  expect(await client.scores(today)).toEqual({
    ...{ game: 'dial', rulesVersion: 1, per: 'run', window: 'day' },
    ...{ period: '2031-01-01', resetsAt: '2031-01-02T00:00:00.000Z' },
    ...{ total: 0, scores: [], podium: [], nextCursor: null, prevCursor: null },
  });
});

test('one player with the top 100 runs holds one podium place', async () => {
  await times(100, (n) => rig.score(n % 2 ? 'Streak' : 'STREAK', 1000 + n));
  await rig.score('Second', 20);
  expect(await rig.score('Third', 10)).toMatchObject({
    rank: 102,
    playerRank: 3,
    personalBest: true,
    wonPodium: true,
  });
  expect(await rig.score('Third', 9)).toMatchObject({
    rank: 103,
    playerRank: 3,
    personalBest: false,
    wonPodium: false,
  });
  expect(await rig.score('Third', 0)).toMatchObject({
    rank: null,
    playerRank: 3,
    personalBest: false,
  });
  expect(await rig.score('Fourth', 0)).toMatchObject({ rank: null, playerRank: null });
  expect((await client.scores(allTime)).podium).toMatchObject([
    { rank: 1, name: 'STREAK', score: 1100 },
    { rank: 2, name: 'Second' },
    { rank: 3, name: 'Third', score: 10 },
  ]);
});

test('the rows around a player are centred, and stay full at either end', async () => {
  await times(10, (n) => rig.score(`p${n}`, 100 - n));
  const around = async (name, size) =>
    ranksOf((await client.around({ ...today, name, size })).scores);
  expect(await around('p2', 5)).toEqual([1, 2, 3, 4, 5]);
  expect(await around('P6', 5)).toEqual([4, 5, 6, 7, 8]);
  expect(await around('p10', 5)).toEqual([6, 7, 8, 9, 10]);
  expect(await around('p7', 1)).toEqual([7]);
  expect(await around('p7', 50)).toHaveLength(10);
  await expect(around('Streak', 5)).rejects.toMatchObject({ code: 'not_found' });
});

test('paging forward and back gives the same rows and ranks', async () => {
  await times(7, (n) => rig.score(`p${n}`, n));
  const page = (cursor) => client.scores({ ...today, limit: 3, cursor });
  const first = await page();
  const second = await page(first.nextCursor);
  const third = await page(second.nextCursor);
  expect([first, second, third].map(({ scores }) => ranksOf(scores))).toEqual([
    [1, 2, 3],
    [4, 5, 6],
    [7],
  ]);
  expect([first.prevCursor, third.nextCursor]).toEqual([null, null]);
  expect(await page(third.prevCursor)).toEqual(second);
  expect(await page(second.prevCursor)).toEqual(first);

  await rig.score('new top', 99);
  expect((await page(first.nextCursor)).scores).toEqual(
    second.scores.map((row) => ({ ...row, rank: row.rank + 1 })),
  );

  await client.admin.disqualify(third.scores[0].id, { reason: 'to empty the last page' });
  const emptied = await page(second.nextCursor);
  expect(emptied).toMatchObject({ scores: [], nextCursor: null });
  expect(namesOf((await page(emptied.prevCursor)).scores)).toEqual(namesOf(second.scores));

  const refused = { code: 'invalid_request', message: expect.stringContaining('cursor') };
  for (const other of [
    { per: 'player' },
    { game: 'tidehook' },
    { window: 'week' },
    { period: '2031-01-01' },
  ]) {
    await expect(
      client.scores({ ...today, ...other, cursor: first.nextCursor }),
    ).rejects.toMatchObject(refused);
  }
  await expect(page(first.nextCursor.slice(0, -1))).rejects.toMatchObject(refused);

  await rig.advanceClock(13 * 3_600_000);
  expect(await page(first.nextCursor)).toMatchObject({ period: first.period, total: 7 });
});

test('podiums are paged newest first, as the boards show them, and follow a ruling at once', async () => {
  const first = Date.UTC(2040, 0, 30, 12);
  const ids = [];
  for (const day of [0, 1, 3]) {
    await rig.setClock(first + day * 86_400_000);
    for (const [name, score] of [
      ['Ann', 5],
      ['Bo', 4],
      ['ann', 3],
      ['Cy', 2],
      ['Di', 1],
    ])
      ids.push((await rig.score(name, 10 * day + score)).runId);
  }
  const podiumOf = async (window, period) => ({
    period,
    podium: (await client.scores({ game: 'dial', window, period })).podium,
  });

  const page = await client.podiums({ ...today, limit: 2 });
  expect(page.podiums).toEqual([
    await podiumOf('day', '2040-02-02'),
    await podiumOf('day', '2040-01-31'),
  ]);
  expect(namesOf(page.podiums[0].podium)).toEqual(['Ann', 'Bo', 'Cy']);
  const next = await client.podiums({ ...today, limit: 1, cursor: page.nextCursor });
  expect(next.podiums).toEqual([await podiumOf('day', '2040-01-30')]);
  const months = await client.podiums({ game: 'dial', window: 'month', limit: 2 });
  expect(months.podiums).toEqual([
    await podiumOf('month', '2040-02'),
    await podiumOf('month', '2040-01'),
  ]);
  expect(await client.podiums({ game: 'dial', window: 'all' })).toEqual({
    podiums: [{ period: null, podium: (await client.scores(allTime)).podium }],
    nextCursor: null,
  });
  expect(await client.podiums({ game: 'tidehook' })).toEqual({ podiums: [], nextCursor: null });

  await client.admin.disqualify(ids[10], { reason: 'to move the others up' });
  const [ruled] = (await client.podiums({ ...today, limit: 1 })).podiums;
  expect(namesOf(ruled.podium)).toEqual(['Bo', 'ann', 'Cy']);
  for (const other of [{ cursor: 'x' }, { window: 'week', cursor: page.nextCursor }])
    await expect(client.podiums({ ...today, ...other })).rejects.toMatchObject({
      code: 'invalid_request',
    });
});

test('25 equal scores, ten a page, give each run once', async () => {
  const ids = [];
  for (let n = 0; n < 25; n++) ids.push((await rig.score('same', 50)).runId);
  expect((await collect(client.allScores({ ...today, limit: 10 }))).map(({ id }) => id)).toEqual(
    ids,
  );
});

test("equalling one's best keeps the first run", async () => {
  const first = await rig.score('A', 100);
  await rig.score('B', 90);
  expect((await rig.score('A', 100)).personalBest).toBe(false);
  expect((await client.scores({ ...today, per: 'player' })).scores).toMatchObject([
    { rank: 1, name: 'A', id: first.runId },
    { rank: 2, name: 'B' },
  ]);
});

test('of two tied runs the earlier leads, even if verified later, and after a restart', async () => {
  const [verifier] = rig.replicas('replay-verifier');
  await verifier.stop();
  const earlier = await rig.store('earlier', 77);
  const later = await rig.store('later', 77);
  // The earlier job is lost, so it gets its verdict only when the reconciler offers it again.
  await until(async () => expect(await queuedRunIds(rig)).toEqual([earlier.runId, later.runId]));
  const { state } = await queueInfo(rig);
  await withJetStream(rig, ({ streams }) =>
    streams.deleteMessage(JOB_QUEUE.stream, state.first_seq),
  );
  await verifier.start().ready();
  await settle(client);

  const verdictOf = async ({ runId }) => (await client.admin.run(runId)).events[2].position;
  expect(await verdictOf(earlier)).toBeGreaterThan(await verdictOf(later));
  expect(namesOf((await client.scores(today)).scores)).toEqual(['earlier', 'later']);
  await Promise.all(rig.replicas('leaderboard').map((replica) => replica.kill()));
  await Promise.all(rig.replicas('leaderboard').map((replica) => replica.start().ready()));
  expect(namesOf((await client.scores(today)).scores)).toEqual(['earlier', 'later']);
});

test('periods are in UTC whatever the time zone, and follow the submission', async () => {
  await rig.setClock('2026-12-31T23:59:59.999Z');
  const { runId } = await client.openRun('dial');
  await rig.score('old year', 5);
  await rig.advanceClock(1);
  await client.finish(runId, { name: 'new year', log: '', durationMs: 6 });

  const listed = async (window, period) =>
    namesOf((await client.scores({ ...allTime, window, period })).scores);
  expect(await listed('day', '2026-12-31')).toEqual(['old year']);
  expect(await listed('month', '2026-12')).toEqual(['old year']);
  expect(await listed('day')).toEqual(['new year']);
  expect(await listed('month')).toEqual(['new year']);
  expect(await client.scores({ ...allTime, window: 'week' })).toMatchObject({
    period: '2026-W53',
    resetsAt: '2027-01-04T00:00:00.000Z',
    total: 2,
  });
  expect((await client.player('OLD YEAR')).games).toMatchObject({
    dial: {
      day: null,
      month: null,
      week: { period: '2026-W53', rank: 2, total: 2, best: { score: 5 } },
    },
    tidehook: { all: null },
  });
});

test('after a new record the old ETag gets the record, from either gateway', async () => {
  const read = (url, etag = '"none"') =>
    fetch(`${url}/api/scores?game=dial`, { headers: { 'if-none-match': etag } });
  for (let record = 5000; record < 5030; record++) {
    const etag = (await read(rig.url)).headers.get('etag');
    for (const url of rig.urls) expect((await read(url, etag)).status).toBe(304);
    await rig.score('record', record);
    for (const response of await Promise.all(rig.urls.map((url) => read(url, etag)))) {
      expect([response.status, (await response.json()).scores[0].score]).toEqual([200, record]);
    }
  }
});

test('a board keeps its ETag whether its runs were heard live or read back from the log', async () => {
  await rig.score('steady', 7000);
  const tagged = async (path) => (await fetch(rig.url + path)).headers.get('etag');
  const etags = () =>
    Promise.all(['/api/scores?game=dial', '/api/scores/around?game=dial&name=steady'].map(tagged));
  const live = await etags();
  await client.admin.rebuild();
  await settle(client);
  for (let read = 0; read < 10; read++) expect(await etags()).toEqual(live);
});

test('scores past 32 bits, up to 2^53 - 1, are stored, ordered and paged exactly', async () => {
  const scores = [2 ** 53 - 1, 2 ** 53 - 2, 2 ** 31, 2 ** 31 - 1];
  rig.dial({ scores });
  for (const n of [2, 0, 3, 1])
    expect((await rig.score(`huge ${n}`, n)).verifiedScore).toBe(scores[n]);
  rig.dial({});

  const paged = async () =>
    (await collect(client.allScores({ ...today, limit: 1 }))).map(({ score }) => score);
  expect(await paged()).toEqual(scores);
  await client.admin.rebuild();
  await settle(client);
  expect(await paged()).toEqual(scores);
});

test('after a seeded mix of runs, every board, rank and window equals a plain sort', async () => {
  const run = fc.tuple(
    fc.constantFrom('Ann', 'ANN', 'Bo', 'Cy', 'Di', 'Ed', ''),
    fc.nat(6),
    fc.nat(2),
  );
  const sitting = fc.tuple(fc.nat(6 * 24), fc.array(run, { minLength: 8, maxLength: 20 }));
  await rig.setClock('2032-02-25T00:00:00Z');
  const finished = [];
  for (const [hours, runs] of fc.sample(sitting, { seed: 4, numRuns: 10 })) {
    await rig.advanceClock(hours * 3_600_000);
    // Read first, so that these boards are kept up to date rather than made afterwards.
    for (const window of ['day', 'week', 'month']) await client.scores({ ...allTime, window });
    finished.push(...(await Promise.all(runs.map((each) => rig.score(...each)))));
  }

  const [byRun, byPlayer] = await expectBoardsToMatchLog(client);
  for (const { runId } of finished) {
    expect((await client.run(runId)).rank).toBe(
      byRun.rows.find(({ id }) => id === runId)?.rank ?? null,
    );
  }
  for (const row of byPlayer.rows) {
    const page = await client.player(row.name);
    expect(page.games.dial.all).toMatchObject({ rank: row.rank, best: row });
    for (const { id, rank } of page.recentRuns)
      expect(rank).toBe(byRun.rows.find((each) => each.id === id)?.rank ?? null);
  }
});

test('a search finds whole names first, at their true ranks, and pages both ways', async () => {
  await times(58, (n) => rig.score(`Samuel ${n}`, 5000 - 2 * n));
  await times(20, (n) => rig.score(`Other ${n}`, 5001 - 2 * n));
  const sam = rig.client.as((await client.createGuest({ name: 'Sám' })).token);
  await sam.finish((await sam.openRun('dial')).runId, { log: '', durationMs: 9 });
  for (const [name, score] of [
    ['SAM', 8],
    ['SAM', 7],
    ['Zoë', 6],
    ['Søren', 5],
  ])
    await rig.score(name, score);

  const query = { ...today, per: 'player', q: ' sAm ', limit: 2 };
  const board = await collect(client.allScores({ ...today, per: 'player' }));
  const samuels = board.filter(({ name }) => name.startsWith('Samuel'));
  expect(await collect(client.allScores(query))).toEqual([board[78], board[79], ...samuels]);
  const first = await client.scores(query);
  expect(first).toMatchObject({ total: 60, podium: board.slice(0, 3), prevCursor: null });
  const { prevCursor } = await client.scores({ ...query, cursor: first.nextCursor });
  expect(await client.scores({ ...query, cursor: prevCursor })).toEqual(first);
  await expect(client.scores({ ...query, q: 'zoe', cursor: prevCursor })).rejects.toMatchObject({
    code: 'invalid_request',
  });

  const found = async (q) => namesOf((await client.scores({ ...today, q, limit: 3 })).scores);
  expect(await found('sam')).toEqual(['Sám', 'SAM', 'SAM']);
  expect(await Promise.all(['zoe', 'ZOË', 'sore', 'nobody'].map(found))).toEqual([
    ['Zoë'],
    ['Zoë'],
    ['Søren'],
    [],
  ]);
  await sam.me.update({ name: 'Renamed' });
  await client.admin.ban('SAM', { reason: 'test' });
  expect((await client.scores(query)).total).toBe(58);
});

test('an anonymous player’s runs go on past the first page', async () => {
  await times(22, (n) => rig.score('Prolific', n));
  const first = await client.player('Prolific');
  const rest = await client.player({ name: 'Prolific', cursor: first.nextCursor });
  expect(new Set([...first.recentRuns, ...rest.recentRuns].map(({ id }) => id)).size).toBe(22);
  expect(rest.nextCursor).toBeUndefined();
});
