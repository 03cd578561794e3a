import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { tidehook } from '#games';
import { call, callRaw, expectProblem, socketTo } from './fixtures/gateway-calls';
import { sharedStack } from './fixtures/shared-stack';

const MIB = 1024 * 1024;
const START = { type: 'start' };
const HOLD = { type: 'tick', hold: true };

let stack;
beforeAll(async () => void (stack = await sharedStack()));
afterAll(() => stack?.stop());

const api = (path, init?) => call(`${stack.url}/api${path}`, init);
const finish = ({ ticket }, body, init?) => api(`/runs/${ticket.runId}/finish`, { body, ...init });

async function expectStillUsable(run) {
  const reply = await finish(run, run.submission);
  expect(reply).toMatchObject({ status: 201, body: { verifiedScore: run.score } });
}

describe('what Unity and Lua write for nothing counts as absent where it could not be valid', () => {
  test.each([
    [{ game: '', mode: '', rulesVersion: 0, competition: '' }],
    [{ mode: 0, rulesVersion: '', competition: [] }],
    [[]],
  ])('in an opening of %j', async (body) => {
    expect((await api('/runs', { body })).body).toMatchObject({ game: 'surge', rulesVersion: 1 });
  });

  test('in a finish, where a score of 0 and an empty log keep their meaning', async () => {
    const unset = {
      name: [],
      receipts: '',
      expectedScore: '',
      log: '',
      actions: [],
      durationMs: 0,
    };
    const send = async (game, fields) =>
      (await finish({ ticket: await stack.client.openRun(game) }, { ...unset, ...fields })).body;
    expect(await send('surge', {})).toMatchObject({
      verifiedScore: 0,
      entry: { name: 'anon' },
      flags: [],
    });
    for (const play of [{ actions: [START, HOLD] }, { log: 'S' }])
      expect((await send('tidehook', play)).status).toBe('verified');
    const { ticket, submission } = await stack.prepareRun({ seed: 1, maxActions: 100 });
    expect((await finish({ ticket }, { ...submission, expectedScore: 0 })).body.desync).toBe(true);
  });

  test('in a step and a profile, where XK is a country, and never in an admin’s request', async () => {
    const { stateToken, state } = (await api('/games/tidehook/init?seed=0')).body;
    for (const from of [
      { stateToken, state: [] },
      { stateToken: '', state },
    ]) {
      expect(
        (await api('/games/tidehook/action', { body: { ...from, action: START } })).body.ok,
      ).toBe(true);
    }
    const { token } = (await api('/players', { body: { name: 'Unity', country: '' } })).body;
    const { me } = stack.client.as(token);
    await me.update({ name: '', country: 'xk' });
    expect(await me.update({ country: '' })).toMatchObject({ name: 'Unity', country: 'XK' });
    expect((await api('/scores?country=XK')).status).toBe(200);

    const headers = { authorization: `Bearer ${stack.adminToken}` };
    const body = { action: 'ban', reason: 'test', search: { game: 'surge', status: '' } };
    expectProblem(await api('/admin/bulk', { headers, body }), 400, 'invalid_request', /status/);
  });
});

