import { createClient } from '#client';
import { waitFor } from '../../tools/harness/waiting';
import { sharedStack } from './fixtures/shared-stack';

let stack;
let client;
beforeAll(async () => {
  stack = await sharedStack();
  client = stack.client;
});
afterAll(() => stack?.stop());

async function all(iterator) {
  const items = [];
  for await (const item of iterator) items.push(item);
  return items;
}

test('a finish whose reply is lost is sent again and stored once', async () => {
  const { ticket, submission, score } = await stack.prepareRun({ name: 'Lossy' });
  let tries = 0;
  const lossy = createClient(stack.url, {
    async fetch(url, init) {
      const response = await fetch(url, init);
      if (++tries === 1) throw new TypeError('connection reset');
      return response;
    },
  });
  expect((await lossy.finish(ticket.runId, submission)).verifiedScore).toBe(score);
  expect(tries).toBe(2);
  const { events } = await client.admin.run(ticket.runId);
  expect(events.map(({ type }) => type)).toEqual(['RunOpened', 'RunSubmitted', 'RunVerified']);
});

test('a submitted run can be followed to its verdict and its replay', async () => {
  const { ticket, submission, score } = await stack.prepareRun({ name: 'Patient' });
  const { runId, seed } = ticket;
  expect(await client.submit(runId, submission)).toEqual({ runId, status: 'pending' });
  await waitFor('the verdict', async () => (await client.run(runId)).status === 'verified');
  const replay = await client.replay(runId);
  expect(replay).toMatchObject({ seed, log: submission.log, verifiedScore: score });
});

test('iterators give every row once, in order', async () => {
  for (let seed = 1; seed <= 7; seed++) await stack.playRun({ name: `Pager ${seed}`, seed });
  for (const window of ['all', 'week']) {
    const { scores } = await client.scores({ window, limit: 100 });
    expect(scores.length).toBeGreaterThanOrEqual(7);
    expect(await all(client.allScores({ window, limit: 2 }))).toEqual(scores);
  }
  const found = await all(client.admin.allRuns({ name: 'pager', limit: 3 }));
  expect(found.map(({ name }) => name)).toEqual([7, 6, 5, 4, 3, 2, 1].map((n) => `Pager ${n}`));
});

test('a player is found by a name that needs escaping', async () => {
  const name = 'Zoë & Co #1+';
  const { runId } = await stack.playRun({ name });
  expect((await client.player(name)).games.surge.all.best.id).toBe(runId);
  expect((await client.around({ name, size: 1 })).scores).toMatchObject([{ id: runId }]);
});

test('a step-by-step Tidehook run reaches the board and its stream', async () => {
  const boards = client.watchScores({ game: 'tidehook' });
  expect((await boards.next()).value).toMatchObject({ game: 'tidehook', total: 0, scores: [] });

  const run = await client.openTidehook();
  expect(await run.act({ type: 'tick', hold: true })).toMatchObject({ ok: false });
  void run.act({ type: 'start' });
  await Promise.all(Array.from({ length: 90 }, () => run.act({ type: 'tick', hold: true })));
  expect([run.observation.tick, run.actions.length]).toEqual([90, 91]);

  const finished = await run.finish('Stepper');
  expect(finished).toMatchObject({ verifiedScore: run.score, result: { ignoredActions: 0 } });
  expect((await boards.next()).value.podium).toMatchObject([{ id: finished.runId }]);
  await boards.return();
});

