import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { accept } from '#contracts';
import { Host, readSettings } from '#runtime';
import { createApp } from '../app';
import { Deadlines } from '../http/deadline';

const ANSWER_MS = 50;
const ADMIN_TOKEN = 'a'.repeat(40);
const ID = '0b9e6a52-7c1d-4f3e-9a48-5d2c8e1f6b70';
const deadNats = createServer((socket) => socket.destroy());
const never = () => new Promise(() => undefined);
let host, app, url, ask;

beforeAll(async () => {
  await once(deadNats.listen(0, '127.0.0.1'), 'listening');
  const NATS_URL = `127.0.0.1:${deadNats.address().port}`;
  host = new Host('gateway', readSettings({ NATS_URL, ADMIN_TOKEN, LOG_LEVEL: 'silent' }), {});
  app = await createApp(host);
  await app.listen(0, '127.0.0.1');
  url = await app.getUrl();
  jest.spyOn(app.get(Deadlines), 'answerMs', 'get').mockReturnValue(ANSWER_MS);
  ask = jest.spyOn(host.bus, 'request');
});

afterAll(async () => {
  await app.close();
  await host.bus.close();
  deadNats.close();
});

test.each([
  ['GET', '/api/scores?game=tidehook&mode=unheard-of'],
  ['GET', '/api/scores/around?name=ann'],
  ['GET', '/api/podiums'],
  ['GET', '/api/competitions'],
  ['GET', `/api/runs/${ID}`],
  ['GET', `/api/runs/${ID}/replay`],
  ['GET', '/api/admin/runs?subject=ann'],
  ['GET', '/api/admin/review'],
  ['GET', '/api/admin/events'],
  ['POST', '/api/runs', {}],
  ['POST', '/api/admin/webhooks', { url: 'http://127.0.0.1/', events: ['run.flagged'] }],
  ['POST', '/api/admin/players/ban', { name: 'ann', reason: 'spam' }],
  ['DELETE', `/api/admin/webhooks/${ID}`],
])('%s %s is answered though no service ever is', async (method, path, body = undefined) => {
  ask.mockImplementation(never);
  const headers = path.includes('/admin/') ? { authorization: `Bearer ${ADMIN_TOKEN}` } : {};
  const reply = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
  expect(await reply.json()).toMatchObject({
    status: 503,
    detail: expect.stringMatching(/in time/),
  });
});

test('the time counts from the body’s last byte', async () => {
  ask.mockResolvedValue(accept({ id: ID }));
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
  const post = request(`${url}/api/admin/webhooks`, { method: 'POST', headers });
  const answered = once(post, 'response');
  post.write('{"url": "http://127.0.0.1/",');
  await sleep(4 * ANSWER_MS);
  post.end('"events": ["run.flagged"]}');
  const [reply] = await answered;
  expect(reply.resume().statusCode).toBe(201);
});
