import { join } from 'node:path';
import { SignJWT } from 'jose';
import { createClient } from '#client';
import { startRig } from '../../tools/stack/rig';
import { call, callRaw, expectProblem } from '../e2e/fixtures/gateway-calls';
import { until } from '../e2e/fixtures/until';
import { weigh } from './fixtures/garage.cjs';

const SERVER_TOKEN = 'server-token-0123456789';
const VIEWER_TOKEN = 'viewer-token-0123456789';
const JWT_SECRET = 'a secret that is long enough for HS256';
const TRACK = [{ length: 100, limit: 60 }];
/** jsonb would sort these keys, and could store neither text. */
const ODD = { zz: 1, a: ['\0', '\ud800'], constructor: { name: 'x' }, ['__proto__']: 7 };

let rig, studio;
beforeAll(async () => {
  rig = await startRig({
    env: {
      GAME_MODULES: ['examples/racing/game.mjs', join(__dirname, 'fixtures/garage.cjs')].join(),
      AUTH_JWT_SECRET: JWT_SECRET,
      AUTH_NAME_CLAIM: 'name',
      AUTH_TEAM_CLAIM: 'clan',
      ADMIN_TOKENS: `backend:server:${SERVER_TOKEN},qa:viewer:${VIEWER_TOKEN}`,
    },
  });
  studio = createClient(rig.url, { adminToken: SERVER_TOKEN }).admin;
});
afterAll(() => rig?.stop());

const api = (path, init?) => call(`${rig.url}/api/${path}`, init);
const asServer = (path, method, body?, headers?) =>
  api(`admin/${path}`, {
    method,
    body,
    headers: { authorization: `Bearer ${SERVER_TOKEN}`, ...headers },
  });
const put = (mode, body, game = 'racing') =>
  asServer(`games/${game}/modes/${encodeURIComponent(mode)}`, 'PUT', body);
const refusal = (promise) =>
  promise.then(
    () => 'accepted',
    ({ code }) => code,
  );
const vouched = async (params, more = {}) => {
  await studio.publishMode('garage', 'odd', { data: ODD });
  return studio.openTicket({ game: 'garage', mode: 'odd', subject: 'ann', params, ...more });
};

