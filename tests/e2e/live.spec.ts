import { join } from 'node:path';
import { findGame, surge, tidehook } from '#games';
import {
  atOnce,
  checkpointOf,
  halfSpeed,
  LONGEST_PLAY,
  pausing,
  played,
} from '../../services/gateway/routes/live/fixtures/players';
import { writeReceipt } from '../../services/gateway/routes/live/receipt';
import { startRig } from '../../tools/stack/rig';
import { PUPPET } from './fixtures/games';
import { boardEvents, call, expectProblem } from './fixtures/gateway-calls';
import { until } from './fixtures/until';

const [OLD_KEY, NEW_KEY] = ['an old key for the receipts', 'a newer key for the receipts'];
const METRONOME = join(__dirname, 'fixtures/games/metronome.cjs');
const DAY_MS = 86_400_000;
const SEED = 11;

let rig, rotated, keyless;
/** Each test has a day of its own, and so its own daily boards. */
let today = Date.parse('2031-05-01T06:00:00Z');

beforeAll(async () => {
  rig = await startRig({ env: { RECEIPT_KEYS: OLD_KEY, GAME_MODULES: `${METRONOME},${PUPPET}` } });
  const limited = { RATE_LIMIT: 'on', RATE_LIMIT_CHECKPOINTS: '2' };
  [rotated, keyless] = await Promise.all([
    rig.addReplica('gateway', { env: { RECEIPT_KEYS: `${NEW_KEY},${OLD_KEY}` } }),
    rig.addReplica('gateway', { env: { RECEIPT_KEYS: '', ...limited } }),
  ]);
  await rig.ready();
});
afterAll(() => rig?.stop());
beforeEach(() => rig.setClock((today += DAY_MS)));

const api = (path, init?, { url } = rig) => call(`${url}/api/${path}`, init);
const read = async (path) => (await api(path)).body;
const bearer = (token) => ({ headers: { authorization: `Bearer ${token}` } });
const ids = ({ scores }) => scores.map(({ id }) => id);

/** A bot's play of about 40 s, at a pace that a person could keep. */
const PLAYS = {
  surge: surge.game.bots[0].play(SEED, { maxActions: 120 }),
  tidehook: tidehook.game.bots[0].play(SEED, { maxActions: 1200 }),
  metronome: { log: 'x'.repeat(40), durationMs: 40_000 },
};

function entriesOf(game, { log }) {
  const timeline = findGame(game)?.rules[1].timeline(log);
  return [...(timeline ?? [...log].map((_, at) => ({ length: at + 1, atMs: 1000 * (at + 1) })))];
}

/** Opens a ticket, and moves the clock to each checkpoint in turn and then to the finish. */
async function play(game, options = {}) {
  const {
    inputs = PLAYS[game],
    alter = (run) => run,
    competition,
    signer = rig,
    ...habits
  } = options;
  await rig.setClock(today);
  if (!competition) await rig.nextSeed(SEED);
  const { runId } = (await api('runs', { body: { game, competition } })).body;
  const { checkpoints, finishedMs } = alter(played(inputs, entriesOf(game, inputs), habits));
  const receipts = [];
  for (const { seenMs, prefix } of checkpoints) {
    await rig.setClock(today + seenMs);
    const reply = await api(`runs/${runId}/checkpoint`, { body: checkpointOf(prefix) }, signer);
    expect(reply.status).toBe(200);
    receipts.push(reply.body.receipt);
  }
  await rig.setClock(today + finishedMs);
  async function finish(fields = {}, gateway = rig) {
    const body = { name: runId.slice(0, 8), ...inputs, receipts, ...fields };
    const reply = await api(`runs/${runId}/finish`, { body }, gateway);
    expect(reply.status).toBe(201);
    return reply.body;
  }
  return { runId, receipts, finish };
}
const finished = async (game, options?) => (await play(game, options)).finish();