test('moderation calls take effect and are on record', async () => {
  const { runId, verifiedScore } = await stack.playRun({ name: 'Suspect' });
  const grounds = { reason: 'a test', actor: 'tester' };
  const { admin } = client;

  expect(await admin.disqualify(runId, grounds)).toMatchObject({ changed: true, applied: true });
  await expect(client.replay(runId)).rejects.toMatchObject({ code: 'not_found' });
  expect(await admin.replay(runId)).toMatchObject({ verifiedScore });
  await admin.reinstate(runId, grounds);
  await admin.ban('SUSPECT', grounds);
  await expect(stack.playRun({ name: 'Suspect' })).rejects.toMatchObject({ code: 'player_banned' });
  await admin.unban('suspect', grounds);
  await admin.reverify(runId);

  const { events } = await admin.moderation({ limit: 5 });
  expect(events.map(({ type }) => type).reverse()).toEqual([
    'RunDisqualified',
    'RunReinstated',
    'PlayerBanned',
    'PlayerUnbanned',
    'ReverificationRequested',
  ]);
  expect(events[1].data).toMatchObject(grounds);
});

test('exports hold the whole log and the whole board', async () => {
  const { runId } = await stack.playRun({ name: 'Exported' });
  const { events } = await client.admin.events({ after: 1, limit: 1000 });
  const exported = await all(client.admin.exportEvents({ after: 1 }));
  expect(exported.slice(0, events.length)).toEqual(events);

  const csv = (await all(client.admin.exportBoard())).join('');
  expect(csv.trim().split('\n')).toHaveLength((await client.scores()).total + 1);
  expect(csv).toContain(runId);
});

test('the service calls answer, and admin calls need the token', async () => {
  const stranger = createClient(stack.url);
  expect(await stranger.health()).toEqual({ ok: true });
  expect(await stranger.ready()).toMatchObject({ ok: true });
  expect((await stranger.games()).games.map(({ slug }) => slug)).toContain('tidehook');
  await expect(stranger.admin.overview()).rejects.toMatchObject({ code: 'unauthorized' });
});

test('the kit plays any mode and rules version of a module, and a given log of a program', async () => {
  const golf = await stack.prepareRun({ game: 'golf', seed: 7 });
  expect(golf).toMatchObject({ ticket: { mode: 'meadow', rulesVersion: 2 }, score: 2 });
  const finished = await client.finish(golf.ticket.runId, { ...golf.submission, expectedScore: 1 });
  expect(finished).toMatchObject({ verifiedScore: 2, desync: true, entry: { longest: 9 } });

  const old = { game: 'golf', mode: 'cliffs', rulesVersion: 1, seed: 7, play: { log: '9999996' } };
  expect(await stack.playRun(old)).toMatchObject({ verifiedScore: 7, rank: 1 });

  const pig = await stack.prepareRun({ game: 'pig', seed: 7, play: () => ({ log: 'RRB' }) });
  expect(pig.score).toBeGreaterThan(0);
  expect((await client.finish(pig.ticket.runId, pig.submission)).verifiedScore).toBe(pig.score);
  await expect(stack.playRun({ game: 'pig', play: { log: 'X' } })).rejects.toMatchObject({
    code: 'run_rejected',
    message: expect.stringContaining('Move 1 is neither R nor B.'),
  });
  await expect(stack.playRun({ game: 'pig' })).rejects.toThrow('Pig has no bots');
});

test('an account pages through its runs, is ranked among friends, and can replace its token', async () => {
  const [ann, bo] = [
    await stack.createPlayer({ name: 'Annika' }),
    await stack.createPlayer({ name: 'Bosse' }),
  ];
  const played = [];
  for (const seed of [1, 2, 3]) played.unshift((await stack.playRun({ player: ann, seed })).runId);
  await stack.playRun({ player: bo, seed: 4 });
  expect((await all(ann.client.me.allRuns({ limit: 2 }))).map(({ id }) => id)).toEqual(played);

  const friends = await all(client.allScores({ players: [ann.playerId, bo.playerId], limit: 1 }));
  expect(friends.map(({ name }) => name).sort()).toEqual(['Annika', 'Bosse']);

  const { token } = await ann.client.me.replaceToken();
  await expect(ann.client.openRun()).rejects.toMatchObject({ code: 'unauthorized' });
  expect(await client.as(token).openRun()).toMatchObject({ playerId: ann.playerId });
});
