import { once } from 'node:events';
import { gzipSync } from 'node:zlib';
import { ERASURE_LIMITS, MIB } from '#contracts';
import { startDialRig } from './fixtures/dial-rig';
import { call, expectProblem, socketTo } from './fixtures/gateway-calls';
import { collect } from './fixtures/plain-sort';
import { until } from './fixtures/until';

const LIMITED = {
  RATE_LIMIT: 'on',
  TRUSTED_PROXIES: '127.0.0.1',
  RATE_LIMIT_WRITES: '4',
  RATE_LIMIT_SIGNED_IN: '12',
  RATE_LIMIT_ACCOUNTS: '2',
  // One expensive request spends the share for longer than any test takes.
  RATE_LIMIT_WORK_MS: '6',
  MAX_CLIENT_STREAMS: '2',
  MAX_CLIENT_MIB: '16',
};

let rig, gateway, clients;
beforeAll(async () => {
  rig = await startDialRig();
  gateway = await rig.addReplica('gateway', { env: LIMITED });
  await rig.ready();
  clients = 0;
});
afterAll(() => rig?.stop());

/** One with whole budgets, at the limited gateway. */
function newClient() {
  const address = `192.0.2.${++clients}`;
  const send = (path, { token, headers, ...init } = {}) =>
    call(gateway.url + path, {
      ...init,
      headers: {
        'x-forwarded-for': address,
        ...(token && { authorization: `Bearer ${token}` }),
        ...headers,
      },
    });
  const head = (line, more = '') =>
    `${line} HTTP/1.1\r\nx-forwarded-for: ${address}\r\n${more}\r\n`;
  return Object.assign(send, { head });
}

const statusesOf = async (count, send) => {
  const statuses = [];
  for (let index = 0; index < count; index++) statuses.push((await send(index)).status);
  return statuses;
};
const PLAY = { name: 'Ann', log: '', durationMs: 5 };
const finishPath = async () => `/api/runs/${(await rig.client.openRun('dial')).runId}/finish`;

describe('expensive work', () => {
  const padded = JSON.stringify(PLAY).padEnd(648_000);

  test.each([
    ['a large body', { body: padded }],
    ['a body that inflates', { body: gzipSync(padded), headers: { 'content-encoding': 'gzip' } }],
  ])('%s is charged to its client, who can still play, and to nobody else', async (_, large) => {
    const [greedy, other] = [newClient(), newClient()];
    expect((await greedy(await finishPath(), large)).status).toBe(201);
    const path = await finishPath();
    expectProblem(await greedy(path, large), 429, 'rate_limited', /6 ms of work/);
    for (const expensive of ['/api/games/tidehook/init', '/api/openapi.json', '/api/competitions'])
      expectProblem(await greedy(expensive), 429, 'rate_limited', /6 ms of work/);
    expect((await greedy(path, { body: PLAY })).status).toBe(201);
    expect((await other(await finishPath(), large)).status).toBe(201);
  });

  test('a snapshot is charged by the time that it takes', async () => {
    const send = newClient();
    expect(await statusesOf(2, () => send('/api/scores/snapshot'))).toEqual([200, 429]);
  });

  test('a large reply is charged by its size', async () => {
    const send = newClient();
    expect(await statusesOf(2, () => send('/docs/api/swagger-ui-bundle.js'))).toEqual([200, 429]);
  });

  test('an upload past the client’s bytes in flight is refused before it is sent', async () => {
    const send = newClient();
    const path = await finishPath();
    const sockets = [socketTo(gateway.url), socketTo(gateway.url)];
    for (const socket of sockets)
      socket.write(send.head(`POST ${path}`, `content-length: ${15 * MIB}\r\n`));
    const [answer] = await Promise.race(sockets.map((socket) => once(socket, 'data')));
    expect(String(answer)).toMatch(/^HTTP\/1.1 429 .*16 MiB of large bodies/s);
    for (const socket of sockets) socket.destroy();
  });
});

test('a client has so many streams, and gets them back even if it had queued them on one connection', async () => {
  const send = newClient();
  const probe = async (client) => (await client('/api/scores/stream', { method: 'HEAD' })).status;
  const socket = socketTo(gateway.url);
  socket.write(send.head('GET /api/scores/stream').repeat(2));
  await until(async () => expect(await probe(send)).toBe(429));
  expect(await probe(newClient())).toBe(200);
  socket.destroy();
  await until(async () => {
    const { body } = await call(gateway.metricsUrl);
    expect(body).toMatch(/^replayboard_open_streams{.*} 0$/m);
  });
  expect(await probe(send)).toBe(200);
});