describe.each(['surge', 'tidehook'])('%s', (game) => {
  const { score } = findGame(game).rules[1].replay(SEED, PLAYS[game]);

  test('an honest run on a bad line is live, and is on the live boards', async () => {
    const live = await finished(game, {
      startMs: 29_000,
      latencyMs: (nth) => (nth % 2) * 2000,
      lost: [2],
      postedAfterMs: 3_600_000,
    });
    const open = await (await play(game)).finish({ receipts: undefined });
    expect(live).toMatchObject({ pace: 'live', verifiedScore: score });
    expect(live).not.toHaveProperty('paceReason');
    expect(open).toMatchObject({ pace: 'open', paceReason: 'no-receipts' });
    expect(await read(`runs/${live.runId}`)).toMatchObject({ pace: 'live' });

    const board = `game=${game}&window=day`;
    expect((await read(`scores?${board}&pace=open`)).total).toBe(2);
    expect(await read(`scores?${board}&pace=live`)).toMatchObject({
      pace: 'live',
      scores: [{ id: live.runId, rank: 1 }],
    });
    const [{ podium }] = (await read(`podiums?${board}`)).podiums;
    expect(podium.map(({ pace }) => pace)).toEqual(['live', undefined]);
    const around = await read(`scores/around?${board}&pace=live&name=${live.entry.name}`);
    expect(ids(around)).toEqual([live.runId]);
    const page = await read(`players?pace=live&name=${open.entry.name}`);
    expect(page.games[game].day).toBeNull();
    const csv = await api(`admin/export/board.csv?${board}&pace=live`, bearer(rig.adminToken));
    expect([csv.body.includes(live.runId), csv.body.includes(open.runId)]).toEqual([true, false]);
    const stream = boardEvents(await fetch(`${rig.url}/api/scores/stream?${board}&pace=live`));
    expect(ids((await stream.next()).value)).toEqual([live.runId]);
    await stream.return();
  });

  const rewinding = (run) => {
    run.checkpoints[1].prefix += 'another input';
    return run;
  };
  test.each([
    ['a log made beforehand and sent at once', 'too-fast', { alter: (run) => atOnce(run, 300) }],
    ['half-speed play', 'too-slow', { gameMsAt: halfSpeed }],
    ['a rewind that contradicts a receipt', 'rewound', { alter: rewinding }],
    ['a rewind that costs 10 s', 'too-slow', { gameMsAt: pausing(11_000, 10_000), lost: [2] }],
    ['a long pause', 'too-slow', { gameMsAt: pausing(11_000, 60_000) }],
    ['20 s without a receipt', 'gap', { lost: [1, 2, 3] }],
  ])('%s is open (%s), with its score', async (_, paceReason, habits) => {
    const expected = { pace: 'open', paceReason, verifiedScore: score };
    const run = await finished(game, habits);
    expect(run).toMatchObject(expected);
    expect(await read(`runs/${run.runId}`)).toMatchObject(expected);
    expect((await read(`scores?game=${game}&window=day&pace=live`)).total).toBe(0);
  });

  test('receipts of another run, forged ones and nonsense leave a run open, with its score', async () => {
    const { receipts: stolen } = await play(game);
    const backdated = (receipts) => receipts.map((each) => each.replace(/^./, 'a'));
    for (const spoil of [() => stolen, backdated, () => ({ not: ['a list'] })]) {
      const { receipts, finish } = await play(game);
      expect(await finish({ receipts: spoil(receipts) })).toMatchObject({
        paceReason: 'bad-receipt',
        verifiedScore: score,
      });
    }
  });
});

test('inputs that are too quick for a person are open, however sound their receipts', async () => {
  const inputs = { log: 'L1R1'.repeat(150), durationMs: 12_000 };
  expect(await finished('surge', { inputs })).toMatchObject({ paceReason: 'superhuman-pace' });
});

test('any gateway checks another’s receipts, for as long as it has the key', async () => {
  expect((await (await play('surge')).finish({}, rotated)).pace).toBe('live');
  const signer = rotated;
  expect((await (await play('surge', { signer })).finish({}, rotated)).pace).toBe('live');
  expect((await finished('surge', { signer })).paceReason).toBe('bad-receipt');
});

test('a run keeps its first pace through a repeat, a re-verification and a rebuild', async () => {
  const { runId, finish } = await play('surge');
  await finish();
  expect((await finish({ receipts: [] }, keyless)).pace).toBe('live');
  const { admin } = rig.client;
  await admin.reverify(runId);
  const { generation } = (
    await api('admin/projections/rebuild', { body: {}, ...bearer(rig.adminToken) })
  ).body;
  await until(async () => expect((await admin.overview()).projection.generation).toBe(generation));
  expect(ids(await read('scores?window=day&pace=live'))).toEqual([runId]);
});

