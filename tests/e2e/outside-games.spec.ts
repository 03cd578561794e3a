/** A studio's own games, as its players and its support staff meet them over HTTP. */
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { startRig } from '../../tools/stack/rig';
import { ABACUS, PUPPET, SPRINT, stalledProgram } from './fixtures/games';
import { call as plainCall } from './fixtures/gateway-calls';
import { metric } from './fixtures/metric';
import { until } from './fixtures/until';

let rig;
beforeAll(async () => {
  // The time limit is long enough that a program which stalls is ended only by the test.
  const env = { GAME_MODULES: [SPRINT, PUPPET, ABACUS].join(), REPLAY_TIME_LIMIT_MS: '60000' };
  rig = await startRig({ env });
});
afterAll(() => rig?.stop());

// Each test has a day of its own, and reads that day's boards.
beforeEach(() => rig.advanceClock(24 * 60 * 60 * 1000));

async function call(path, body?, url = rig.url) {
  const headers = path.startsWith('/api/admin')
    ? { authorization: `Bearer ${rig.adminToken}` }
    : {};
  const reply = await plainCall(url + path, { body, headers });
  return { http: reply.status, ...reply.body };
}
const open = (ticket) => call('/api/runs', ticket);
async function play(ticket, finish) {
  const { runId } = await open(ticket);
  return { runId, ...(await call(`/api/runs/${runId}/finish`, finish)) };
}
const race = (mode, name, log, rulesVersion?) =>
  play({ game: 'sprint', mode, rulesVersion }, { name, log });
async function today(query, url?) {
  const board = await call(
    `/api/scores?${new URLSearchParams({ window: 'day', ...query })}`,
    undefined,
    url,
  );
  expect(board).toMatchObject({ http: 200 });
  return board.scores.map(({ name, score }) => `${name} ${score}`);
}
const reaches = (runId, facts) =>
  until(async () => expect(await call(`/api/runs/${runId}`)).toMatchObject(facts));

test('the games are listed with their modes and versions', async () => {
  const { games } = await call('/api/games');
  expect(games.map(({ slug }) => slug)).toEqual([
    'surge',
    'tidehook',
    'sprint',
    'puppet',
    'abacus',
  ]);
  expect(games[2]).toMatchObject({
    modes: ['flat', 'hill', 'Côte 2/3'],
    lowerIsBetter: true,
    rulesVersion: 3,
    minRulesVersion: 2,
  });
});

describe('modes', () => {
  test.each([
    { game: 'sprint' },
    { game: 'sprint', mode: 'moon' },
    { game: 'abacus', mode: 'flat' },
  ])('the ticket %j is refused, and the field is named', async (ticket) => {
    expect(await open(ticket)).toMatchObject({
      http: 400,
      detail: expect.stringContaining('mode'),
    });
  });

  test('each reaches the engine, and has its own board', async () => {
    await race('flat', 'Ann', '500');
    await race('Côte 2/3', 'Cy', '700');
    const { runId } = await race('hill', 'Bo', '500');
    expect(await today({ game: 'sprint', mode: 'flat' })).toEqual(['Ann 500']);
    expect(await today({ game: 'sprint', mode: 'hill' })).toEqual(['Bo 600']);
    expect(await today({ game: 'sprint', mode: 'Côte 2/3' })).toEqual(['Cy 700']);
    expect(await call(`/api/runs/${runId}/replay`)).toMatchObject({ mode: 'hill', log: '500' });
    expect(await call('/api/scores?game=sprint')).toMatchObject({ http: 400 });
  });
});

test('where lower is better, 0 is the best score, and a run that is not listed has no rank', async () => {
  await race('flat', 'Ann', '900');
  await race('flat', 'Ann', '300');
  await race('flat', 'Bo', '400');
  expect(await race('flat', 'Zero', '0')).toMatchObject({ verifiedScore: 0, rank: 1 });
  expect(await race('flat', 'Quit', 'gave up')).toMatchObject({ status: 'verified', rank: null });

  const flat = { game: 'sprint', mode: 'flat' };
  expect(await today(flat)).toEqual(['Zero 0', 'Ann 300', 'Bo 400', 'Ann 900']);
  expect(await today({ ...flat, per: 'player' })).toEqual(['Zero 0', 'Ann 300', 'Bo 400']);
});

