import { surge } from '#games';
import openApi from '../../docs/openapi.json';
import { faultsAgainst } from '../../services/gateway/docs/fixtures/conformance';
import { startStack } from '../../tools/stack/testing';
import { boardEvents, call, expectProblem } from './fixtures/gateway-calls';
import { sharedStack } from './fixtures/shared-stack';
import { until } from './fixtures/until';

const operations = Object.entries(openApi.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    path,
    method: method.toUpperCase(),
    ...operation,
  })),
);

let stack, headers;
beforeAll(async () => {
  stack = await startStack({ env: { MAX_STREAMS: '2', WEBHOOK_ALLOW_PRIVATE: 'on' } });
  headers = { authorization: `Bearer ${stack.adminToken}` };
});
afterAll(() => stack?.stop());

const get = (path, init?) => call(stack.url + path, init);
const admin = (path, body?) => get(`/api/admin${path}`, { headers, body });

describe('the stream', () => {
  const open = () => fetch(`${stack.url}/api/scores/stream?game=tidehook&window=day`);

  test('sends the board on connect and after each change, to as many as MAX_STREAMS allows', async () => {
    const replies = [await open(), await open()];
    expect(replies[0].headers.get('content-type')).toMatch('text/event-stream');
    expect(replies[0].headers.get('access-control-allow-origin')).toBe('*');
    const streams = replies.map(boardEvents);
    const nextOfEach = () =>
      Promise.all(streams.map(async (stream) => (await stream.next()).value));
    expect(await nextOfEach()).toMatchObject([
      { window: 'day', scores: [], podium: [] },
      { total: 0 },
    ]);
    expectProblem(await get('/api/scores/stream'), 503, 'unavailable', /2 streams/);

    const { runId } = await stack.playRun({ game: 'tidehook', maxActions: 200 });
    const listed = { scores: [{ id: runId }], podium: [{ id: runId }] };
    expect(await nextOfEach()).toMatchObject([listed, listed]);
    await admin(`/runs/${runId}/disqualify`, { reason: 'test' });
    expect(await nextOfEach()).toMatchObject([{ scores: [] }, { scores: [] }]);

    await Promise.all(streams.map((stream) => stream.return()));
    while ((await get('/api/scores/stream', { method: 'HEAD' })).status !== 200);
  });
});

test('a board answers 304 to its ETag, weak or listed, until it changes', async () => {
  const { etag, 'cache-control': caching } = (await get('/api/scores')).headers;
  const statusFor = async (tag) =>
    (await get('/api/scores', { headers: { 'if-none-match': tag } })).status;
  expect(caching).toBe('no-cache');
  expect(await Promise.all([etag, `W/${etag}`, `"a", ${etag}`, '"a"'].map(statusFor))).toEqual([
    304, 304, 304, 200,
  ]);
  await stack.playRun({ maxActions: 50 });
  expect(await statusFor(etag)).toBe(200);
});

test('a public replay has an ETag and is compressed, and a moderator’s is never cached', async () => {
  const { runId } = await stack.playRun({ maxActions: 200 });
  const replay = (headers) => get(`/api/runs/${runId}/replay`, { headers });
  const zipped = await replay({ 'accept-encoding': 'br, gzip;q=0.5' });
  expect(zipped.headers).toMatchObject({
    'content-encoding': 'gzip',
    'cache-control': 'no-cache',
    vary: 'Accept-Encoding',
  });
  for (const accepted of ['identity', 'gzip;q=0']) {
    const plain = await replay({ 'accept-encoding': accepted });
    expect([plain.body, plain.headers['content-encoding']]).toEqual([zipped.body, undefined]);
  }
  const held = { 'if-none-match': zipped.headers.etag };
  expect((await replay(held)).status).toBe(304);

  await admin(`/runs/${runId}/disqualify`, { reason: 'test' });
  expect((await replay(held)).status).toBe(404);
  for (const path of [`/runs/${runId}/replay`, `/runs/${runId}`, '/export/board.csv'])
    expect((await admin(path)).headers['cache-control']).toBe('no-store');
});