describe('a published mode', () => {
  test('is made once, and its data never changes', async () => {
    const data = { a: 1, b: [2] };
    const answers = await Promise.all([1, 2, 3].map(() => put('Côte 2/3', { data })));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 201]);
    expect(await put('Côte 2/3', { name: ' Coast ', data: { b: [2], a: 1 } })).toMatchObject({
      status: 200,
      body: { mode: 'Côte 2/3', name: 'Coast', retired: false },
    });
    for (const other of [{}, { data: null }, { data: { a: 1 } }])
      expectProblem(await put('Côte 2/3', other), 409, 'conflict');

    const read = await api(`games/racing/modes/${encodeURIComponent('Côte 2/3')}`);
    expect(read.body).toEqual({ game: 'racing', mode: 'Côte 2/3', name: 'Coast', data });
    expect(read.headers['cache-control']).toMatch(/immutable/);
    expect((await rig.client.games()).games.find(({ slug }) => slug === 'racing').modes).toEqual([
      'oval',
    ]);
  });

  test('is refused for a name, a game or a size that cannot be', async () => {
    expectProblem(await put('oval', { data: TRACK }), 409, 'conflict');
    expectProblem(await put('a', {}, 'surge'), 400, 'invalid_request');
    for (const mode of [' a', 'a\0', 'x'.repeat(101)])
      expectProblem(await put(mode, {}), 400, 'invalid_request');
    const dots = `PUT /api/admin/games/racing/modes/%2E%2E HTTP/1.1\r\nhost: x\r\nauthorization: Bearer ${SERVER_TOKEN}\r\ncontent-length: 2`;
    expectProblem(await callRaw(rig.url, dots, '{}'), 400, 'invalid_request', /clients drop/);
    expectProblem(await put('large', { data: 'x'.repeat(256 * 1024 - 1) }), 413, 'too_large');
    expectProblem(await api('games/racing/modes/large'), 404, 'not_found');
    for (const path of [
      'scores?',
      'scores/around?name=a&',
      'podiums?',
      'scores/snapshot?',
      'players?name=a&',
    ])
      for (const mode of ['large', '%00'])
        expectProblem(await api(`${path}game=racing&mode=${mode}`), 400, 'invalid_request');
    expect(await refusal(rig.client.openRun({ game: 'racing', mode: 'large' }))).toBe(
      'invalid_request',
    );
    for (const number of ['76561198000000001', '1e999'])
      expectProblem(await put('large', `{"data":[{"id":${number}}]}`), 400, 'invalid_request');
    expect((await put('large', { data: null })).status).toBe(201);
    expect((await put('large', {})).status).toBe(200);
    expect((await api('scores?game=racing&mode=large')).body.total).toBe(0);
  });

  test('is played at every gateway at once, and keeps its boards when it is retired', async () => {
    const other = createClient((await rig.addReplica('gateway')).url);
    const course = { game: 'racing', mode: 'sprint' };
    expect(await refusal(other.scores(course))).toBe('invalid_request');
    await studio.publishMode('racing', 'sprint', { data: TRACK });
    const { ticket, submission, score } = await rig.prepareRun({ ...course, name: 'Bo' });
    await other.openRun(course);

    expect(await studio.retireMode('racing', 'sprint')).toMatchObject({ retired: true });
    expect(await refusal(other.openRun(course))).toBe('invalid_request');
    expect((await other.finish(ticket.runId, submission)).verifiedScore).toBe(score);
    expect(score).toBeLessThanOrEqual(12_520);
    expect((await other.scores(course)).total).toBe(1);
    expect((await other.replay(ticket.runId)).modeData).toEqual(TRACK);
    expect((await other.modes('racing', { q: 'sprint' })).modes).toEqual([]);
    expect((await other.modes('racing', { retired: true })).modes).toHaveLength(1);

    const terms = { slug: 'late', game: 'racing', modes: ['sprint'], seed: 'shared' };
    const cup = { ...terms, opensAt: '2990-01-01', closesAt: '2990-01-02' };
    expect(await refusal(rig.client.admin.competitions.create(cup))).toBe('invalid_request');

    await studio.publishMode('racing', 'sprint', { data: TRACK });
    expect(await refusal(rig.client.admin.competitions.create(cup))).toBe('accepted');
    expect(await refusal(other.openRun(course))).toBe('accepted');
  });

  test('is paged and searched, after those that its game ships with', async () => {
    for (const [mode, name] of Object.entries({ p1: '100% Ice', p2: 'Île_2', p3: 'Ile 3' }))
      await studio.publishMode('racing', mode, { name });
    const found = async (q) =>
      (await rig.client.modes('racing', { q })).modes.map(({ mode }) => mode);
    expect(await Promise.all(['%', '_', 'ILE', 'OV', '\\'].map(found))).toEqual([
      ['p1'],
      ['p2'],
      ['p2', 'p3'],
      ['oval'],
      [],
    ]);
    const exactly = async (mode) => (await rig.client.modes('racing', { mode })).modes;
    expect(await Promise.all(['p1', 'p', '\0'].map(exactly))).toEqual([
      [{ mode: 'p1', name: '100% Ice', retired: false }],
      [],
      [],
    ]);
    const paged = [];
    for (let cursor; cursor !== null;) {
      const page = await rig.client.modes('racing', { limit: 1, cursor });
      paged.push(...page.modes.map(({ mode }) => mode));
      cursor = page.nextCursor;
    }
    expect(paged).toEqual(await found(''));
    expect([paged[0], ...paged.slice(-3)]).toEqual(['oval', 'p1', 'p2', 'p3']);
  });
});

