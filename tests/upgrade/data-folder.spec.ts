/**
 * Today's services on a data folder that the release filled, driven by the release's client.
 * @jest-environment <rootDir>/tests/upgrade/fixtures/environment.cjs
 */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withClient } from '../../tools/stack/sql';
import { tracesInDump } from '../../tools/faults/dump';
import { wrongPodiums } from '../../tools/faults/podiums';
import { startRig } from '../../tools/stack/rig';
import { expectFeedToExplain } from '../e2e/fixtures/feed';
import { collect } from '../e2e/fixtures/plain-sort';
import { overviewWhen, settle } from '../e2e/fixtures/settle';
import { until } from '../e2e/fixtures/until';
import { BANNED, LEAVER, NOW, PARDONED, surveyHistory, writeHistory } from './fixtures/history';
import { loadRelease } from './fixtures/released';

const release = loadRelease();
const dataDir = mkdtempSync(join(tmpdir(), 'replayboard-upgrade-'));
const GROUNDS = { reason: 'after the upgrade' };
let history, rig, client, onOpening;

beforeAll(async () => {
  history = await writeHistory(release, dataDir);

  // The verifier comes last, so that the pending run is still pending while the folder is read.
  rig = await startRig({ dataDir, replicas: { 'replay-verifier': 0 } });
  await rig.setClock(NOW);
  client = release.createClient(rig.url, { adminToken: rig.adminToken });
  await overviewWhen(client, ({ projection }) => projection.lag === 0 && !projection.rebuild);
  onOpening = {
    shown: await surveyHistory(client),
    page: await client.scores({ limit: 5, cursor: history.held.cursor }),
    wrongPodiums: await comparePodiums(),
  };
  await rig.addReplica('replay-verifier');
}, 400_000);

afterAll(async () => {
  await rig?.stop();
  rmSync(dataDir, { recursive: true });
});

/** The table against the all-time boards, which are themselves compared with the release's. */
async function comparePodiums() {
  const events = await collect(client.admin.exportEvents());
  const submissions = events.filter(({ type }) => type === 'RunSubmitted');
  const playerOf = new Map(submissions.map(({ stream, data }) => [stream, data.player]));
  const runs = [];
  for (const game of ['surge', 'tidehook']) {
    for await (const { id, score, createdAt } of client.allScores({ game })) {
      runs.push({ runId: id, game, player: playerOf.get(`run:${id}`), score, at: createdAt });
    }
  }
  expect(runs.length).toBeGreaterThan(30);
  return wrongPodiums(rig.postgres.url, runs);
}

async function play(name) {
  const { runId, seed } = await client.openRun();
  return client.finish(runId, { name, ...release.surge.samplePlay(seed) });
}

const finish = ({ ticket, submission }) => client.finish(ticket.runId, submission);

describe('when the folder is opened', () => {
  test('it holds a run in every status, a rescored one and every released event', () => {
    const { searches, log } = history.shown;
    expect(Object.keys(searches).filter((search) => !searches[search].length)).toEqual([]);
    expect(new Set(log.events.map(({ type }) => type)).size).toBe(10);
  });

  test.each([
    ...['boards', 'neighbours', 'players', 'runs', 'replays'],
    ...['adminRuns', 'adminReplays', 'searches', 'log', 'moderation'],
  ])('%s: as before, but for added fields', (part) => {
    const [before, after] = [history.shown[part], onOpening.shown[part]];
    expect(Object.keys(after)).toEqual(Object.keys(before));
    for (const [question, answer] of Object.entries(before)) {
      expect({ [question]: after[question] }).toMatchObject({ [question]: answer });
    }
  });

  test('CSV exports have gained only a last column', () => {
    const extended = Object.entries(history.shown.csv).map(([query, [header, ...rows]]) => [
      query,
      [`${header},playerId`, ...rows.map((row) => `${row},`)],
    ]);
    expect(onOpening.shown.csv).toEqual(Object.fromEntries(extended));
  });

  test('a cursor from the release gives the same page', () => {
    expect(history.held.page.scores.map(({ rank }) => rank)).toEqual([6, 7, 8, 9, 10]);
    expect(onOpening.page.scores).toMatchObject(history.held.page.scores);
  });

  test('the log itself holds no personal text any more, and cannot be changed', async () => {
    const personal = history.shown.log.events
      .flatMap(({ data }) => [data.name, data.player, data.hash, data.reason, data.log])
      .filter((text) => text?.length > 7);
    expect(personal).toContain(LEAVER.key);
    await withClient(rig.postgres.url, async (sql) => {
      const { rows } = await sql.query('SELECT stream, data FROM run_ticket.events');
      const stored = JSON.stringify(rows);
      expect(personal.filter((text) => stored.includes(JSON.stringify(text).slice(1, -1)))).toEqual(
        [],
      );
      await expect(sql.query("UPDATE run_ticket.events SET data = '{}'")).rejects.toThrow(
        'append-only',
      );
    });
  });

  test('the podiums table is filled for every period', () => {
    expect(onOpening.wrongPodiums).toEqual([]);
  });
});

test('the pending run gets ranked', async () => {
  const { ticket, score } = history.pending;
  await until(async () =>
    expect(await client.run(ticket.runId)).toMatchObject({
      status: 'verified',
      verifiedScore: score,
      rank: expect.any(Number),
    }),
  );
});

test('an old ticket can be finished, unless it has expired', async () => {
  expect(await finish(history.unused)).toMatchObject({ verifiedScore: history.unused.score });
  await expect(finish(history.expired)).rejects.toMatchObject({ code: 'ticket_expired' });
});