describe('a bad finish gets a 400 that names the cause, and leaves the ticket usable', () => {
  const valid = { log: 'D0', durationMs: 1000 };
  const cases = {
    surge: [
      [{ ...valid, log: 'D0X5' }, 'invalid_log', /action code/],
      [{ ...valid, log: 'D5L-5' }, 'invalid_log', /out of order/],
      [{ ...valid, log: 'D0'.repeat(20_001) }, 'invalid_log', /20000/],
      [{ ...valid, log: 'Dzz' }, 'invalid_log', /durationMs/],
      [{ ...valid, log: 'D0\0\ud800' }, 'invalid_log', /log/],
      [{ ...valid, score: 1e6 }, 'invalid_request', /"score"/],
      [{ ...valid, name: { first: 'Ann' } }, 'invalid_request', /name/],
      ['{"log":"D0","durationMs":1e999}', 'invalid_request', /durationMs/],
      ['{"log":"D0","durationMs":1,"__proto__":{"a":1}}', 'invalid_request', /__proto__/],
      ['{"log":"D0",', 'invalid_request', /not valid JSON/],
      ['name=Ann&log=D0', 'invalid_request', /not valid JSON/],
      [Buffer.from('{"name":"Zoë","log":"","durationMs":0}', 'latin1'), 'invalid_request', /UTF-8/],
      [encodeURIComponent(JSON.stringify(valid)), 'invalid_request', /percent-encoded/],
      ['{"name":76561198198173471,"log":"","durationMs":0}', 'invalid_request', /exact/],
      [{ ...valid, expectedScore: 'high' }, 'invalid_request', /expectedScore/],
      ['null', 'invalid_request', /object/],
      ['', 'invalid_request', /log|durationMs/],
      [`{"log":${'['.repeat(9999)}${']'.repeat(9999)}}`, 'invalid_request', /nests/],
    ],
    tidehook: [
      [{ actions: [START, HOLD, { type: 'tick' }] }, 'invalid_log', /actions\[2\]/],
      [{ actions: [START, ...Array(9000).fill(HOLD), 7] }, 'invalid_log', /actions\[9001\]/],
      [{ actions: [HOLD] }, 'invalid_log', /start/],
      [{ actions: [START, ...Array(324_002).fill(HOLD)] }, 'invalid_log', /324002/],
      [{ log: 'SHzzzzzzzz' }, 'invalid_log', /324002/],
      [`{"actions":[${'{},'.repeat(5_590_000)}{}]}`, 'invalid_log', /Too many actions/],
      ['['.repeat(16 * MIB), 'invalid_request', /nests/],
    ],
  };

  test.each(Object.keys(cases))('%s', async (game) => {
    const run = await stack.prepareRun({ game, maxActions: 100 });
    for (const [body, code, cause] of cases[game])
      expectProblem(await finish(run, body), 400, code, cause);
    await expectStillUsable(run);
  });
});

describe('a body is JSON however it is labelled', () => {
  test.each([
    'application/x-www-form-urlencoded',
    'text/plain;charset=UTF-8',
    'multipart/form-data',
    ';;/',
    '',
  ])('Content-Type %j', async (type) => {
    const reply = await api('/runs', {
      body: { game: 'tidehook' },
      headers: { 'content-type': type },
    });
    expect(reply).toMatchObject({ status: 200, body: { game: 'tidehook' } });
  });

  test.each(['', ' \r\n', '\ufeff{}', '{"game":null}'])('%j is an empty one', async (body) => {
    expect(await api('/runs', { body })).toMatchObject({ status: 200, body: { game: 'surge' } });
  });

  test('brackets and escaped quotes in a string are text', async () => {
    const run = await stack.prepareRun({ name: `\\"${'['.repeat(100)}`, maxActions: 50 });
    await expectStillUsable(run);
  });

  test('an empty one may claim any charset as its encoding', async () => {
    const reply = await api('/runs', { body: '', headers: { 'content-encoding': 'utf-8' } });
    expect(reply.status).toBe(200);
  });
});

