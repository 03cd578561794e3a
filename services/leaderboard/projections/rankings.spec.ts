import { createHash } from 'node:crypto';
import { setImmediate as turn } from 'node:timers/promises';
import { BOARD_LIMITS } from '#contracts';
import { History } from '../fixtures/history';
import { catalogue, COURSES, NOW } from '../fixtures/plain-facts';
import { UTC } from '../boards/periods';
import { printSlice } from '../boards/kind';
import { changesOf, entryNeededBy } from './fold';
import { BoardSummaries } from '../reads/board-summaries';
import { BoardPages } from '../reads/board-pages';
import { Rankings } from './rankings';

const today = UTC.dayOf(NOW);
const TILES = COURSES[0];

const read = ({ ordinary, rounds }, course, { period = null, ...scope }, use) =>
  (course.competition ? rounds : ordinary).boardOf(course, period, scope, NOW).read(use);
const change = (action, table, row) => ({ action, table, row });

/** A verdict on the nth run, today. */
const verdict = (n, player, score, course = TILES) =>
  change('store', 'entries', {
    ...{ status: 'verified', listed: true, ...course, position: n, score, tieBreak: 0 },
    ...{ runId: '0'.repeat(32), player, name: player, submittedAt: new Date(NOW).toISOString() },
    details: { durationMs: 1, flags: [] },
  });

test.each([1, 2, 3, 4])(
  'history %i: every board and podium equals a plain sort, also boards that fill while it goes on',
  async (seed) => {
    const history = new History(seed);
    const rankings = new Rankings(catalogue, { sliceRows: 6, movedRuns: 2, unkeptRuns: 3 });
    const [reads, podiums, entries] = [[], new Map(), new Map()];
    let applying;

    for (let step = 0; step < 400; step++) {
      // Boards go on filling while a change is half applied, and are compared once it is whole.
      applying = true;
      for (const event of history.step()) {
        for (const each of changesOf(event, entries.get(entryNeededBy(event)))) {
          if (each.row.status) entries.set(each.row.position, each.row);
          await rankings.apply(each);
        }
      }
      await rankings.ordinary.podiums.refill();
      applying = false;
      const [course, narrowing] = history.pickBoard();
      const compare = (board) =>
        ['run', 'player'].map((per) => [
          printSlice(board, per, 0, Infinity).map((row) => JSON.parse(row)),
          history.rows(course, { ...narrowing, per }),
        ]);
      const reading = async () =>
        (await read(rankings, course, narrowing, (board) => !applying && compare(board))) ||
        turn().then(reading);
      reads.push(reading());
      await turn();

      if (step % 7 > 0) continue;
      for (const { row } of rankings.ordinary.podiums.take().changes) {
        const { game, rulesVersion, mode, period, place, runId, score } = row;
        const key = [game, rulesVersion, mode, period, place].join();
        if (runId) podiums.set(key, [key, runId, score].join());
        else podiums.delete(key);
      }
      expect([...podiums.values()].sort()).toEqual(history.podiums());
    }
    for (const [shown, plain] of (await Promise.all(reads)).flat())
      expect(shown).toMatchObject(plain);
  },
);

describe('with many runs', () => {
  const RUNS = 3 * BOARD_LIMITS.sliceRows;
  const month = { period: UTC.periodAround('month', today) };
  let rankings;
  beforeAll(async () => {
    rankings = new Rankings(catalogue);
    for (let n = 1; n <= RUNS; n++)
      await rankings.apply(verdict(n, `player ${n % 100}`, RUNS + 1 - n));
  });

  test('other work gets its turns while a past period’s board is built', async () => {
    let isBuilt = false;
    const past = { period: UTC.periodAround('day', today - 400) };
    const reading = read(rankings, TILES, past, () => (isBuilt = true));
    await turn();
    expect(isBuilt).toBe(false);
    await reading;
  });

  test('a batch does not wait for a board that has to be built, and only so many may wait', async () => {
    const pages = new BoardPages({ now: () => NOW }, { fresh: async () => ({ rankings }) });
    const top = { ...TILES, window: 'all', per: 'run', limit: 1, promptly: true };
    const past = (back) => ({
      ...top,
      window: 'day',
      period: UTC.periodAround('day', today - back).name,
    });
    const backs = Array.from({ length: BOARD_LIMITS.waitingBoards + 1 }, (_, n) => 500 + n);
    const [usual, ...others] = await pages.boards([top, ...backs.map(past)]);
    expect(usual.ok).toBe(true);
    expect(others).toMatchObject(backs.map(() => ({ code: 'unavailable' })));

    const patiently = (back) => pages.boards([{ ...past(back), promptly: false }]);
    expect(await patiently(backs.at(-1))).toMatchObject([{ code: 'unavailable' }]);
    expect(await patiently(backs.at(-2))).toMatchObject([{ ok: true }]);
  });

  test('browsing past days and countries pushes out neither the current month nor the live board', async () => {
    const current = await read(rankings, TILES, month, ({ rows: board }) => board);
    expect(current.run.size).toBe(RUNS);
    const live = await read(rankings, TILES, { pace: 'live' }, ({ rows: board }) => board);
    const yesterday = { period: UTC.periodAround('day', today - 1) };
    const first = await read(rankings, TILES, yesterday, ({ rows: board }) => board);
    for (let back = 2; back < 30; back++) {
      const period = UTC.periodAround('day', today - back);
      await read(rankings, TILES, { period, country: back % 9 ? undefined : 'SE' }, () => null);
    }
    for (const narrowing of [{ country: 'SE' }, { pace: 'live' }, { pace: 'live', country: 'SE' }])
      await read(rankings, TILES, { ...month, ...narrowing }, () => null);
    expect(await read(rankings, TILES, { pace: 'live' }, ({ rows: board }) => board === live)).toBe(
      true,
    );
    expect(await read(rankings, TILES, month, ({ rows: board }) => board === current)).toBe(true);
    expect(await read(rankings, TILES, yesterday, ({ rows: board }) => board === first)).toBe(
      false,
    );
  });
});

