import { begin, CLI } from '../../tools/stack/fixtures/commands';
import { query } from '../../tools/stack/sql';
import { settle } from './fixtures/settle';
import { sharedStack } from './fixtures/shared-stack';
import { until } from './fixtures/until';

const reason = 'A test';
const NONE = { pending: 0, verified: 0, rejected: 0, failed: 0, disqualified: 0 };
const day = (date, time = '12:00:00') => `2030-05-${String(date).padStart(2, '0')}T${time}Z`;
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);

let stack, admin;
beforeEach(async () => {
  stack = await sharedStack();
  ({ admin } = stack.client);
  await stack.setClock(day(8));
});

const cli = async (...args) => {
  const env = { REPLAYBOARD_URL: stack.url, ADMIN_TOKEN: stack.adminToken };
  return (await begin(process.execPath, [CLI, 'admin', ...args], { env }).ended).stdout;
};

describe('the stats', () => {
  test('count players as the boards do, by the day, with their return', async () => {
    const account = await stack.createPlayer({ name: 'Ann' });
    const [, , , cheat] = await stack.seedScores([
      { name: 'ANN', score: 10, at: day(2) },
      { name: 'Ann', score: 20, at: day(1, '00:00:00') },
      { name: 'ann', score: 30, at: day(1, '23:59:59.999') },
      { name: 'Bo', score: 9000, at: day(1) },
      { player: account, score: 45, at: day(2) },
      { name: 'Bo', score: 5000, at: day(8) },
      { name: 'Old', score: 11, at: '2030-04-01' },
      { name: 'Old', score: 12, at: day(2) },
      { name: 'Old', score: 13, at: day(2), game: 'tidehook' },
    ]);
    await admin.disqualify(cheat.runId, { reason });
    await admin.ban('Bo', { reason });

    const stats = await admin.stats({ game: 'surge', from: '2030-05-01', to: '2030-05-03' });
    expect(stats.days).toEqual(
      [
        ['2030-05-01', 2, 2, { verified: 2, disqualified: 1 }],
        ['2030-05-02', 3, 1, { verified: 3 }],
        ['2030-05-03', 0, 0, {}],
      ].map(([date, activePlayers, newPlayers, runs]) => {
        return { date, activePlayers, newPlayers, runs: { ...NONE, ...runs } };
      }),
    );
    expect(stats.retention).toEqual([
      { afterDays: 1, players: 3, returned: 1, rate: 1 / 3 },
      { afterDays: 7, players: 2, returned: 1, rate: 0.5 },
      { afterDays: 30, players: 0, returned: 0, rate: null },
    ]);

    const { from, to, scores } = await admin.stats({ game: 'surge' });
    expect([from, to]).toEqual(['2030-04-09', '2030-05-08']);
    expect(scores.filter(({ runs }) => runs > 0)).toEqual(
      [10, 12, 20, 30, 44].map((lowest) => ({ from: lowest, to: lowest + 1, runs: 1 })),
    );
    const newOn = async (game) =>
      (await admin.stats({ game, from: day(2), to: day(2) })).days[0].newPlayers;
    expect([await newOn('tidehook'), await newOn(undefined)]).toEqual([1, 1]);
    expect(await cli('stats', '--game', 'surge')).toMatch(/^2030-05-01 +2 +2 +2 +0 +0 +0 +1$/m);
  });

  test('give the causes of rejections, and the wait for each run’s first verdict', async () => {
    const [mode, other] = (await stack.client.games()).games.find(
      ({ slug }) => slug === 'golf',
    ).modes;
    const run = { game: 'golf', mode, name: 'Rash', seed: 1 };
    const { log } = (await stack.prepareRun(run)).submission;
    const overshoot = stack.playRun({ ...run, play: { log: `${log}1` } });
    await expect(overshoot).rejects.toMatchObject({ code: 'run_rejected' });

    await stack.setReplicas('replay-verifier', 0);
    const { ticket, submission } = await stack.prepareRun();
    try {
      await stack.client.submit(ticket.runId, submission);
      expect(await admin.stats({ game: 'surge' })).toMatchObject({ timeToVerdictMs: null });
      await stack.advanceClock(90_000);
    } finally {
      await stack.setReplicas('replay-verifier', 1);
    }
    await stack.client.finish(ticket.runId, submission);
    await stack.advanceClock(60_000);
    await admin.reverify(ticket.runId);
    await stack.seedScores([{ score: 1 }, { score: 2 }]);

    const cause = 'A stroke was played after the ball was holed.';
    expect((await admin.stats({ game: 'golf', mode })).rejections).toEqual([{ cause, runs: 1 }]);
    const elsewhere = await admin.stats({ game: 'golf', mode: other });
    expect([elsewhere.rejections, elsewhere.days.at(-1).runs]).toEqual([[], NONE]);
    const { timeToVerdictMs } = await admin.stats({ game: 'surge' });
    expect(timeToVerdictMs).toEqual({ p50: 0, p90: 90_000, p95: 90_000, p99: 90_000 });
    const waited = 'SELECT verdict_at FROM reports.runs WHERE verdict_ms = 90000';
    expect(await query(stack.databaseUrl, waited)).toEqual([
      { verdict_at: new Date(day(8, '12:01:30')) },
    ]);

    await admin.erase('Rash', { reason });
    expect((await admin.stats()).rejections).toEqual([]);
  });

  test('are reached by an erasure and a rebuild, also where they have been packed', async () => {
    await stack.seedScores(
      Array.from({ length: 2800 }, (_, n) => ({ name: `P${n % 700}`, score: n, at: day(1) })),
    );
    const packed = 'SELECT FROM leaderboard.snapshots WHERE tally IS NOT NULL';
    await until(async () => expect(await query(stack.databaseUrl, packed)).toHaveLength(1));
    const counts = ({ days, scores }) => [
      sum(days, (each) => each.newPlayers),
      sum(scores, (each) => each.runs),
    ];
    expect(counts(await admin.stats())).toEqual([700, 2800]);

    await admin.erase('p0', { reason });
    const stats = await admin.stats();
    expect(counts(stats)).toEqual([699, 2796]);
    await query(stack.databaseUrl, 'UPDATE leaderboard.entries SET score = 1');
    await admin.rebuild();
    await settle(stack.client);
    expect(await admin.stats()).toEqual(stats);
  });

  test('refuse a range that is backwards or too long, and a game that is unknown', async () => {
    await expect(admin.stats({ from: day(2), to: day(1) })).rejects.toThrow('must not be after');
    await expect(admin.stats({ from: '2001-01-01' })).rejects.toThrow('at most 3660 days');
    await expect(admin.stats({ game: 'nope' })).rejects.toMatchObject({ status: 404 });
  });
});