describe('a compressed body', () => {
  const encoded = (encoding, body) => ({ body, headers: { 'content-encoding': encoding } });

  test.each([
    ['gzip', gzipSync],
    ['deflate', deflateSync],
  ])('is taken as %s, small or large', async (encoding, compress) => {
    const ticket = await api('/runs', encoded(encoding, compress('{"game":"tidehook"}')));
    expect(ticket.body.game).toBe('tidehook');
    const run = await stack.prepareRun({ maxActions: 50 });
    const { body, ...init } = encoded(
      encoding,
      compress(JSON.stringify(run.submission).padEnd(4 * MIB)),
    );
    expect((await finish(run, body, init)).body.verifiedScore).toBe(run.score);
  });

  test('may be empty', async () => {
    expect((await api('/runs', encoded('gzip', ''))).status).toBe(200);
  });

  test('is held to the limit by its inflated size', async () => {
    const inflatingTo = (bytes) => api('/runs', encoded('gzip', gzipSync('{}'.padEnd(bytes))));
    expect((await inflatingTo(MIB / 4)).status).toBe(200);
    for (const bytes of [MIB / 4 + 1, 64 * MIB])
      expectProblem(await inflatingTo(bytes), 413, 'too_large', /256 KiB/);
  });

  test.each([
    ['gzip', Buffer.from('{}'), /not the gzip/],
    ['gzip', gzipSync('{}').subarray(0, 12), /not the gzip/],
    ['identity', gzipSync('{}'), /Content-Encoding: gzip/],
    ['br', brotliCompressSync('{}'), /"br" is not supported/],
  ])('%#: that is mislabelled or cut is refused as such', async (encoding, body, cause) => {
    expectProblem(await api('/runs', encoded(encoding, body)), 400, 'invalid_request', cause);
  });
});

describe('sizes', () => {
  const padded = (fields, bytes) => JSON.stringify(fields).padEnd(bytes);

  test('a finish may take 16 MiB, and other bodies 256 KiB', async () => {
    const run = await stack.prepareRun({ maxActions: 50 });
    expectProblem(
      await finish(run, padded(run.submission, 16 * MIB + 1)),
      413,
      'too_large',
      /16 MiB/,
    );
    expect((await finish(run, padded(run.submission, 16 * MIB))).status).toBe(201);
    expectProblem(
      await api('/runs', { body: padded({}, MIB / 4 + 1) }),
      413,
      'too_large',
      /256 KiB/,
    );
    expect((await api('/runs', { body: padded({}, MIB / 4) })).status).toBe(200);
  });

  test('a body that declares no length is held to the limit too', async () => {
    const body = new Blob([padded({}, MIB)]).stream();
    const reply = await fetch(`${stack.url}/api/runs`, { method: 'POST', body, duplex: 'half' });
    expect([reply.status, (await reply.json()).code]).toEqual([413, 'too_large']);
  });

  test('a full three-hour list is verified and replayable, while other uploads stall', async () => {
    await stack.nextSeed(7);
    const run = { ticket: await stack.client.openRun('tidehook') };
    const stalled = Array.from({ length: 6 }, () => socketTo(stack.url));
    const head = `POST /api/runs/${run.ticket.runId}/finish HTTP/1.1\r\ncontent-length: ${16 * MIB}`;
    for (const socket of stalled) socket.write(`${head}\r\n\r\n${' '.repeat(2 * MIB)}`);

    // Changing at every tick makes the longest log that there is.
    const ticks = Array.from({ length: 324_000 }, (_, tick) => ({ ...HOLD, hold: tick % 2 === 0 }));
    const actions = [START, ...ticks, { type: 'endRun' }];
    const play = tidehook.rules.parse({ actions }).value;
    const { score, result } = tidehook.rules.replay(7, play);
    const reply = await finish(run, { name: 'Ann', actions });
    for (const socket of stalled) socket.destroy();

    expect(reply).toMatchObject({ status: 201, body: { verifiedScore: score, result } });
    const replay = await api(`/runs/${run.ticket.runId}/replay`);
    expect(replay.body.log === play.log && play.log.length).toBe(648_002);
  });
});