describe('after a patch', () => {
  test('a client that is too old, or too new, gets no ticket', async () => {
    const ticket = (rulesVersion) => open({ game: 'sprint', mode: 'flat', rulesVersion });
    expect(await ticket(1)).toMatchObject({ http: 409, code: 'client_outdated' });
    expect(await ticket(4)).toMatchObject({
      http: 400,
      detail: expect.stringContaining('rulesVersion'),
    });
    expect(await ticket(undefined)).toMatchObject({ rulesVersion: 3, mode: 'flat' });
  });

  test('an old client plays by its own rules, and shares only the boards of unchanged modes', async () => {
    for (const mode of ['flat', 'hill']) {
      await race(mode, 'Old', '100', 2);
      await race(mode, 'New', '200');
    }
    const board = (mode, rulesVersion) => today({ game: 'sprint', mode, rulesVersion });
    expect(await board('hill', 2)).toEqual(['Old 150']);
    expect(await board('hill', 3)).toEqual(['New 300']);
    expect(await board('flat', 2)).toEqual(['Old 100', 'New 200']);
    expect(await board('flat', 3)).toEqual(['Old 100', 'New 200']);
  });
});

test.each([
  ['module', { game: 'sprint', mode: 'hill' }, 'shortcut', 'There is no shortcut on the hill.'],
  ['program', { game: 'abacus' }, 'illegal', 'That bead does not move.'],
])(
  'a run that a %s rejects gets the reason, and an admin its replay',
  async (_, ticket, log, reason) => {
    const refusal = { http: 422, code: 'run_rejected', detail: expect.stringContaining(reason) };
    const { runId, ...reply } = await play(ticket, { log });
    expect(reply).toMatchObject(refusal);
    expect(await call(`/api/runs/${runId}/finish`, { log })).toMatchObject(refusal);
    await reaches(runId, { status: 'rejected', rejection: reason });
    expect(await call(`/api/admin/runs/${runId}/replay`)).toMatchObject({
      log,
      verifiedScore: null,
    });
    expect(await today(ticket)).toEqual([]);
  },
);

test('a run that breaks its engine fails, and only an admin sees the stack', async () => {
  const { runId, ...reply } = await play({ game: 'puppet' }, { log: '{"order":"throw"}' });
  expect(reply).toMatchObject({ http: 422, code: 'verification_failed' });
  expect(JSON.stringify([reply, await call(`/api/runs/${runId}`)])).not.toContain('puppet.cjs');
  expect(await call(`/api/admin/runs/${runId}`)).toMatchObject({
    status: 'failed',
    error: 'RangeError: the puppet fell over',
    stack: expect.stringContaining('puppet.cjs'),
  });
});

test('a row cannot bring its own rank', async () => {
  const log = JSON.stringify({ score: 5, row: { rank: 99 } });
  expect(await play({ game: 'puppet' }, { log })).toMatchObject({ code: 'verification_failed' });
  expect(await today({ game: 'puppet' })).toEqual([]);
});

test('a score other than the expected one is ranked as verified, flagged and counted', async () => {
  const finish = (name, expectedScore) =>
    play({ game: 'abacus' }, { name, log: 'abc', expectedScore });
  expect(await finish('Ann', 3)).not.toHaveProperty('desync');
  const { runId, ...reply } = await finish('Bo', 999);
  expect(reply).toMatchObject({ verifiedScore: 3, desync: true });

  expect(await today({ game: 'abacus' })).toEqual(['Ann 3', 'Bo 3']);
  expect(await call(`/api/admin/runs/${runId}`)).toMatchObject({ flags: ['desync'] });
  const [runTicket] = rig.replicas('run-ticket');
  const labels = 'game="abacus",rules_version="1"';
  expect(await metric(runTicket, 'replayboard_desyncs_total', labels)).toBe(1);
  await until(async () =>
    expect((await call('/api/admin/overview')).desyncs).toEqual([
      { game: 'abacus', rulesVersion: 1, runs: 1 },
    ]),
  );
});