test('a finish that the release took is a repeat, and any other finds the ticket used', async () => {
  const { head } = await settle(client);
  const banned = [BANNED, ...LEAVER.spellings];
  for (const run of history.finished.filter(
    ({ submission }) => !banned.includes(submission.name),
  )) {
    expect(await finish(run)).toMatchObject({ runId: run.ticket.runId, verifiedScore: run.score });
  }
  const [{ ticket, submission }] = history.finished;
  await expect(client.finish(ticket.runId, { ...submission, name: 'Other' })).rejects.toMatchObject(
    {
      code: 'ticket_used',
    },
  );
  // The search for copies may only now get to the runs of the tests before this one.
  const { events } = await client.admin.events({ after: head });
  expect(events.filter(({ type }) => type !== 'RunFlagged')).toEqual([]);
});

test('an old ban holds and can be lifted, and one that was lifted stays so', async () => {
  await expect(play(BANNED)).rejects.toMatchObject({ code: 'player_banned' });
  await expect(play('never played')).rejects.toMatchObject({ code: 'player_banned' });
  expect(await client.admin.ban(BANNED, GROUNDS)).toMatchObject({ changed: false });
  expect(await play(PARDONED)).toMatchObject({ status: 'verified' });

  expect(await client.admin.unban(BANNED, GROUNDS)).toMatchObject({ changed: true });
  const { runId } = await play(BANNED);
  const oldRuns = history.finished.filter(({ submission }) => submission.name === BANNED);
  expect((await client.player(BANNED)).recentRuns.map(({ id }) => id)).toEqual([
    runId,
    ...oldRuns.map(({ ticket }) => ticket.runId).reverse(),
  ]);
});

test('an old disqualification can be undone, and an old run keeps its score when replayed', async () => {
  const runId = history.disqualified;
  const { score } = await client.admin.run(runId);
  expect(await client.admin.reinstate(runId, GROUNDS)).toMatchObject({ changed: true });
  expect(await client.admin.reverify(runId)).toMatchObject({ changed: true });
  // It shares its log with others, so back on the board it is flagged, before its verdict or after.
  await until(async () => {
    const { events } = await client.admin.run(runId);
    const others = events.filter(({ type }) => type !== 'RunFlagged');
    expect(others).toHaveLength(events.length - 1);
    expect(others.at(-1)).toMatchObject({ type: 'RunVerified', data: { score } });
  });
  expect(await client.run(runId)).toMatchObject({ status: 'verified', rank: expect.any(Number) });
});

test('a rebuild gives the same boards and podiums', async () => {
  await settle(client);
  const before = await surveyHistory(client);
  const { generation } = await client.admin.rebuild();
  await overviewWhen(client, ({ projection }) => projection.generation === generation);
  await settle(client);
  expect(await surveyHistory(client)).toEqual(before);
  expect(await comparePodiums()).toEqual([]);
});

test('the released client streams a board, lists the games and steps through Tidehook', async () => {
  expect(await client.health()).toEqual({ ok: true });
  expect(await client.ready()).toMatchObject({ ok: true });
  expect(await client.games()).toMatchObject({ games: [{ slug: 'surge' }, { slug: 'tidehook' }] });

  const boards = client.watchScores({ game: 'tidehook' }, { retryForMs: 0 });
  const { value: before } = await boards.next();
  const run = await client.openTidehook();
  await run.act({ type: 'start' });
  while (!run.gameOver && run.observation.tick < 150) {
    const { tether, releaseWouldBeClean, body } = run.observation;
    await run.act({ type: 'tick', hold: tether ? !releaseWouldBeClean : body.vy < 60 });
  }
  expect(await run.finish('Stepper')).toMatchObject({ verifiedScore: run.score });
  // That may have scored 0 on its random seed, and so have left the board as it was.
  await finish(await rig.prepareRun({ game: 'tidehook', seed: 1, maxActions: 300 }));
  expect((await boards.next()).value.total).toBeGreaterThan(before.total);
  await boards.return();
});

test('erasing a player leaves no trace of what the release stored about them', async () => {
  const { spellings, key, reasons } = LEAVER;
  const { events } = history.shown.log;
  const submissions = events.filter(
    (each) => each.type === 'RunSubmitted' && each.data.player === key,
  );
  const hashes = submissions.map(({ data }) => data.hash);
  const texts = [...spellings, key, `player:${key}`, ...hashes, ...Object.values(reasons)];
  expect(hashes).toHaveLength(5);
  expect((await tracesInDump(rig.postgres, texts)).sort()).toEqual([...new Set(texts)].sort());

  await settle(client);
  const others = (await surveyHistory(client)).boards;
  await rig.client.admin.erase({ name: spellings[0] }, { reason: 'asked for it' });
  await settle(client);

  // Whatever the letter case or the escaping, a trace of the name would have this in it.
  const stems = ['Vanishing', 'VANISHING', 'vanishing'];
  expect(await tracesInDump(rig.postgres, [...texts, ...stems])).toEqual([]);
  const shown = await surveyHistory(client);
  const everything = JSON.stringify(shown);
  expect([...texts, ...stems].filter((text) => everything.includes(text))).toEqual([]);
  expect(shown.boards).toEqual(others);
  expect(await play(spellings[0])).toMatchObject({ status: 'verified' });
  expect((await client.player(spellings[0])).recentRuns).toHaveLength(1);
});

test('the feed reaches back through the old log', async () => {
  await expectFeedToExplain(rig.client, { game: 'surge' });
});