describe('names', () => {
  test.each([
    ['  Bo\0\t Li\ud800 ', 'Bo Li\ufffd'],
    [undefined, 'anon'],
    [null, 'anon'],
    ['\u200b', 'anon'],
    [1337, '1337'],
  ])('%j is listed as %j', async (name, listed) => {
    const run = await stack.prepareRun({ maxActions: 50 });
    expect((await finish(run, { ...run.submission, name })).body.entry.name).toBe(listed);
  });

  test('one of megabytes is cut', async () => {
    const { entry } = await stack.playRun({ name: 'é'.repeat(4 * MIB), maxActions: 50 });
    expect(entry.name).toBe('é'.repeat(18));
  });

  test('all spellings are one player, in a finish and in a query', async () => {
    for (const name of ['Straße', 'STRASSE']) await stack.playRun({ name, maxActions: 50 });
    const { body } = await api(`/players?name=${encodeURIComponent(' Ｓtra\u200bsse')}`);
    expect(body.recentRuns.map(({ name }) => name)).toEqual(['STRASSE', 'Straße']);
  });
});

describe('queries and paths', () => {
  test('a read of a game without modes ignores `mode`, as it does any unknown parameter', async () => {
    const plain = await stack.client.scores({ game: 'surge' });
    expect(await stack.client.scores({ game: 'surge', mode: 'hard' })).toEqual(plain);
  });

  test('an anonymous caller’s Idempotency-Key gives the same ticket again', async () => {
    const open = async (key) =>
      (await api('/runs', { body: {}, headers: { 'idempotency-key': key } })).body;
    const ticket = await open('one');
    expect(Object.keys(ticket).sort()).toEqual([
      'expiresAt',
      'game',
      'rulesVersion',
      'runId',
      'seed',
    ]);
    expect(await open('one')).toEqual(ticket);
    expect((await open('two')).runId).not.toBe(ticket.runId);
  });

  test.each([
    ['/scores?game=chess', 404, /"chess"/],
    ['/scores?game=__proto__', 404, /__proto__/],
    ['/scores?window=year', 400, /window .*"year"/],
    ['/scores?per=team', 400, /per .*"team"/],
    ['/scores?window=day&period=2026-02-30', 400, /period/],
    ['/scores?window=day&period=%00', 400, /period/],
    ['/scores?limit=ten', 400, /limit .*"ten"/],
    ['/scores?limit=1.5', 400, /limit/],
    ['/scores?pace=slow', 400, /pace .*"slow"/],
    ['/scores?round=2', 400, /round needs a competition/],
    ['/scores?competition=nope', 404, /No competition/],
    ['/scores?competition=%00', 404, /competition/],
    ['/competitions/%00', 404, /competition/],
    ['/competitions/nope?round=0', 400, /round/],
    ['/scores?country=XX', 400, /country/],
    ['/players?name=ann&rulesVersion=99', 400, /rulesVersion/],
    ['/scores/stream?rulesVersion=99', 400, /rulesVersion/],
    ['/scores/around?name=ann&playerId=7', 400, /only one/],
    ['/scores?limit=0', 400, /limit/],
    ['/scores?limit=1&limit=2', 400, /limit .*more than once/],
    ['/scores?rulesVersion=99', 400, /rulesVersion/],
    ['/scores?cursor=garbled', 400, /cursor/],
    [`/scores?cursor=${'a'.repeat(5000)}`, 400, /cursor/],
    ['/scores/around', 400, /name is required/],
    ['/scores/around?name=%00%ed%a0%80', 404, /player/],
    ['/scores/stream?game=chess', 404, /"chess"/],
    ['/players?name=nobody%00', 404, /player/],
    ['/runs/42', 404, /UUID/],
    [`/runs/${'a'.repeat(5000)}`, 404, /UUID/],
    ['/runs/00000000-0000-4000-8000-000000000000', 404, /no run/],
    ['/runs/%zz', 400, /URL/],
    ['/nothing', 404, /GET "\/api\/nothing"/],
  ])('%#: is refused by name', async (path, status, cause) => {
    expectProblem(await api(path), status, status === 400 ? 'invalid_request' : 'not_found', cause);
  });

  test('empty and unknown parameters are ignored, and a huge limit is the largest', async () => {
    const plain = await api('/scores?limit=100');
    expect((await api(`/scores/?cursor=&period=&_=1&limit=${'9'.repeat(400)}`)).body).toEqual(
      plain.body,
    );
  });

  test('a whole number may be printed as a float', async () => {
    expect((await api('/scores?limit=10.0&rulesVersion=1.0')).body).toEqual(
      (await api('/scores?limit=10')).body,
    );
    expect((await api('/games/tidehook/init?seed=7.0')).body).toEqual(
      (await api('/games/tidehook/init?seed=7')).body,
    );
  });

  test('a base URL may end in a slash', async () => {
    expect((await call(`${stack.url}//api/scores`)).body).toEqual((await api('/scores')).body);
    for (const path of ['//api/admin/overview', '//api//admin/nothing'])
      expectProblem(await call(stack.url + path), 401, 'unauthorized');
  });

  test('finishes that arrive together each get the reply that they prefer, however the path is spelled', async () => {
    const ways = ['/api/runs/:/finish', '//api/runs/:/finish/'].flatMap((path) =>
      ['return=minimal', ''].map((prefer) => ({ path, prefer })),
    );
    const runs = await Promise.all(ways.map(() => stack.prepareRun({ maxActions: 50 })));
    await Promise.all(
      ways.map(async ({ path, prefer }, n) => {
        const { ticket, submission, score } = runs[n];
        const url = stack.url + path.replace(':', ticket.runId);
        const { status, headers, body } = await call(url, {
          body: submission,
          headers: { prefer },
        });
        expect([status, body.verifiedScore]).toEqual([201, score]);
        expect(headers).toMatchObject({
          location: `/api/runs/${ticket.runId}`,
          'cache-control': 'no-store',
          'access-control-allow-origin': '*',
        });
        expect(headers['preference-applied']).toBe(prefer || undefined);
        expect(body.podium?.[0].rank).toBe(prefer ? undefined : 1);
      }),
    );
  });

  test('a ticket’s game may be in the query, but must agree with the body', async () => {
    const open = (body) => api('/runs?game=tidehook', { body });
    for (const body of ['', { game: 'tidehook' }, { game: null, rulesVersion: 1 }])
      expect((await open(body)).body.game).toBe('tidehook');
    expectProblem(await open({ game: 'surge' }), 400, 'invalid_request', /game differs/);
  });

  test.each([
    ['PUT', '/runs/00000000-0000-4000-8000-000000000000/finish', 'POST'],
    ['GET', '/runs', 'POST'],
    ['POST', '/scores?limit=1', 'GET, HEAD'],
    ['PUT', '/me', 'GET, HEAD, PATCH, DELETE'],
  ])('%s %s is told the right methods', async (method, path, allow) => {
    const reply = await api(path, { method });
    expectProblem(reply, 405, 'method_not_allowed', new RegExp(method));
    expect(reply.headers.allow).toBe(allow);
  });

  test('a run id may be in capitals', async () => {
    const { runId } = await stack.client.openRun();
    expect((await api(`/runs/${runId.toUpperCase()}`)).body).toMatchObject({
      runId,
      status: 'open',
    });
  });
});

