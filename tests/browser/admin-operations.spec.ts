import { spawnSync } from 'node:child_process';
import { Client } from 'pg';
import { builtFile } from '../../tools/stack/built-file';
import { PUPPET } from '../e2e/fixtures/games';
import { until } from '../e2e/fixtures/until';
import {
  column,
  confirm,
  download,
  follow,
  GAME_MODULES,
  gone,
  press,
  region,
  shows,
  useDashboard,
} from './fixtures/admin';

const dashboard = useDashboard();
const { open, play, listed } = dashboard;

const banner = (page) => page.locator('#trouble');

async function sql(text) {
  const client = new Client(dashboard.rig.postgres.url);
  await client.connect();
  await client.query(text).finally(() => client.end());
}

/** Runs `during` with a replica stopped, and brings it back whatever happens. */
async function without(service, during) {
  const [replica] = dashboard.rig.replicas(service);
  await replica.stop();
  try {
    await during();
  } finally {
    await replica.start().ready();
    await dashboard.rig.ready();
  }
}

describe('a studio’s games', () => {
  test('are listed with their modes, by which runs are found and exported', async () => {
    await play({ game: 'maze', mode: 'Level 9876' }, { name: 'Deep', log: '5' });
    await play({ game: 'maze', mode: 'Level 1' }, { name: 'Shallow', log: '6' });
    const { page, problems } = await open('games');
    await shows(region(page, 'Sprint'), 'the lowest score');
    await shows(region(page, 'Sprint'), 'hill');
    expect(await region(page, 'Sprint').getByRole('listitem').allTextContents()).toEqual([
      'flat',
      'hill',
      'Côte 2/3',
    ]);
    await shows(region(page, 'Maze'), 'There are more.');
    await region(page, 'Maze').getByLabel('Find a mode').fill('9876');
    await follow(page, 'Level 9876');
    await until(async () => expect(await column(page, 'Game')).toEqual(['maze · Level 9876']));
    await page.getByLabel('Mode', { exact: true }).fill('level 1 ');
    await press(page, 'Search');
    await until(async () => expect(await column(page, 'Player')).toEqual(['Shallow']));

    await follow(page, 'Maintenance');
    const form = region(page, 'Export a board');
    await form.getByLabel('Game').selectOption('maze');
    await form.getByLabel('Mode').fill('Level 9876');
    const { text } = await download(page, 'Download CSV');
    expect(text.match(/Deep|Shallow/g)).toEqual(['Deep']);

    const { admin } = dashboard.rig.client;
    await admin.publishMode('maze', 'm-old', { name: 'The cellar' });
    await admin.retireMode('maze', 'm-old');
    await form.getByLabel('Mode').fill('the cellar');
    await form.locator('option[value=m-old]').waitFor({ state: 'attached' });
    await form.getByLabel('Mode').blur();
    expect(await form.getByLabel('Mode').inputValue()).toBe('m-old');
    expect(problems).toEqual([]);
  });

  test.each([
    ['failed', 'puppet', '{"order":"throw"}', 'the puppet fell over', /puppet\.cjs:\d+/],
    [
      'rejected',
      { game: 'sprint', mode: 'hill' },
      'shortcut',
      'no shortcut on the hill',
      /Why the game rejected it/,
    ],
  ])(
    'a %s run shows its error, and the command that reproduces it',
    async (_, ticket, log, error, more) => {
      const { page, problems } = await open(`runs/${await play(ticket, { name: 'Unlucky', log })}`);
      const panel = page.getByRole('region', { name: /error|rejected/ });
      await shows(panel, error);
      await shows(panel, more);

      const { name, text } = await download(page, 'Download replay');
      await shows(page, `npx replayboard verify ${name}`);
      const { stdout, stderr } = spawnSync(
        process.execPath,
        [builtFile('tools/cli/main.js'), 'verify', '-'],
        {
          input: text,
          encoding: 'utf8',
          env: { GAME_MODULES },
        },
      );
      expect(stdout + stderr).toContain(error);
      expect(problems).toEqual([]);
    },
  );

  test('desyncs are counted for each game and rules version, and lead to their runs', async () => {
    for (const [rulesVersion, expectedScore] of [
      [2, 1],
      [3, 1],
      [3, 2],
      [3, 70],
    ]) {
      await play({ game: 'sprint', mode: 'flat', rulesVersion }, { log: '70', expectedScore });
    }
    const { page } = await open('overview');
    const desyncs = region(page, 'Desyncs');
    await until(async () =>
      expect(await desyncs.locator('td').allTextContents()).toEqual([
        'sprint',
        '2',
        '1',
        'sprint',
        '3',
        '2',
      ]),
    );
    await follow(desyncs, '2');
    await until(async () => expect(await column(page, 'Flags')).toEqual(Array(3).fill('desync')));
  });
});

