import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { until } from '../e2e/fixtures/until';
import { startJumpRig } from './fixtures/jump-rig';

const folder = mkdtempSync(join(tmpdir(), 'replayboard-periods-'));
const PERIODS_FILE = join(folder, 'periods.json');
const game = 'jump';

let rig, client;
beforeAll(async () => {
  const periods = { timeZone: 'America/New_York', resetHour: 4, weekStartsOn: 'sunday' };
  writeFileSync(PERIODS_FILE, JSON.stringify(periods));
  ({ client } = rig = await startJumpRig({ PERIODS_FILE }));
});
afterAll(async () => {
  await rig?.stop();
  rmSync(folder, { recursive: true });
});

const scoresOf = (rows) => rows.map(({ score }) => score);
const podiumsOf = async (window) =>
  (await client.podiums({ game, window })).podiums.map((each) => [
    each.period,
    scoresOf(each.podium),
  ]);

async function restartBoards() {
  await rig.setReplicas('leaderboard', 0);
  await rig.setReplicas('leaderboard', 1);
}

test('days and weeks follow the game’s clock across daylight saving', async () => {
  // New York's clocks go forward at 07:00 UTC on Sunday 14 March.
  for (const [at, score] of [
    ['2027-03-13T08:59:59.999Z', 1],
    ['2027-03-13T09:00:00.000Z', 2],
    ['2027-03-14T07:59:59.999Z', 3],
    ['2027-03-14T08:00:00.000Z', 4],
  ]) {
    await rig.setClock(at);
    expect((await rig.jump(`P${score}`, score)).entry.createdAt).toBe(at);
  }
  const saturday = await client.scores({ game, window: 'day', period: '2027-03-13' });
  expect([scoresOf(saturday.scores), saturday.resetsAt]).toEqual([
    [3, 2],
    '2027-03-14T08:00:00.000Z',
  ]);
  expect(await client.scores({ game, window: 'week' })).toMatchObject({
    ...{ period: '2027-03-14', resetsAt: '2027-03-21T08:00:00.000Z', total: 1 },
  });
  expect((await client.scores({ game: 'surge', window: 'week' })).period).toBe('2027-W10');
  expect(await podiumsOf('week')).toEqual([
    ['2027-03-14', [4]],
    ['2027-03-07', [3, 2, 1]],
  ]);
  expect(await podiumsOf('day')).toEqual([
    ['2027-03-14', [4]],
    ['2027-03-13', [3, 2]],
    ['2027-03-12', [1]],
  ]);
  await rig.expectCheckToPass();
});

test('a score may be negative, and only 0 is unlisted', async () => {
  const scores = [-1, -70_000, Number.MIN_SAFE_INTEGER];
  for (const score of scores) await rig.jump(`Minus ${-score % 1000}`, score);
  expect(await rig.jump('Zero', 0)).toMatchObject({ verifiedScore: 0, rank: null });
  const allPages = async (read, rows) => {
    const found = [];
    for (
      let page = await read({ limit: 1 });
      ;
      page = await read({ limit: 1, cursor: page.nextCursor })
    ) {
      found.push(...page[rows]);
      if (!page.nextCursor) return scoresOf(found);
    }
  };
  expect(await allPages((page) => client.scores({ game, ...page }), 'scores')).toEqual([
    4,
    3,
    2,
    1,
    ...scores,
  ]);
  const search = (page) => client.admin.runs({ game, sort: 'score', maxScore: -1, ...page });
  expect(await allPages(search, 'runs')).toEqual(scores);
  expect((await client.admin.stats({ game })).scores[0].from).toBe(Number.MIN_SAFE_INTEGER);
  await rig.expectCheckToPass();
});

test('a score with a fraction fails, and points to scoreFormat', async () => {
  const { runId } = await client.openRun(game);
  await client.submit(runId, { name: 'Half', log: '1.5' });
  await until(async () =>
    expect(JSON.stringify(await client.admin.run(runId))).toMatch(/not 1\.5.*scoreFormat/),
  );
});

test('other periods take effect at the next start, for past runs too', async () => {
  const before = (await client.scores({ game })).scores;
  // These clocks go back from 03:45 to 02:45, past the reset hour, at 14:00 UTC on 3 April.
  writeFileSync(PERIODS_FILE, JSON.stringify({ timeZone: 'Pacific/Chatham', resetHour: 3 }));
  await restartBoards();
  expect((await client.scores({ game })).scores).toEqual(before);
  await rig.setClock('2027-04-03T14:05:00Z');
  await rig.jump('Twice', 5);
  expect(await podiumsOf('day')).toEqual([
    ['2027-04-04', [5]],
    ['2027-03-14', [4, 3, -1]],
    ['2027-03-13', [2, 1]],
  ]);
  expect(await podiumsOf('week')).toEqual([
    ['2027-W13', [5]],
    ['2027-W10', [4, 3, 2]],
  ]);
  await rig.expectCheckToPass();
});