test('a client makes so many accounts an hour, and a name that is taken does not count', async () => {
  const send = newClient();
  const register = (name) => send('/api/players', { body: { name } });
  expect(await statusesOf(3, (n) => register(['One', 'One', 'Two'][n]))).toEqual([201, 409, 201]);
  const refused = await register('Three');
  expectProblem(refused, 429, 'rate_limited', /2 new accounts an hour/);
  expect(Number(refused.headers['retry-after'])).toBeGreaterThan(3000);
});

test('signed-in players behind one address have budgets of their own, up to a ceiling for them all', async () => {
  const school = newClient();
  const open = (token?) => school('/api/runs', { token, body: { game: 'dial' } });
  expect(await statusesOf(5, () => open())).toEqual([200, 200, 200, 200, 429]);
  expect((await open('not-a-token')).status).toBe(429);

  const pupils = [];
  for (const name of ['P1', 'P2', 'P3', 'P4'])
    pupils.push((await rig.createPlayer({ name })).token);
  // The finish carries no token. Its ticket says whose it is.
  const { runId } = (await open(pupils[0])).body;
  const finish = () => school(`/api/runs/${runId}/finish`, { body: PLAY });
  expect(await finish()).toMatchObject({
    status: 201,
    headers: { ratelimit: expect.stringContaining('r=2') },
  });
  expect((await finish()).status).toBe(429);
  expect(await statusesOf(3, () => open(pupils[0]))).toEqual([200, 200, 429]);
  expect(await statusesOf(5, () => open(pupils[1]))).toEqual([200, 200, 200, 200, 429]);
  expect(await statusesOf(4, (n) => open(pupils[2 + (n % 2)]))).toEqual([200, 200, 200, 429]);
});

test('a board gets the same reply however its path is spelled', async () => {
  const send = newClient();
  const read = async (headers = {}, path = '/api/scores') => {
    const reply = await send(`${path}?game=dial&limit=7`, {
      headers: { 'x-request-id': 'same', ...headers },
    });
    const { date, ratelimit, ...others } = reply.headers;
    return { ...reply, headers: others, left: Number(/r=(\d+)/.exec(ratelimit)[1]) };
  };
  const first = await read();
  expect(await read()).toEqual({ ...first, left: first.left - 1 });
  const held = { 'if-none-match': first.headers.etag };
  const byRoute = await read(held, '//api/scores/');
  expect(await read(held)).toEqual({ ...byRoute, status: 304, left: byRoute.left - 1 });
});

test('a player with very many runs is exported whole, and erased in parts that are one act', async () => {
  const { admin } = rig.client;
  const { wholeRuns, partRuns } = ERASURE_LIMITS;
  const { token, playerId } = await rig.createPlayer({ name: 'Prolific' });
  const player = rig.client.as(token);
  const before = (await rig.client.scores({ game: 'dial' })).total;
  const play = async () => (await player.finish((await player.openRun('dial')).runId, PLAY)).runId;
  const first = await play();
  let left = wholeRuns + partRuns + 9;
  await Promise.all(
    Array.from({ length: 50 }, async () => {
      while (left-- > 0) await play();
    }),
  );

  const headers = { authorization: `Bearer ${token}` };
  const { events } = (await call(`${rig.url}/api/me/export`, { headers })).body;
  const positions = events.map(({ position }) => position);
  expect(positions).toEqual([...new Set(positions)].sort((a, b) => a - b));
  expect(events.filter(({ type }) => type === 'RunVerified')).toHaveLength(
    wholeRuns + partRuns + 10,
  );

  const receipt = await call(`${rig.url}/api/me`, { method: 'DELETE', headers });
  expect(receipt).toMatchObject({ status: 202, body: { changed: true, applied: false } });
  await until(async () =>
    expect((await admin.erasures()).events).toMatchObject([
      { data: { playerId, runId: first, actor: 'player' } },
    ]),
  );
  expect((await rig.client.scores({ game: 'dial' })).total).toBe(before);
  const log = await collect(admin.exportEvents());
  const erasures = log.filter(({ type }) => type === 'PlayerErased');
  expect(erasures.map(({ data }) => data.part)).toEqual([...Array(6).fill(partRuns), undefined]);
  expect(JSON.stringify(log)).not.toMatch(new RegExp(`Prolific|"player":"ID-${playerId}`));
});