describe('maintenance', () => {
  test('a rebuild says when it ended and what it changed, and can be stopped', async () => {
    const { runId } = await dashboard.rig.score('Damaged', 40);
    const before = await listed();
    await until(async () =>
      expect((await dashboard.rig.client.admin.overview()).projection.lag).toBe(0),
    );
    await sql(`UPDATE leaderboard.entries SET score = 1 WHERE run_id = '${runId}'`);
    const { page, problems } = await open('maintenance');
    await press(page, 'Rebuild boards');
    await confirm(page, 'Rebuild');
    await shows(page, /The last rebuild finished at 20.* UTC, after .*It changed 1 of \d+ runs?\./);
    expect(await listed()).toEqual(before);

    // A real one is over at once, so this stands for one that another replica is slow at.
    await sql(
      `INSERT INTO leaderboard.generations (state, started_at, leased_until) VALUES ('building', now(), 'infinity')`,
    );
    await press(page, 'Stop the rebuild');
    await confirm(page, 'Stop');
    await shows(page, /No rebuild is under way/);
    await shows(page, /The last rebuild was stopped at 20.* UTC/);
    expect(problems).toEqual([]);
  });

  test('a re-verification says when it ended and what it changed', async () => {
    await Promise.all([2000, 2001, 2002].map((score) => dashboard.rig.score('Misjudged', score)));
    dashboard.rig.dial({ scores: { 2000: 1500 }, broken: [2001] });
    const { page, problems } = await open('maintenance');
    const panel = region(page, 'Re-verification');
    await panel.getByLabel('Game').selectOption('dial');
    await press(page, 'Re-verify all');
    await shows(page, /This touches \d+ runs/);
    await confirm(page, 'Re-verify', 'New engine');
    await shows(panel, /dial\s*finished.*1 rescored, 1 failed or rejected\.[\da-f]{8}Ended at 20/);
    await follow(panel, '1 rescored');
    await until(async () => expect(await column(page, 'Score')).toContain('1,500was 2,000'));
    expect(problems).toEqual([]);
  });

  test('different exports get different file names', async () => {
    await dashboard.rig.score('=1+1', 30);
    const { page, problems } = await open('maintenance');
    await region(page, 'Export a board').getByLabel('Game').selectOption('dial');
    const runs = await download(page, 'Download CSV');
    await page.getByLabel('Rows').selectOption('player');
    const bests = await download(page, 'Download CSV');
    const log = await download(page, 'Download NDJSON');
    await page.getByLabel('After position').fill('2');
    const tail = await download(page, 'Download NDJSON');

    expect([runs, bests, log, tail].map(({ name }) => name)).toEqual([
      expect.stringMatching(/^dial-.*per-run.*\.csv$/),
      expect.stringMatching(/^dial-.*per-player.*\.csv$/),
      expect.stringMatching(/^events-after-0-.*\.ndjson$/),
      expect.stringMatching(/^events-after-2-.*\.ndjson$/),
    ]);
    expect(runs.text).toMatch(/^\uFEFFrank,name,[^]*,'=1\+1,/);
    const lines = log.text.trimEnd().split('\n');
    expect(lines.map((line) => JSON.parse(line).position)).toEqual(lines.map((_, at) => at + 1));
    expect(problems).toEqual([]);
  });
});

describe('outages', () => {
  test('it names a service that is down, and recovers with it', async () => {
    let page;
    await without('leaderboard', async () => {
      ({ page } = await open('runs?name=nobody'));
      await shows(banner(page), 'The leaderboard is down');
      await page.getByRole('button', { name: 'Try again' }).waitFor();
    });
    await gone(banner(page), 'The leaderboard is down');
    await shows(page, 'No run matches.');
  });

  test('a hung Postgres is blamed alone, in a banner that stays in view', async () => {
    const { page } = await open('overview', { viewport: { width: 390, height: 664 } });
    await shows(page, '0 waiting');
    dashboard.rig.postgres.process.pause();
    try {
      await shows(banner(page), 'Postgres is down or hung');
      expect(await banner(page).textContent()).not.toMatch(/run-ticket|leaderboard/);
      await region(page, 'Desyncs').scrollIntoViewIfNeeded();
      expect(await page.evaluate(() => scrollY)).toBeGreaterThan(500);
      expect((await banner(page).boundingBox()).y).toBe(0);
    } finally {
      dashboard.rig.postgres.process.resume();
      await dashboard.rig.ready();
    }
    await gone(banner(page), 'Postgres');
  });

  test('it warns of a lost verifier, and of runs that the one left cannot take', async () => {
    const { rig } = dashboard;
    const other = await rig.addReplica('replay-verifier', { env: { GAME_MODULES: PUPPET } });
    const { page } = await open('overview');
    await region(page, 'Verifiers').getByRole('progressbar').nth(1).waitFor();
    await without('replay-verifier', async () => {
      await rig.store('Stranded', 10);
      await shows(banner(page), '1 verifier stopped answering');
      await press(banner(page), 'Dismiss');
      await gone(banner(page), 'stopped answering');
      await rig.advanceClock(20_000);
      await shows(banner(page), 'Runs are waiting long');
    }).finally(() => Promise.all([other.stop(), rig.resetClock()]));
    await gone(banner(page), 'Runs are waiting long');
  });

  test('with no verifier it warns of the backlog, and a re-verification can be stopped', async () => {
    const { rig } = dashboard;
    // With no verifier, each slice of 32 holds a re-verification for two seconds.
    const lap = () => play({ game: 'sprint', mode: 'hill' }, { log: '9' });
    await Promise.all(Array.from({ length: 320 }, lap));
    const { page } = await open('overview');
    await without('replay-verifier', async () => {
      await rig.store('Waiting', 10);
      await shows(banner(page), 'No verifier is answering, and runs are waiting');
      await shows(region(page, 'Time to verdict'), /^over \d/);

      await follow(page, 'Maintenance');
      await rig.client.admin.reverifyGame('sprint', { reason: 'By mistake' });
      await press(page, 'Stop re-verifying sprint');
      await confirm(page, 'Stop', 'Wrong game');
      await shows(region(page, 'Re-verification'), /sprint\s*stopped.*Ended at 20/);

      await rig.client.admin.reverifyGame('dial', { reason: 'So is this' });
      await shows(region(page, 'Re-verification'), /dial\s*all sent/);
      await press(page, 'Stop re-verifying dial');
      await confirm(page, 'Stop', 'No verifier');
      await shows(region(page, 'Re-verification'), /dial\s*stopped/);
    });
    await gone(banner(page), 'verifier');
    await until(async () => expect((await rig.client.admin.overview()).backlog.pending).toBe(0));
    const [, { requested }] = (await rig.client.admin.overview()).reverifications;
    expect(requested).toBeLessThan(320);
  });
});