test('a round’s digest is of the board as it was when asked for, and is kept until that changes', async () => {
  const rankings = new Rankings(catalogue);
  const round = { ...TILES, competition: 'cup', round: 1, sharedSeed: true };
  await rankings.apply(
    change('store', 'competition_changes', {
      change: { competition: 'cup', step: 'terms', terms: TILES },
    }),
  );
  const count = 3 * BOARD_LIMITS.digestRows;
  for (let n = 1; n <= count; n++) await rankings.apply(verdict(n, `player ${n}`, 5, round));
  const projection = { rankings, position: count };
  const summaries = new BoardSummaries({}, { fresh: async () => projection });

  const asking = summaries.rounds([round]);
  await turn();
  await rankings.apply(verdict(count, `player ${count}`, 9, round));
  projection.position++;
  const lines = '00000000-0000-0000-0000-000000000000 5\n'.repeat(count);
  const digest = createHash('sha256').update(lines).digest('hex');
  expect(await asking).toMatchObject([{ asOf: count, total: count, digest }]);

  const [changed] = await summaries.rounds([round]);
  expect(changed).toMatchObject({
    asOf: count + 1,
    top: [9, ...Array(9).fill(5)].map((score) => ({ score })),
  });
  await rankings.apply(verdict(count + 1, 'elsewhere', 5));
  expect((await summaries.rounds([round]))[0].top).toBe(changed.top);
});

const ban = change('store', 'bans', { player: 'one', position: 1 });
const PLAYER_CHANGES = [
  ['a ban', () => [ban]],
  ['an unban', () => [ban, change('delete', 'bans', { player: 'one' })]],
  ['a new name', () => [change('store', 'accounts', { player: 'one', name: 'Other' })]],
  ['a move', () => [change('update', 'accounts', { player: 'one', country: 'SE' })]],
  ['an erasure', (all) => [change('erase', 'entries', { position: all.toReversed() })]],
];

/** Counts the steps of some changes to a player each of whose runs is better than the last. */
async function workOf(changesFor, count) {
  const rankings = new Rankings(catalogue, { ...BOARD_LIMITS, movedRuns: 50 });
  const all = Array.from({ length: count }, (_, n) => n + 1);
  for (const n of all) await rankings.apply(verdict(n, 'one', 5 + n));
  await read(rankings, TILES, { country: 'SE' }, () => null);
  const work = { all: 0, mostInATurn: 0 };
  // Every walk, down a board or through a player's runs, looks at one of these for each step.
  for (const column of ['player', 'position', 'state', 'earlier']) {
    const values = rankings.ordinary.runs[column];
    rankings.ordinary.runs[column] = new Proxy(values, {
      get: (_values, key) => (work.all++, values[key]),
      set: (_values, key, value) => Reflect.set(values, key, value),
    });
  }
  let isDone = false;
  const watching = (async () => {
    for (let before = 0; !isDone; before = work.all) {
      await turn();
      work.mostInATurn = Math.max(work.mostInATurn, work.all - before);
    }
  })();
  for (const each of changesFor(all)) await rankings.apply(each);
  isDone = true;
  await watching;
  await rankings.ordinary.podiums.refill();
  return work;
}

test.each([
  ...PLAYER_CHANGES,
  [
    'new verdicts that each dethrone their best',
    (all) => all.toReversed().map((n) => verdict(n, 'one', 1)),
  ],
  ['new verdicts under a ban', (all) => [ban, ...all.map((n) => verdict(n, 'one', 1))]],
])(
  'for a player with many runs, the work of %s grows with their number',
  async (_what, changes) => {
    const [few, many] = [await workOf(changes, 400), await workOf(changes, 1600)];
    expect(many.all / few.all).toBeLessThan(6);
  },
);

test.each(PLAYER_CHANGES)('the work of %s in one slice does not grow', async (_what, changes) => {
  const [few, many] = [await workOf(changes, 400), await workOf(changes, 1600)];
  expect(many.mostInATurn / few.mostInATurn).toBeLessThan(2);
});

test('10,000 modes with a run each take a few bytes of index each', async () => {
  const rankings = new Rankings(catalogue);
  const before = process.memoryUsage().arrayBuffers;
  for (let n = 1; n <= 10_000; n++)
    await rankings.apply(
      verdict(n, `player ${n}`, n, { game: 'race', rulesVersion: 1, mode: `level ${n}` }),
    );
  expect(rankings.ordinary.ladders.all).toHaveLength(10_000);
  expect((process.memoryUsage().arrayBuffers - before) / 10_000).toBeLessThan(1000);
});