describe('a vouched ticket', () => {
  test('gives the rules just what was sent, through the chain, the queue and a re-verification', async () => {
    const score = weigh([ODD, ODD]);
    const [chained, queued] = [await vouched(ODD), await vouched(ODD)];
    expect(JSON.stringify(chained.params)).toBe(JSON.stringify(ODD));
    const finished = await rig.client.finish(chained.runId, { log: 'a' }, { minimal: true });
    expect(finished).toMatchObject({ verifiedScore: score, playerId: chained.playerId });
    expect([finished.scores, finished.podium]).toEqual([undefined, undefined]);
    expect(await rig.client.run(chained.runId)).not.toHaveProperty('params');

    await rig.setReplicas('replay-verifier', 0);
    await rig.client.submit(queued.runId, { log: 'b' });
    await rig.setReplicas('replay-verifier', 1);
    await until(async () => expect((await rig.client.run(queued.runId)).verifiedScore).toBe(score));
    await rig.client.admin.reverify(queued.runId);
    const { modeData, params, verifiedScore } = await rig.client.replay(queued.runId);
    expect([weigh([modeData, params]), verifiedScore]).toEqual([score, score]);
  });

  test('may have the most params, beside the most data and a long log', async () => {
    const [data, params] = [128 * 1024 - 1, 8 * 1024 - 1].map((count) => '"'.repeat(count));
    await studio.publishMode('garage', 'most', { data });
    const tickets = await Promise.all(
      Array.from({ length: 40 }, () => vouched(params, { mode: 'most' })),
    );
    const logOf = (n) => 'x'.repeat(n === 0 ? 900 * 1024 : n);
    const runs = await Promise.all(
      tickets.map(({ runId }, n) => rig.client.finish(runId, { log: logOf(n) })),
    );
    expect(new Set(runs.map((run) => run.verifiedScore))).toEqual(new Set([weigh([data, params])]));
    expect((await rig.client.replay(tickets[0].runId)).modeData).toBe(data);
    expect(await refusal(vouched(`${params}x`))).toBe('too_large');
    expect(rig.logs()).not.toContain('dropped a message');
  });

  test('takes its name and team from a JWT that first comes with the finish', async () => {
    const token = await new SignJWT({ name: 'Vera', clan: 'Otters' })
      .setProtectedHeader({ alg: 'HS256' })
      .setSubject('vera')
      .setIssuedAt()
      .setExpirationTime('1h')
      .sign(Uint8Array.from(Buffer.from(JWT_SECRET)));
    for (const bearer of ['wrong', token])
      await rig.client
        .as(bearer)
        .finish((await vouched(1, { subject: 'vera' })).runId, { log: bearer });
    const { scores } = await rig.client.scores({ game: 'garage', mode: 'odd', team: 'Otters' });
    expect(scores).toMatchObject([{ name: 'Vera' }]);
  });

  test('cannot be had or changed by a player', async () => {
    const course = { game: 'garage', mode: 'odd' };
    expectProblem(await api('runs', { body: course }), 403, 'forbidden');
    expectProblem(
      await api('runs', { body: { game: 'racing', mode: 'oval', params: 1 } }),
      400,
      'invalid_request',
    );
    const { runId } = await vouched(null);
    expect((await rig.client.finish(runId, { log: 'c', params: 9 })).verifiedScore).toBe(
      weigh([ODD, null]),
    );
    expect(await refusal(vouched(undefined))).toBe('invalid_request');
    expect(await refusal(vouched(1, { subject: undefined, playerId: 'nobody' }))).toBe('not_found');
  });

  test('is the same one for the same key, and spends one attempt in a competition', async () => {
    const [opensAt, closesAt] = [-1, 1].map((hours) =>
      new Date(Date.now() + hours * 3_600_000).toISOString(),
    );
    const terms = {
      game: 'garage',
      modes: ['odd'],
      opensAt,
      closesAt,
      seed: 'per-run',
      attempts: 1,
    };
    expect(
      await refusal(
        rig.client.admin.competitions.create({ ...terms, slug: 'no', modes: ['none'] }),
      ),
    ).toBe('invalid_request');
    await rig.client.admin.competitions.create({ ...terms, slug: 'cup' });
    const guest = await rig.createPlayer({ name: 'Cy' });
    expect(await refusal(guest.client.openRun({ competition: 'cup' }))).toBe('forbidden');

    const enter = (idempotencyKey) =>
      studio.openTicket(
        { competition: 'cup', playerId: guest.playerId, params: [5] },
        { idempotencyKey },
      );
    const ticket = await enter('first');
    expect(await enter('first')).toEqual(ticket);
    expect(await refusal(enter('second'))).toBe('no_attempts_left');
    expect((await rig.client.finish(ticket.runId, { log: 'd' })).verifiedScore).toBe(
      weigh([ODD, [5]]),
    );
    expect(await refusal(rig.client.replay(ticket.runId))).toBe('replay_hidden');
    expect((await guest.client.replay(ticket.runId)).params).toEqual([5]);
    const viewer = createClient(rig.url, { adminToken: VIEWER_TOKEN }).admin;
    const sees = async (admin) =>
      [await admin.run(ticket.runId), await admin.events({ limit: 1000 })].map((shown) =>
        JSON.stringify(shown).includes('"[5]"'),
      );
    expect(await sees(viewer)).toEqual([false, false]);
    expect((await sees(rig.client.admin))[0]).toBe(true);
  });

  test('loses its params with its player, used or not, and their subject starts anew', async () => {
    const open = () => vouched({ plate: 'EVE-123' }, { subject: 'eve' });
    const keyed = (who) =>
      studio.openTicket(
        { game: 'garage', mode: 'odd', ...who, params: 1 },
        { idempotencyKey: 'k' },
      );
    const [used, unused] = [await open(), await open()];
    const [byId, bySubject] = [{ playerId: used.playerId }, { subject: 'eve' }];
    await Promise.all([keyed(byId), keyed(bySubject)]);
    await rig.client.finish(used.runId, { log: 'e' });
    const log = async () => {
      let text = '';
      for await (const event of rig.client.admin.exportEvents()) text += JSON.stringify(event);
      return text;
    };
    expect((await log()).match(/EVE-123/g)).toHaveLength(2);
    await rig.client.admin.erase({ subject: 'eve' }, { reason: 'asked' });
    expect(await log()).not.toMatch(/EVE-123/);
    expect(await refusal(rig.client.finish(unused.runId, { log: 'f' }))).toBe('not_found');
    for (const who of [byId, bySubject]) expect(await refusal(keyed(who))).toBe('not_found');
    expect((await studio.resolve(['eve'])).players).toMatchObject([{ playerId: null }]);
    const anew = await vouched(1, bySubject);
    expect(anew.playerId).not.toBe(used.playerId);
    expect(await refusal(rig.client.finish(anew.runId, { log: 'g' }))).toBe('accepted');
  });
});