describe('whatever a request holds, the answer is a problem document', () => {
  test.each([
    ['huge headers', `GET / HTTP/1.1\r\nx-big: ${'a'.repeat(20_000)}`, 413, 'too_large'],
    ['no HTTP', 'HELLO', 400, 'invalid_request'],
    ['a bad length', 'POST /api/runs HTTP/1.1\r\ncontent-length: -1', 400, 'invalid_request'],
    ['an odd method', 'PURGE /api/scores HTTP/1.1', 405, 'method_not_allowed'],
    ['an odd expectation', 'PUT /api/runs HTTP/1.1\r\nexpect: much', 405, 'method_not_allowed'],
    ['a way out of the assets', 'GET /assets/../../package.json HTTP/1.1', 404, 'not_found'],
    ['an escaped way out', 'GET /assets/..%2f..%2fpackage.json HTTP/1.1', 404, 'not_found'],
    ['a missing asset', 'GET /assets/none.js HTTP/1.1', 404, 'not_found'],
  ])('%s', async (_, head, status, code) => {
    expectProblem(await callRaw(stack.url, head), status, code);
  });

  test('random bodies are accepted or refused, and never fail', async () => {
    const { runId } = await stack.client.openRun('tidehook');
    const paths = [
      '/runs',
      `/runs/${runId}/finish`,
      '/games/tidehook/action',
      '/admin/players/unban',
      '/admin/players/resolve',
      '/admin/bulk',
    ];
    const keys = [
      'game',
      'name',
      'log',
      'actions',
      'state',
      'stateToken',
      'action',
      'reason',
      'subjects',
      'search',
      'runIds',
      'constructor',
    ];
    const bodies = fc.dictionary(fc.constantFrom(...keys), fc.jsonValue({ stringUnit: 'binary' }), {
      maxKeys: 2,
    });
    const headers = { authorization: `Bearer ${stack.adminToken}` };
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...paths), bodies, async (path, body) => {
        const init = path.startsWith('/admin') ? { body, headers } : { body };
        expect([200, 400, 404]).toContain((await api(path, init)).status);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('steps', () => {
  const init = async (seed) => (await api(`/games/tidehook/init?seed=${seed}`)).body;
  const act = (body) => api('/games/tidehook/action', { body });

  test.each([0, 1, 7, 42, 1234, 99_999, 2 ** 31, 2 ** 32 - 1])(
    'seed %d, played tick by tick and then submitted, gets the score that play showed',
    async (seed) => {
      await stack.nextSeed(seed);
      const ticket = await stack.client.openRun('tidehook');
      // The tick before the start is refused in play, and ignored in the replay.
      const actions = [
        HOLD,
        ...tidehook.decodeLog(tidehook.game.bots[0].play(seed, { maxActions: 250 }).log),
      ];
      let step = await init(seed);
      for (const action of actions) {
        const carrier = seed % 2 ? { stateToken: step.stateToken } : { state: step.state };
        step = (await act({ ...carrier, action })).body;
      }
      expect(step.gameOver && step.score).toBeGreaterThan(0);
      expect((await finish({ ticket }, { actions })).body).toMatchObject({
        verifiedScore: step.score,
        result: { ticks: step.observation.tick, ignoredActions: 1 },
      });
    },
  );

  test.each([HOLD, { type: 'jump' }, { ...START, count: 2 }, 'start', null])(
    '%j gets ok: false and the unchanged run',
    async (action) => {
      const { state, spec, ...before } = await init(7);
      const { status, body } = await act({ stateToken: before.stateToken, action });
      expect([status, body]).toEqual([200, { ...before, ok: false, reason: expect.any(String) }]);
    },
  );

  test('a garbled token, a doctored world and an impossible value are invalid states', async () => {
    const { state, stateToken } = await init(7);
    const carriers = [
      { stateToken: stateToken.slice(0, -2) },
      { stateToken: 7 },
      { state: { ...state, anchors: state.anchors.slice(1) } },
      { state: { ...state, bestHeight: 1e300 } },
      { state: { ...state, rulesVersion: 99 } },
      { state: [] },
    ];
    for (const carrier of carriers)
      expectProblem(await act({ ...carrier, action: START }), 400, 'invalid_state');
  });

  test('other mistakes are named', async () => {
    const { stateToken } = await init(7);
    expectProblem(await act({ action: START }), 400, 'invalid_request', /stateToken or state/);
    expectProblem(await act({ stateToken }), 400, 'invalid_request', /action/);
    expectProblem(await act({ stateToken, action: START, n: 2 }), 400, 'invalid_request', /"n"/);
    expectProblem(
      await api('/games/tidehook/init?seed=4294967296'),
      400,
      'invalid_request',
      /seed/,
    );
    expectProblem(await api('/games/surge/init'), 404, 'not_found', /no step API/);
  });
});