test('a Python engine that is killed in mid-run loses nothing, and held up no other game', async () => {
  const note = join(rig.dataDir, randomUUID());
  const log = `stall-once ${note}`;
  const finished = play({ game: 'abacus' }, { name: 'Ann', log });
  const pid = await stalledProgram(note);
  expect(await race('flat', 'Bo', '5')).toMatchObject({ status: 'verified' });

  process.kill(pid, 'SIGKILL');
  await reaches((await finished).runId, { status: 'verified', verifiedScore: log.length });
  expect(await today({ game: 'abacus' })).toEqual([`Ann ${log.length}`]);
});

/** Puts replicas with only these games in the place of the rig's own, for as long as `use` takes. */
async function withOnly(games, services, use) {
  const usual = services.map((service) => rig.replicas(service)[0]);
  await Promise.all(usual.map((replica) => replica.stop()));
  const env = { GAME_MODULES: games.join() };
  const others = await Promise.all(services.map((service) => rig.addReplica(service, { env })));
  try {
    await use(others);
  } finally {
    await Promise.all(others.map((replica) => replica.stop()));
    for (const replica of usual) replica.start();
    await rig.ready();
  }
}

test('a keyed repeat gets its ticket even after its version is outdated', async () => {
  const asked = { game: 'sprint', mode: 'flat', rulesVersion: 1 };
  const options = { idempotencyKey: randomUUID() };
  let first;
  await withOnly([SPRINT.replace('sprint.mjs', 'lenient-sprint.mjs')], ['run-ticket'], async () => {
    first = await rig.client.openRun(asked, options);
  });
  expect(await rig.client.openRun(asked, options)).toEqual(first);
  expect(await open(asked)).toMatchObject({ code: 'client_outdated' });
});

test('a run waits while no verifier has its game', async () => {
  let waiting;
  await withOnly([SPRINT], ['replay-verifier'], async ([verifier]) => {
    waiting = await play({ game: 'abacus' }, { log: 'abcd' });
    expect(waiting).toMatchObject({ http: 503, code: 'verification_pending' });
    expect(await race('flat', 'Ann', '5')).toMatchObject({ status: 'verified' });
    expect(await call(`/api/runs/${waiting.runId}`)).toMatchObject({ status: 'pending' });
    expect(await metric(verifier, 'replayboard_jobs_total')).toBe(1);
  });
  await reaches(waiting.runId, { status: 'verified', verifiedScore: 4 });
});

test('a game that is taken out keeps its data, even through a rebuild, and its boards return', async () => {
  await race('flat', 'Bo', '20', 2);
  const { runId } = await race('flat', 'Ann', '10');

  await withOnly([ABACUS], ['gateway', 'run-ticket', 'leaderboard'], async ([{ url }]) => {
    const there = (path, body?) => call(path, body, url);
    for (const refused of [
      await there('/api/runs', { game: 'sprint', mode: 'flat' }),
      await there('/api/scores?game=sprint&mode=flat'),
    ]) {
      expect(refused.detail).toContain('game');
      expect([400, 404]).toContain(refused.http);
    }
    for (const path of [`/api/runs/${runId}`, '/api/players?name=Ann', '/api/admin/runs']) {
      expect([200, 404]).toContain((await there(path)).http);
    }

    const { generation } = (await there('/api/admin/overview')).projection;
    await there('/api/admin/projections/rebuild', {});
    await until(async () =>
      expect((await there('/api/admin/overview')).projection.generation).toBeGreaterThan(
        generation,
      ),
    );
  });
  expect(await today({ game: 'sprint', mode: 'flat' })).toEqual(['Ann 10', 'Bo 20']);
});