describe('a moderator', () => {
  test('finds players who have no run, and sees who of them is banned', async () => {
    const [long, short] = [
      await stack.createPlayer({ name: 'Zoe Long' }),
      await stack.createPlayer({ name: 'Zoe' }),
    ];
    await stack.seedScores([{ player: long, score: 1 }]);
    await admin.ban('ZOE', { reason });
    expect((await admin.players({ name: 'zoe' })).players).toEqual([
      { name: 'zoe', playerId: null, runs: 0, banned: true },
      { name: 'Zoe', playerId: short.playerId, runs: 0, banned: false },
      { name: 'Zoe Long', playerId: long.playerId, runs: 1, banned: false },
    ]);
    expect(await cli('players', '--player-id', long.playerId)).toMatch(/ 1 +no +- +Zoe Long\n$/);
  });

  test('spares some matches of a bulk act, and pages through the review queue', async () => {
    const runs = await stack.seedScores([4, 3, 2, 1].map((score) => ({ name: 'Bot', score })));
    const ids = runs.map(({ runId }) => runId);
    const page = await admin.review({ offset: 1, limit: 2 });
    expect([page.total, page.runs.map(({ runId }) => runId)]).toEqual([4, ids.slice(1, 3)]);

    const act = { action: 'disqualify', search: { name: 'bot' }, reason };
    expect(await admin.bulk({ ...act, exceptRunIds: [ids[2]] })).toMatchObject({ runs: 3 });
    expect((await stack.client.scores()).scores.map(({ id }) => id)).toEqual([ids[2]]);
  });

  test('sees every held round, and reviews one alone', async () => {
    await admin.competitions.create({
      ...{ slug: 'cup', game: 'strokes', seed: 'per-run', finalize: 'manual', repeat: 'day' },
      ...{ opensAt: day(8, '00:00:00'), closesAt: day(8, '23:00:00') },
    });
    const enter = (name, log) => stack.playRun({ competition: 'cup', name, play: { log } });
    const [first] = [await enter('First', 'x'), await enter('Second', 'xx')];
    await stack.setClock(day(9));
    await enter('Later', 'xxx');
    await stack.setClock(day(10));
    const held = async () => (await admin.competitions.list()).competitions[0].heldRounds;
    await until(async () => expect(await held()).toEqual([1, 2]));

    await admin.approve(first.runId);
    expect(await admin.review({ competition: 'cup', round: 1 })).toMatchObject({
      total: 1,
      runs: [{ name: 'Second', rank: 2 }],
      podium: [
        { name: 'First', approved: true },
        { name: 'Second', approved: false },
      ],
    });
    await admin.competitions.finalize('cup', { round: 2 });
    expect((await stack.client.competition('cup')).heldRounds).toEqual([1]);
    await expect(admin.review({ competition: 'none' })).rejects.toMatchObject({ status: 404 });
  });
});
