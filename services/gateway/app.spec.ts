import { once } from 'node:events';
import { createServer } from 'node:net';
import { fastify } from 'fastify';
import { Host, readSettings } from '#runtime';
import { Admission } from './admission/admission';
import { createApp } from './app';

const RUN = '0b9e6a52-7c1d-4f3e-9a48-5d2c8e1f6b70';
const deadNats = createServer((socket) => socket.destroy());
const routes = [];
let host, app;

beforeAll(async () => {
  await once(deadNats.listen(0, '127.0.0.1'), 'listening');
  const NATS_URL = `127.0.0.1:${deadNats.address().port}`;
  host = new Host(
    'gateway',
    readSettings({ NATS_URL, RATE_LIMIT: 'off', LOG_LEVEL: 'silent' }),
    {},
  );
  app = await createApp(host);
  const server = app.getHttpAdapter().getInstance();
  server.addHook('onRoute', (route) => void routes.push({ ...route }));
  await app.init();
  await server.ready();
});

afterAll(async () => {
  await app.close();
  await host.bus.close();
  deadNats.close();
});

test('every route declares who may call it, and those under /api/admin say the admin', () => {
  expect(routes.length).toBeGreaterThan(40);
  for (const { url, config } of routes) {
    const rule = url.startsWith('/api/admin')
      ? /^(server|viewer|moderator|owner)$/
      : /^(reads|writes|steps|checkpoints|unlimited)$/;
    expect([url, config.access]).toEqual([url, expect.stringMatching(rule)]);
  }
});

test('a route that does not is refused at start', () => {
  const server = fastify();
  app.get(Admission).attachTo(server);
  expect(() => server.get('/new', () => '')).toThrow('GET /new declares no access rule');
});

test('with no ADMIN_TOKEN set, every admin route refuses everyone', async () => {
  for (const { method, url } of routes.filter(({ url }) => url.startsWith('/api/admin'))) {
    for (const authorization of ['', 'Bearer ', 'Bearer undefined']) {
      const reply = await app.inject({ method, url, headers: { authorization } });
      expect([url, reply.statusCode]).toEqual([url, 401]);
    }
  }
});

describe('without NATS', () => {
  test.each([
    '/api/health',
    '/api/games',
    '/api/games/tidehook/init',
    '/llms.txt',
    '/docs/surge.md',
    '/docs/api',
  ])('%s is served', async (url) => {
    expect((await app.inject({ url })).statusCode).toBe(200);
  });

  test.each([
    ['POST', '/api/runs'],
    ['POST', `/api/runs/${RUN}/finish`],
    ['GET', `/api/runs/${RUN}`],
    ['GET', '/api/scores'],
    ['GET', '/api/scores/stream'],
    ['GET', '/api/players?name=ann'],
  ])('%s %s says to try again', async (method, url) => {
    const reply = await app.inject({ method, url });
    expect([reply.statusCode, reply.headers['retry-after']]).toEqual([503, '1']);
    expect(reply.json()).toMatchObject({
      code: 'unavailable',
      retryable: true,
      detail: 'NATS is out of reach.',
    });
  });

  test('readiness says what is down and what cannot be known', async () => {
    const reply = await app.inject({ url: '/api/ready' });
    expect(reply.statusCode).toBe(503);
    expect(reply.json().parts).toMatchObject({ gateway: 'up', nats: 'down', postgres: 'unknown' });
    expect(reply.json().reasons).toEqual({ nats: 'This gateway cannot reach it' });
  });
});
