import { createClient } from '#client';
import runs from '../../libs/games/fixtures/surge-runs.json';
import { startRig } from '../../tools/stack/rig';
import { collect, expectBoardsToMatchLog } from './fixtures/plain-sort';

const HOUR_MS = 3_600_000;
let rig, client;

beforeAll(async () => {
  rig = await startRig({ replicas: { gateway: 2, 'run-ticket': 2, leaderboard: 2 } });
  client = rig.client;
});
afterAll(() => rig?.stop());
afterEach(() => rig.resetClock());

async function finish(runId, body, url = rig.url) {
  const response = await fetch(`${url}/api/runs/${runId}/finish`, {
    method: 'POST',
    body: JSON.stringify(body),
  });
  return { status: response.status, body: await response.json() };
}
const eventTypesOf = async (runId) =>
  (await client.admin.run(runId)).events.map(({ type }) => type);

test("recorded runs get the original engine's scores, and the next read on another gateway has them", async () => {
  const other = createClient(rig.urls[1]);
  for (const { seed, log, durationMs, score, moves, merges, level, bestTile } of runs.runs) {
    await rig.nextSeed(seed);
    const { runId } = await client.openRun();
    const { status, body } = await finish(runId, { name: `seed ${seed}`, log, durationMs });
    expect(status).toBe(201);
    expect(body).toMatchObject({
      status: 'verified',
      verifiedScore: score,
      result: { moves, merges, level, bestTile },
    });

    const board = await other.scores({ limit: 100 });
    expect(board.scores.find(({ id }) => id === runId) ?? null).toEqual(
      score > 0 ? body.entry : null,
    );
    expect(body.rank).toBe(score > 0 ? body.entry.rank : null);
    expect(body.scores).toEqual(board.scores.slice(0, 25));
    expect(body.podium).toEqual(board.podium);
  }
});

test('a run goes from open to verified, and can then be replayed', async () => {
  const { ticket, submission, score } = await rig.prepareRun({ name: 'Ann', seed: 7 });
  expect(await client.run(ticket.runId)).toEqual({ ...ticket, playerId: null, status: 'open' });
  await expect(client.replay(ticket.runId)).rejects.toMatchObject({ code: 'not_found' });

  const { rank, playerRank, result, flags, entry } = await client.finish(ticket.runId, submission);
  expect(flags).toContain('ahead-of-clock');
  expect(await client.run(ticket.runId)).toEqual({
    ...ticket,
    playerId: null,
    status: 'verified',
    name: 'Ann',
    createdAt: entry.createdAt,
    verifiedScore: score,
    ...{ rank, playerRank, result, flags },
    ...{ pace: 'open', paceReason: 'no-receipts' },
  });
  const { log, durationMs } = submission;
  expect(await client.replay(ticket.runId)).toEqual({
    game: 'surge',
    rulesVersion: 1,
    seed: 7,
    log,
    durationMs,
    verifiedScore: score,
  });
});

test('20 finishes of one ticket at once store one submission', async () => {
  for (let round = 0; round < 5; round++) {
    const { ticket, submission } = await rig.prepareRun({ maxActions: 50 });
    const names = Array.from({ length: 20 }, (_, n) => `racer ${(n + round) % 5}`);
    const replies = await Promise.all(
      names.map((name, n) => finish(ticket.runId, { ...submission, name }, rig.urls[n % 2])),
    );

    const { name: winner } = await client.run(ticket.runId);
    expect(replies.map(({ status, body }) => [status, body.code])).toEqual(
      names.map((name) => (name === winner ? [201, undefined] : [409, 'ticket_used'])),
    );
    expect(await eventTypesOf(ticket.runId)).toEqual(['RunOpened', 'RunSubmitted', 'RunVerified']);
  }
});

test('an expired ticket gets 410, while a repeat of an accepted submission gets its result', async () => {
  await rig.setClock('2030-01-01T00:00:00Z');
  const [used, unused] = [await rig.prepareRun({ name: 'Bo' }), await rig.prepareRun()];
  expect(used.ticket.expiresAt).toBe('2030-01-01T03:00:00.000Z');
  await rig.advanceClock(3 * HOUR_MS - 1);
  const first = await finish(used.ticket.runId, used.submission);
  expect(first.status).toBe(201);

  await rig.advanceClock(1);
  expect(await finish(unused.ticket.runId, unused.submission)).toMatchObject({
    status: 410,
    body: { code: 'ticket_expired' },
  });
  expect((await client.run(unused.ticket.runId)).status).toBe('expired');
  const respelled = {
    ...used.submission,
    name: ' Bo ',
    durationMs: used.submission.durationMs + 0.3,
  };
  expect(await finish(used.ticket.runId, respelled)).toEqual(first);
  expect(await eventTypesOf(used.ticket.runId)).toHaveLength(3);

  const found = (status) => collect(client.admin.allRuns({ status, limit: 1 }));
  expect((await found('expired')).map(({ runId }) => runId)).toContain(unused.ticket.runId);
  expect(await found('open')).toEqual([]);
});

test('each game has its own board', async () => {
  const run = await rig.playRun({ game: 'tidehook', name: 'Ann', seed: 3 });
  expect(run).toMatchObject({
    game: 'tidehook',
    rank: 1,
    playerRank: 1,
    personalBest: true,
    wonPodium: true,
  });
  expect(await client.scores({ game: 'tidehook' })).toMatchObject({
    total: 1,
    scores: [run.entry],
    podium: [run.entry],
  });
  await expectBoardsToMatchLog(client);
});