test('without a key no game is live, and checkpoints have a budget of their own', async () => {
  const liveGames = async (gateway) =>
    (await api('games', {}, gateway)).body.games.filter(({ live }) => live).map(({ slug }) => slug);
  expect(await liveGames(rig)).toEqual(['surge', 'tidehook', 'metronome']);
  expect(await liveGames(keyless)).toEqual([]);

  const inputs = { log: 'L1', durationMs: 11_000 };
  const { runId, finish } = await play('surge', { inputs, signer: keyless });
  const third = await api(`runs/${runId}/checkpoint`, { body: checkpointOf('') }, keyless);
  expectProblem(third, 429, 'rate_limited', /2 checkpoints/);
  expect(await finish({}, keyless)).toMatchObject({ pace: 'open', paceReason: 'unsupported' });
});

test('a checkpoint needs no other service, and a wrong one is refused by its field', async () => {
  const { runId } = await rig.client.openRun('surge');
  const send = (body) => api(`runs/${runId.toUpperCase()}/checkpoint`, { body });
  const { length, sha256 } = checkpointOf('L1');
  const { body } = await send({ length, sha256 });
  expectProblem(await send({ length: -1, sha256 }), 400, 'invalid_request', /length/);
  expectProblem(await send({ length, sha256: 'abc' }), 400, 'invalid_request', /sha256/);

  const [nats] = rig.nats;
  nats.process.pause();
  try {
    expect((await send({ length: '2.0', sha256: sha256.toUpperCase() })).body).toEqual(body);
  } finally {
    nats.process.resume();
  }
});

test('a module’s game is live through gameTimeMs, and a clock that hangs loses no run', async () => {
  expect((await finished('metronome')).pace).toBe('live');
  expect((await finished('metronome', { gameMsAt: halfSpeed })).paceReason).toBe('too-slow');
  expect(
    await finished('metronome', { inputs: { log: '!xxxxx', durationMs: 6000 } }),
  ).toMatchObject({
    paceReason: 'unsupported',
    verifiedScore: 6,
  });
});

test('a game with `replays: "owner"` shows a replay to its player and to moderators', async () => {
  const [ann, bo] = await Promise.all(
    ['Ann', 'Bo'].map((name) => rig.client.createGuest({ name })),
  );
  const player = rig.client.as(ann.token);
  const { runId } = await player.openRun('metronome');
  await player.finish(runId, { log: 'xx' });
  const replay = (token) => api(`runs/${runId}/replay`, bearer(token));
  for (const token of ['', bo.token, `${ann.token}x`]) {
    expectProblem(await replay(token), 403, 'replay_hidden');
  }
  const own = await replay(ann.token);
  const moderators = await api(`admin/runs/${runId}/replay`, bearer(rig.adminToken));
  expect([own.body.log, own.headers['cache-control']]).toEqual(['xx', 'private, no-store']);
  expect(moderators.body).toEqual(own.body);
});

test('the longest log with three hours of receipts is live', async () => {
  const inputs = LONGEST_PLAY;
  const { runId } = await rig.client.openRun('tidehook');
  const { checkpoints, finishedMs } = played(inputs, entriesOf('tidehook', inputs));
  const receipts = checkpoints.map(({ seenMs, prefix }) =>
    writeReceipt(runId, { ...checkpointOf(prefix), at: today + seenMs }, OLD_KEY),
  );
  await rig.setClock(today + finishedMs);
  const { body } = await api(`runs/${runId}/finish`, { body: { ...inputs, receipts } });
  expect(body).toMatchObject({ pace: 'live' });
});

test('a competition that requires it ranks only live entries', async () => {
  const competition = 'live-cup';
  const [opensAt, closesAt] = [today, today + DAY_MS / 2].map((ms) => new Date(ms).toISOString());
  const terms = { slug: competition, game: 'metronome', opensAt, closesAt, seed: 'per-run' };
  await rig.client.admin.competitions.create({ ...terms, pace: 'live' });
  const live = await finished('metronome', { competition });
  const open = await finished('metronome', { competition, gameMsAt: halfSpeed });
  expect([live, open]).toMatchObject([
    { competition, round: 1, pace: 'live' },
    { competition, pace: 'open', verifiedScore: 40 },
  ]);
  expect(ids(await read(`scores?competition=${competition}`))).toEqual([live.runId]);
  const csv = await api(
    `admin/export/board.csv?competition=${competition}`,
    bearer(rig.adminToken),
  );
  expect(csv.headers['content-disposition']).toContain(
    'metronome-v1-all-per-player-live-cup-round-1',
  );
  expect(csv.body).toContain(live.runId);
});