test('a browser that is lost gets a page, and a program a problem document', async () => {
  const headers = { accept: 'text/html,*/*;q=0.8' };
  for (const path of ['/runs/', '/runs/a/b', '/nothing', '/games/chess', '/docs/chess.md']) {
    expect([path, await get(path, { headers })]).toMatchObject([
      path,
      { status: 404, headers: { 'content-type': 'text/html; charset=utf-8' } },
    ]);
    expectProblem(await get(path), 404, 'not_found');
  }
  expectProblem(await get('/api/nothing', { headers }), 404, 'not_found');
  for (const path of ['/players', '/games/surge']) expect((await get(path)).status).toBe(200);
});

describe('admin', () => {
  test('every route refuses a missing or wrong token, and allows no other origin', async () => {
    const wrong = [
      '',
      `Bearer ${stack.adminToken}x`,
      `Basic ${stack.adminToken}`,
      stack.adminToken,
    ];
    for (const { method, path } of operations.filter(({ path }) => path.includes('/admin/'))) {
      for (const authorization of wrong) {
        const reply = await get(path.replace(/{\w+}/, 'x'), { method, headers: { authorization } });
        expectProblem(reply, 401, 'unauthorized');
        expect(reply.headers).not.toHaveProperty('access-control-allow-origin');
      }
    }
    expectProblem(await get('/api/%61dmin/overview'), 401, 'unauthorized');
  });

  test('moderation needs a reason and a name, and records them in a form that can be stored', async () => {
    const ban = (body) => admin('/players/ban', body);
    expectProblem(await ban({ name: 'Mal' }), 400, 'invalid_request', /reason is required/);
    expectProblem(await ban({ name: 'Mal', reason: ' ' }), 400, 'invalid_request', /reason/);
    expectProblem(
      await ban({ name: 'Mal', reason: 'x'.repeat(501) }),
      400,
      'invalid_request',
      /500/,
    );
    expectProblem(await ban({ name: ' ', reason: 'x' }), 400, 'invalid_request', /name is blank/);
    expect((await ban({ name: ' MAL\0', reason: 'a\0b\ud800', actor: 'Kim' })).status).toBe(200);
    const { events } = (await admin('/moderation?limit=1')).body;
    expect(events).toMatchObject([
      { data: { name: 'MAL', player: 'mal', reason: 'a b\ufffd', actor: 'Kim' } },
    ]);
  });

  test('search finds part of a name in any spelling, and unused tickets', async () => {
    const { runId } = await stack.playRun({ name: 'Große Zahl', maxActions: 50 });
    expect((await admin('/runs?name=OSSE+z')).body.runs).toMatchObject([{ runId }]);
    const ticket = await stack.client.openRun();
    expect((await admin('/runs?status=open&limit=1')).body.runs).toMatchObject([
      { runId: ticket.runId },
    ]);
    expect((await admin('/runs?status=open&name=x')).body.runs).toEqual([]);
  });

  test('search sorts by score, counts, pages, and takes a whole name, a short id and times', async () => {
    const from = new Date().toISOString();
    const runs = [];
    for (const [name, maxActions] of [
      ['Işık', 40],
      ['Işık', 160],
      ['Işıklı', 80],
    ])
      runs.push(await stack.playRun({ name, seed: 7, maxActions }));
    const [least, most, middle] = runs.map(({ runId }) => runId);
    const search = async (query) => (await admin(`/runs?${new URLSearchParams(query)}`)).body;
    const found = async (query) => (await search(query)).runs.map(({ runId }) => runId);

    const byScore = { name: 'IŞIK', sort: 'score', limit: 2 };
    const first = await search(byScore);
    expect(first).toMatchObject({ total: 3, runs: [{ runId: most }, { runId: middle }] });
    expect(await found({ ...byScore, cursor: first.nextCursor })).toEqual([least]);
    expect(await found({ exactName: 'IŞIK' })).toEqual([most, least]);
    expect(await found({ id: middle.slice(0, 8).toUpperCase() })).toEqual([middle]);
    expect(await found({ from })).toEqual([middle, most, least]);
    expect(await found({ name: 'Işık', to: from })).toEqual([]);
    expectProblem(await admin('/runs?id=ab'), 400, 'invalid_request', /id must/);
    expectProblem(await admin('/runs?from=yesterday'), 400, 'invalid_request', /from must/);
  });

  test('a ban says how many runs it touches, and its late repeat does not undo an unban', async () => {
    await stack.playRun({ name: 'Cheater', maxActions: 40 });
    const body = { name: 'cheater', reason: 'test' };
    const tried = async (name) =>
      (await admin('/players/ban', { ...body, name, dryRun: true })).body;
    expect([await tried('Cheatr'), await tried('CHEATER')]).toMatchObject([
      { changed: false, runs: 0 },
      { changed: false, runs: 1 },
    ]);
    const ban = () =>
      get('/api/admin/players/ban', { body, headers: { ...headers, 'idempotency-key': 'once' } });
    const receipt = (await ban()).body;
    expect((await admin('/bans?limit=1')).body.bans).toMatchObject([
      { name: 'cheater', actor: 'admin', reason: 'test', position: receipt.position },
    ]);
    await admin('/players/unban', body);
    expect((await ban()).body).toEqual(receipt);
    expect((await get('/api/players?name=cheater')).status).toBe(200);
  });

  test.each(['disqualify', 'ban'])(
    'one call can %s a search’s matches, and one undoes it',
    async (action) => {
      const names = ['a', 'a', 'b'].map((letter) => `gold-${action}-${letter}`);
      await Promise.all(names.map((name) => stack.playRun({ name, maxActions: 40 })));
      const total = async () => (await get('/api/scores')).body.total;
      const before = await total();
      const body = {
        action,
        search: { name: `GOLD-${action}`, status: 'verified' },
        reason: 'spam',
      };
      const counts = { runs: 3, players: 2 };
      expect((await admin('/bulk', { ...body, dryRun: true })).body).toMatchObject({
        ...counts,
        id: null,
      });
      expect(await total()).toBe(before);

      const send = () =>
        get('/api/admin/bulk', { body, headers: { ...headers, 'idempotency-key': 'k' } });
      const receipt = (await send()).body;
      expect(receipt).toMatchObject({ ...counts, changed: true, applied: true });
      expect((await send()).body).toMatchObject({ id: receipt.id, runs: 3 });
      expect(await total()).toBe(before - 3);
      await admin(`/bulk/${receipt.id}/undo`, { reason: 'a mistake' });
      expect(await total()).toBe(before);
      const { events } = (await admin('/moderation?parts=false&limit=2')).body;
      expect(events.map(({ type }) => type)).toEqual(['BulkUndone', 'BulkModerated']);
    },
  );

  test.each([
    [{}, /search is required/],
    [{ search: { name: ' ' } }, /name is blank/],
    [{ search: {} }, /would match every run/],
    [{ search: { nmae: 'x' } }, /"nmae"/],
    [{ search: [] }, /search must be an object/],
    [{ runIds: ['42'] }, /runIds must/],
  ])('the bulk act %j is refused', async (fields, cause) => {
    const reply = await admin('/bulk', { action: 'ban', reason: 'spam', ...fields });
    expectProblem(reply, 400, 'invalid_request', cause);
  });

  test.each(['level-1', 'a%00b'])(
    'a game without modes has no run in the mode %s',
    async (mode) => {
      const reply = await admin(`/runs?game=surge&mode=${mode}`);
      expect(reply).toMatchObject({ status: 200, body: { runs: [], total: 0 } });
    },
  );

  test('a board’s CSV has every row in order, and names stay text', async () => {
    const names = [
      '=1+1',
      '@x',
      'a,"b"',
      'a;=2',
      ...Array.from({ length: 101 }, (_, n) => `p${n}`),
    ];
    await Promise.all(names.map((name) => stack.playRun({ name, maxActions: 40 })));
    const reply = await admin('/export/board.csv');
    const [header, ...rows] = reply.body.trimEnd().split('\r\n');
    const { total } = (await get('/api/scores')).body;

    expect(reply.headers['content-type']).toBe('text/csv; charset=utf-8');
    expect(header).toBe(
      'rank,name,score,level,bestTile,merges,durationMs,createdAt,flags,id,playerId',
    );
    expect(total).toBeGreaterThan(100);
    expect(rows.map((row) => parseInt(row))).toEqual(
      Array.from({ length: total }, (_, n) => n + 1),
    );
    for (const cell of [`,'=1+1,`, `,'@x,`, ',"a,""b""",', ',"a;=2",'])
      expect(reply.body).toContain(cell);
    expectProblem(
      await admin('/export/board.csv?window=day&period=x'),
      400,
      'invalid_request',
      /period/,
    );
  });

  test('the log’s page and its export are whole, even where NATS cuts replies short', async () => {
    const { head: after } = (await admin('/overview')).body;
    const log = `S${'H1F1'.repeat(100_000)}`;
    for (let count = 0; count < 3; count++) {
      const { runId } = await stack.client.openRun('tidehook');
      await get(`/api/runs/${runId}/finish`, { body: { log } });
    }
    const { events } = (await admin(`/events?after=${after}`)).body;
    expect(events.map(({ position }) => position - after)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
    expect(events.filter(({ data }) => data.log === log)).toHaveLength(3);
    expect((await admin(`/events?after=${after}&limit=8`)).body.events).toHaveLength(8);

    const lines = (await admin(`/export/events.ndjson?after=${after}`)).body.trimEnd().split('\n');
    expect(lines.map((line) => JSON.parse(line))).toEqual(events);
    expect(await admin('/export/events.ndjson?after=999999')).toMatchObject({
      status: 200,
      body: '',
    });
  });
});

describe('documents', () => {
  test('the served OpenAPI document is the committed one', async () => {
    expect((await get('/api/openapi.json')).body).toEqual(openApi);
  });

  test('real replies of every operation fit the document', async () => {
    const unseen = new Set(operations.map(({ operationId }) => operationId));
    async function check(
      id,
      status,
      { at = '', query = '', body, prefer = '', token, on = stack } = {},
    ) {
      const { path, method, responses } = operations.find(({ operationId }) => operationId === id);
      const bearer = path.startsWith('/api/admin') ? on.adminToken : token;
      const reply = await call(
        `${on.url}${[at].flat().reduce((filled, part) => filled.replace(/{\w+}/, part), path)}?${query}`,
        {
          method,
          body,
          headers: { authorization: bearer ? `Bearer ${bearer}` : '', prefer },
        },
      );
      expect([id, reply.status]).toEqual([id, status]);
      const { content } =
        openApi.components.responses[responses[status].$ref?.split('/').pop()] ?? responses[status];
      const { schema } = content[reply.headers['content-type'].split(';')[0]];
      if (schema.$ref) expect([id, faultsAgainst(schema, reply.body)]).toEqual([id, []]);
      unseen.delete(id);
      return reply.body;
    }

    const reason = { reason: 'test' };
    for (const game of ['surge', 'tidehook']) {
      await check('openRun', 200, { body: { game } });
      const { ticket, submission: body } = await stack.prepareRun({
        game,
        name: 'Doc',
        maxActions: 200,
      });
      const at = ticket.runId;
      await check('getRun', 200, { at });
      await check('inspectRun', 200, { at });
      await check('checkpoint', 200, { at, body: { length: 0, sha256: '0'.repeat(64) } });
      await check('finishRun', 400, { at, body: { score: 1 } });
      await check('finishRun', 202, { at, body, prefer: 'wait=1, respond-async' });
      await check('finishRun', 201, { at, body });
      await check('finishRun', 409, { at, body: { ...body, name: 'Other' } });
      for (const id of ['getRun', 'getReplay', 'inspectRun', 'inspectReplay', 'reverifyRun'])
        await check(id, 200, { at });
      for (const id of ['getBoard', 'getAround', 'getPlayer', 'listPodiums'])
        await check(id, 200, { query: `game=${game}&window=week&name=doc` });
      for (const id of ['disqualifyRun', 'reinstateRun'])
        await check(id, 200, { at, body: reason });
      await check('banPlayer', 200, { body: { name: 'Doc', ...reason } });
      expect(await check('getRun', 200, { at })).not.toHaveProperty('name');
      await check('finishRun', 201, { at, body });
      await check('finishRun', 403, { at: (await stack.client.openRun(game)).runId, body });
      await check('unbanPlayer', 200, { body: { name: 'Doc', ...reason } });
    }
    const { state } = await check('initSteps', 200, { at: 'tidehook' });
    for (const type of ['start', 'jump'])
      await check('step', 200, { at: 'tidehook', body: { state, action: { type } } });
    await check('reverifyGame', 202, { at: 'tidehook' });
    await check('stopReverification', 200, { at: 'tidehook' });
    await check('startCheck', 202);
    await check('listChecks', 200);
    await check('rebuildProjections', 202);
    await check('stopRebuild', 200);

    const { playerId, token } = await check('createGuest', 201, { body: { name: 'Documented' } });
    const ticket = await check('openRun', 200, { token });
    const play = surge.game.bots[0].play(ticket.seed, { maxActions: 50 });
    await check('finishRun', 201, { at: ticket.runId, body: { ...play, expectedScore: 1 } });
    await check('getBoard', 200, { query: `players=${playerId}` });
    for (const id of ['getMe', 'updateMe', 'listMyRuns', 'listMyBests', 'exportMe'])
      await check(id, 200, { token });
    expect((await check('getReviewQueue', 200)).runs).not.toEqual([]);
    await check('approveRun', 200, { at: ticket.runId });
    await check('unapproveRun', 200, { at: ticket.runId });

    const [opensAt, closesAt] = ['2020-01-01T00:00:00Z', '2999-01-01T00:00:00Z'];
    const terms = { game: 'surge', opensAt: '2998-01-01', closesAt, seed: 'shared', attempts: 1 };
    await check('createCompetition', 201, { body: { slug: 'cup', ...terms, repeat: null } });
    await check('changeCompetition', 200, { at: 'cup', body: { name: 'The Cup', opensAt } });
    const entry = await check('openRun', 200, { token, body: { competition: 'cup' } });
    await check('openRun', 409, { token, body: { competition: 'cup' } });
    await check('finishRun', 201, { at: entry.runId, body: play });
    await check('getRun', 200, { at: entry.runId });
    await check('getReplay', 403, { at: entry.runId });
    await check('getBoard', 200, { query: 'competition=cup' });
    for (const id of ['listCompetitions', 'getCompetition'])
      await check(id, 200, { at: 'cup', token });
    await check('finalizeRound', 409, { at: 'cup' });
    for (const id of ['cancelCompetition', 'listAllCompetitions'])
      await check(id, 200, { at: 'cup' });

    const hook = { url: `${stack.url}/api/health`, events: ['player.banned'] };
    const { id: webhookId } = await check('createWebhook', 201, { body: hook });
    const delivery = await check('testWebhook', 202, { at: webhookId });
    await check('resendWebhookDelivery', 202, { at: [webhookId, delivery.id] });
    for (const id of [
      'listWebhooks',
      'listWebhookDeliveries',
      'rotateWebhookSecret',
      'removeWebhook',
    ])
      await check(id, 200, { at: webhookId });

    const level = { on: await sharedStack(), at: ['golf', 'links'] };
    await check('publishMode', 201, { ...level, body: { data: [1, null] } });
    await check('openTicket', 200, {
      ...level,
      body: { game: 'golf', mode: 'links', subject: 's', params: null },
    });
    for (const id of ['listModes', 'getMode', 'retireMode']) await check(id, 200, level);

    await check('setTeam', 200, { body: { playerId, team: 'Reds' } });
    await stack.playRun({ player: { token }, maxActions: 50 });
    for (const by of ['player', 'team']) {
      await check('createSummedBoard', 201, {
        body: { slug: by, game: 'surge', score: 'total', by },
      });
      await until(() => check('getBoard', 200, { query: `board=${by}` }));
    }
    await check('listCountedRuns', 200, { query: `board=player&playerId=${playerId}` });
    for (const id of ['listSummedBoards', 'listAllSummedBoards', 'deleteSummedBoard'])
      await check(id, 200, { at: 'team' });

    await check('listWords', 200, { body: { words: ['zygo'], list: 'refused' } });
    await stack.playRun({ name: 'Zygo', maxActions: 50 });
    for (const id of ['getWords', 'listHiddenNames', 'getDiskUsage']) await check(id, 200);
    for (const id of ['allowName', 'disallowName'])
      await check(id, 200, { body: { name: 'Zygo', ...reason } });
    await check('pruneLogs', 200, { body: { olderThanDays: 30 } });

    const bulk = { action: 'ban', runIds: [ticket.runId], ...reason };
    const { id: bulkId } = await check('moderateInBulk', 200, { body: bulk });
    await check('listBans', 200);
    await check('undoBulk', 200, { at: bulkId, body: reason });
    await check('resetName', 200, { body: { playerId, ...reason } });
    await check('resolveSubjects', 200, { body: { subjects: ['nobody'] } });
    await check('getStats', 200);
    await check('findPlayers', 200, { query: 'name=a' });
    await check('eraseMe', 200, await check('replaceToken', 200, { token }));
    await check('erasePlayer', 200, { body: { name: 'Doc', ...reason } });
    await check('listErasures', 200);
    await check('getRun', 404, { at: 'x' });
    for (const id of [
      'listGames',
      'getHealth',
      'getReadiness',
      'getAdmin',
      'getOverview',
      'searchRuns',
      'listEvents',
      'listModeration',
      'exportBoard',
      'exportEvents',
      'getSnapshot',
      'readFeed',
    ]) {
      await check(id, 200);
    }
    expect([...unseen]).toEqual(['streamBoard']);
  });

  test('each example of a finish, Tidehook’s too, is a run that verifies', async () => {
    const { content } = openApi.paths['/api/runs/{id}/finish'].post.requestBody;
    const examples = Object.entries(content['application/json'].examples);
    expect(examples.map(([name]) => name)).toEqual(['surge', 'tidehook', 'tidehookActions']);
    for (const [name, { value: body }] of examples) {
      const { runId } = await stack.client.openRun(name.replace('Actions', ''));
      expect((await get(`/api/runs/${runId}/finish`, { body })).status).toBe(201);
    }
  });

  test('all that llms.txt, the game list and the API browser link to is on this host', async () => {
    const { games } = (await get('/api/games')).body;
    const browser = await get('/docs/api');
    const links = [
      ...games.flatMap(({ docsUrl, initUrl }) => [docsUrl, initUrl ?? docsUrl]),
      ...(await get('/llms.txt')).body.match(/(?<=\]\()[^)]+/g),
      ...browser.body.match(/(?<=(src|href)=")(?!data:)[^"]+/g),
    ];
    for (const link of links)
      expect([link[0], link, (await get(link)).status]).toEqual(['/', link, 200]);
    expect(browser.headers['content-security-policy']).toMatch(/^default-src 'self';/);
  });
});
