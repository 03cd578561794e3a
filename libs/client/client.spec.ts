import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { createClient, ReplayboardError } from '#client';

let server;
let url;
let script;
let requests;

beforeEach(async () => {
  requests = [];
  server = createServer(async (request, response) => {
    const { method, headers } = request;
    requests.push({ method, url: request.url, headers, body: await text(request) });
    (script.length > 1 ? script.shift() : script[0])(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${server.address().port}`;
});
afterEach(() => server.close().closeAllConnections());

const answer = (body) => (response) => response.end(JSON.stringify(body));
const problem = (status, code, retryable, headers?) => (response) =>
  response.writeHead(status, headers).end(JSON.stringify({ code, detail: 'why', retryable }));
const drop = (response) => response.destroy();
const dropMidBody = (response) => response.write('{"verified', () => response.destroy());
const sse = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });
const hang = () => undefined;
const SUBMISSION = { name: 'Ann', log: 'D0', durationMs: 5 };

test('finish sends the same bytes again through every passing failure', async () => {
  script = [
    problem(429, 'rate_limited', true, { 'retry-after': '1' }),
    drop,
    dropMidBody,
    (response) => response.writeHead(502).end('<h1>Bad gateway</h1>'),
    answer({ verifiedScore: 12 }),
  ];
  const retries = [];
  const onRetry = ({ code }, pauseMs) => retries.push({ code, pauseMs });
  const run = await createClient(url).finish('id', SUBMISSION, { onRetry });

  expect(run).toEqual({ verifiedScore: 12 });
  const codes = retries.map(({ code }) => code);
  expect(codes).toEqual(['rate_limited', 'unreachable', 'unreachable', 'bad_response']);
  expect(retries[0].pauseMs).toBeGreaterThanOrEqual(1000);
  expect(requests.map(({ body }) => body)).toEqual(Array(5).fill(JSON.stringify(SUBMISSION)));
});

test('finish does not repeat what was refused for good', async () => {
  script = [problem(409, 'ticket_used', false)];
  const error = await createClient(url)
    .finish('id', SUBMISSION)
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ReplayboardError);
  expect(error).toMatchObject({ code: 'ticket_used', status: 409, message: 'why' });
  expect(requests).toHaveLength(1);
});

test('finish gives up at once if it is told to wait longer than it may', async () => {
  script = [problem(503, 'unavailable', true, { 'retry-after': '600' })];
  await expect(createClient(url).finish('id', SUBMISSION)).rejects.toMatchObject({
    code: 'unavailable',
    retryable: true,
    retryAfterMs: 600_000,
  });
});

test('a signal ends a request, and the pause between two', async () => {
  for (const reply of [hang, problem(503, 'unavailable', true, { 'retry-after': '100' })]) {
    script = [reply];
    const signal = AbortSignal.timeout(100);
    const error = await createClient(url)
      .finish('id', SUBMISSION, { signal })
      .catch((e) => e);
    expect(error).toBe(signal.reason);
  }
});

test('a server that does not answer is unreachable', async () => {
  script = [hang];
  await expect(createClient(url, { timeoutMs: 50 }).health()).rejects.toMatchObject({
    code: 'unreachable',
    message: `Cannot reach ${url}: no answer in 50 ms`,
  });
});

test("another site's page is a bad response, even with status 200", async () => {
  script = [(response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>\n\n')];
  const client = createClient(url);
  for (const call of [
    () => client.scores(),
    () => client.watchScores().next(),
    () => client.admin.exportEvents().next(),
  ]) {
    await expect(call()).rejects.toMatchObject({ code: 'bad_response', retryable: false });
  }
});

test('names and ids stay text in a URL, and the admin token goes to admin routes only', async () => {
  script = [answer({})];
  const client = createClient(`${url}/games/`, { adminToken: 'secret', apiKey: 'key' });
  await client.player('A&b=c #+\ud800');
  await client.admin.run('../x?y');
  expect(
    requests.map(({ url, headers }) => [url, headers.authorization, headers['x-api-key']]),
  ).toEqual([
    ['/games/api/players?name=A%26b%3Dc+%23%2B%EF%BF%BD', undefined, 'key'],
    ['/games/api/admin/runs/..%2Fx%3Fy', 'Bearer secret', 'key'],
  ]);
});

test('the stream is read however it is cut, and reconnects', async () => {
  const bytes = Buffer.from(
    ': hi\r\n\r\nevent: other\ndata: 1\n\nevent: board\r\ndata: {"game":\ndata: "é"}\r\n\r\n',
  );
  script = [
    async (response) => {
      sse(response);
      for (const byte of bytes) await new Promise((done) => response.write(Buffer.of(byte), done));
      response.end('event: board\ndata: {"cut off');
    },
    problem(503, 'unavailable', true),
    (response) => sse(response).write('event: board\ndata: {"game":"again"}\n\n'),
  ];
  const seen = [];
  const ending = new AbortController();
  for await (const { game } of createClient(url).watchScores({}, { signal: ending.signal })) {
    if (seen.push(game) === 2) setTimeout(() => ending.abort(), 10);
  }
  expect(seen).toEqual(['é', 'again']);
});

test('a stream that has gone silent is opened anew', async () => {
  const board = (game) => (response) =>
    sse(response).write(`event: board\ndata: {"game":"${game}"}\n\n`);
  script = [board('old'), board('new')];
  const losses = [];
  const onRetry = ({ message }) => losses.push(message);
  const boards = createClient(url).watchScores({}, { silentForMs: 300, onRetry });
  expect((await boards.next()).value).toEqual({ game: 'old' });
  expect((await boards.next()).value).toEqual({ game: 'new' });
  expect(losses).toEqual([`Cannot reach ${url}: silent for 300 ms`]);
  await boards.return();
});

test("a player's token goes with their runs and to their own routes, and nowhere else", async () => {
  script = [answer({})];
  const anonymous = createClient(url, { adminToken: 'admin' });
  const player = anonymous.as('mine');
  await player.openRun({ game: 'golf', mode: 'hole-1', rulesVersion: 2 });
  await player.finish('id', SUBMISSION);
  await player.scores({ players: ['a', 'b'] });
  await player.me.update({ country: null });
  await player.me.erase();
  await player.admin.bans();
  await anonymous.openRun();
  expect(requests.map(({ method, url, headers }) => [method, url, headers.authorization])).toEqual([
    ['POST', '/api/runs', 'Bearer mine'],
    ['POST', '/api/runs/id/finish', 'Bearer mine'],
    ['GET', '/api/scores?players=a%2Cb', undefined],
    ['PATCH', '/api/me', 'Bearer mine'],
    ['DELETE', '/api/me', 'Bearer mine'],
    ['GET', '/api/admin/bans', 'Bearer admin'],
    ['POST', '/api/runs', undefined],
  ]);
  expect(JSON.parse(requests[0].body)).toEqual({ game: 'golf', mode: 'hole-1', rulesVersion: 2 });
});

test('an act keeps one idempotency key through its retries, and the next act has another', async () => {
  script = [drop, answer({})];
  const { admin } = createClient(url);
  await admin.ban('Ann', { reason: 'why' }, { retryForMs: 10_000 });
  await admin.ban('Ann', { reason: 'why' });
  await admin.ban('Ann', { reason: 'why' }, { idempotencyKey: 'given' });
  const [first, retry, second, given] = requests.map(({ headers }) => headers['idempotency-key']);
  expect(first).toMatch(/^[\da-f]{32}$/);
  expect([retry, given]).toEqual([first, 'given']);
  expect(second).not.toBe(first);
});

test.each([
  ['no answer', [drop], true],
  ['an outage behind the gateway', [problem(503, 'unavailable', true)], true],
  ['a refusal', [problem(404, 'not_found', false)], false],
  ['a rate limit', [problem(429, 'rate_limited', true, { 'retry-after': '600' })], false],
  [
    'no answer, then a rate limit',
    [drop, problem(429, 'rate_limited', true, { 'retry-after': '600' })],
    true,
  ],
])(
  'after %s, an error tells whether the act may have happened',
  async (_, replies, outcomeUnknown) => {
    script = replies;
    const options = { retryForMs: replies.length > 1 ? 10_000 : 0 };
    const act = createClient(url).admin.disqualify('id', { reason: 'why' }, options);
    await expect(act).rejects.toMatchObject({ outcomeUnknown });
  },
);

test('an entry keeps its key through retries, and the next entry has another', async () => {
  script = [drop, answer({ runId: 'id' })];
  const client = createClient(url, { playerToken: 'player' });
  await client.openRun({ competition: 'cup' });
  await client.openRun({ competition: 'cup' });
  await client.openRun('surge');
  const [lost, retry, next, plain] = requests.map(({ headers }) => headers['idempotency-key']);
  expect(lost).toMatch(/^[\da-f]{32}$/);
  expect(retry).toBe(lost);
  expect(next).not.toBe(lost);
  expect(plain).toBeUndefined();
});
