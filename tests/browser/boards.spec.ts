import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  cutOff,
  namesIn,
  numberIn,
  phone,
  press,
  setHidden,
  shows,
  signIn,
  useArcade,
} from './fixtures/arcade';

const arcade = useArcade({ GAME_MODULES: join(__dirname, 'fixtures', 'putt-game.cjs') });

const rowOf = (page, run) => page.locator(`.rows li:has(a[href="/runs/${run.runId}"])`);
const isStream = (request) => request.url().includes('/stream');

/** Each test has a hole of its own, and so a board of its own. */
async function putt(hole, name, strokes, client = arcade.stack.client) {
  const { runId } = await client.openRun({ game: 'putt', mode: `hole-${hole}` });
  return client.finish(runId, { name, log: 'p'.repeat(strokes) });
}

/** `p1` takes one stroke, `p2` two, and so on. */
const fillBoard = (hole, players) =>
  Promise.all(
    Array.from({ length: players }, (_, index) => putt(hole, `p${index + 1}`, index + 1)),
  );

describe('boards', () => {
  it('show runs finished elsewhere without a reload, with names as text', async () => {
    const { page, problems, requests } = await arcade.visit();
    await page.goto('/');
    await page.waitForSelector('#surge-standings .live');
    await page.waitForSelector('#tidehook-standings .live');
    const name = '<img src=x>';
    for (const game of ['surge', 'tidehook']) {
      const run = await arcade.stack.playRun({ game, name, seed: 7, maxActions: 200 });
      expect(await rowOf(page, run).locator('bdi').textContent()).toBe(name);
      expect(await page.textContent(`#${game}-standings .podium`)).toContain(name);
    }
    expect(await page.locator('main img').count()).toBe(0);
    expect(requests.filter((request) => request === 'GET /')).toHaveLength(1);

    await page.click('#surge-standings .rows li:has-text("<img") .run');
    expect(await page.textContent('#player:not(:empty)')).toBe(name);
    expect(problems).toEqual([]);
  });

  it('switch period', async () => {
    await arcade.stack.setClock('2020-01-01T12:00:00Z');
    const old = await arcade.stack.playRun({ name: 'old', maxActions: 50 });
    await arcade.stack.resetClock();
    const { page } = await arcade.visit();
    await page.goto('/surge');
    await rowOf(page, old).waitFor();
    await page.getByRole('button', { name: 'Week' }).click();
    await rowOf(page, old).waitFor({ state: 'detached' });
    expect(await page.textContent('[aria-label=Period] [aria-pressed=true]')).toBe('Week');
  });

  it('close their stream in a hidden tab, and catch up when it is shown', async () => {
    const { page } = await arcade.visit();
    await page.goto('/surge');
    await page.waitForSelector('.board.live');
    await Promise.all([page.waitForEvent('requestfailed', isStream), setHidden(page, true)]);
    const run = await arcade.stack.playRun({ name: 'unseen', maxActions: 50 });
    await setHidden(page, false);
    expect(await numberIn(page, `.rows [href$="${run.runId}"] strong`)).toBe(run.verifiedScore);
  });

  it('stay current when more are visible than the browser has connections', async () => {
    const { page, requests } = await arcade.visit();
    const tabs = [page];
    while (tabs.length < 4) tabs.push(await page.context().newPage());
    for (const tab of tabs) {
      await tab.goto('/');
      await tab.waitForSelector('#surge-standings .live');
      await tab.waitForSelector('#tidehook-standings .live');
    }
    const run = await arcade.stack.playRun({ name: 'crowded', maxActions: 50 });
    for (const tab of tabs) await rowOf(tab, run).waitFor();
    expect(requests.filter((request) => request.includes('/stream'))).toHaveLength(4);
  });

  it('show each player once by default, and every run on request', async () => {
    await Promise.all([putt(1, 'keen', 1), putt(1, 'keen', 2), putt(1, 'idle', 3)]);
    const { page } = await arcade.open('/games/putt?mode=hole-1');
    await shows(page, '2 players');
    expect(await namesIn(page, '.rows')).toEqual(['keen', 'idle']);

    await press(page, 'Every run');
    await shows(page, '3 runs');
    expect(await namesIn(page, '.rows')).toEqual(['keen', 'keen', 'idle']);
  });

  it('turn pages, find a player, and lead to their ranks and runs', async () => {
    const [runs, guest] = await Promise.all([
      fillBoard(2, 27),
      arcade.stack.client.createGuest({ name: 'P27 Senior' }),
    ]);
    const senior = await putt(2, undefined, 28, arcade.stack.client.as(guest.token));
    const { page } = await arcade.open('/games/putt?mode=hole-2');
    await press(page, 'Next');
    await rowOf(page, senior).waitFor();
    expect(await namesIn(page, '.rows')).toEqual(['p26', 'p27', 'P27 Senior']);
    expect(await page.textContent('.board-note')).toBe('28 players');
    await press(page, 'Previous');
    await rowOf(page, runs[0]).waitFor();

    await page.getByLabel('Find a player').fill(' p27');
    await press(page, 'Find');
    await shows(page, 'Found 2 players.');
    expect(await page.locator('.rows .rank').allTextContents()).toEqual(['27', '28']);

    await rowOf(page, runs[26]).locator('.who').click();
    await shows(page, 'An anonymous player');
    await page.getByRole('row', { name: 'All time #27 of 28 27' }).waitFor();
    expect(await page.getByLabel('Runs').locator('.run').first().getAttribute('href')).toMatch(
      /^\/runs\//,
    );
  });

  it('show you among your neighbours, below the first page', async () => {
    await fillBoard(3, 30);
    const { page } = await arcade.open('/');
    await page.evaluate('localStorage.setItem("replayboard.name", "P28")');
    await page.goto('/games/putt?mode=hole-3');
    await shows(page, 'Among 30 players.');
    expect(await namesIn(page, '.neighbours')).toEqual(['p26', 'p27', 'p28', 'p29', 'p30']);
    expect(await namesIn(page, '.you')).toEqual(['p28']);
  });

  it('find a whole name first, and keep the podium and your place moving meanwhile', async () => {
    await Promise.all(Array.from({ length: 30 }, (_, n) => putt(8, `Samuel ${n}`, n + 2)));
    const player = await arcade.stack.createPlayer({ name: 'Sám' });
    await putt(8, undefined, 40, player.client);
    const { page } = await arcade.visit();
    await signIn(page, player);
    await page.goto('/games/putt?mode=hole-8');
    await page.getByLabel('Find a player').fill('sam');
    await press(page, 'Find');
    await shows(page, 'Found 31 players.');
    expect(await page.locator('.rows .you:first-child .rank').textContent()).toBe('31');

    await press(page, 'Next');
    await page.waitForSelector('.rows bdi:text-is("Samuel 29")');
    await putt(8, 'Newcomer', 1);
    await page.waitForSelector('.podium li:first-child bdi:text-is("Newcomer")');
    await page.waitForSelector('.neighbours .you .rank:text-is("32")');
    await page.waitForSelector('.rows li:last-child .rank:text-is("31")');
  });

  it('keep their tab, period and page through Back and a reload', async () => {
    const runs = await fillBoard(9, 26);
    const { page } = await arcade.open('/games/putt?mode=hole-9');
    for (const choice of ['Month', 'Every run', 'Next']) await press(page, choice);
    const pressed = () => page.locator('.choices [aria-pressed=true]').allTextContents();
    await rowOf(page, runs[25]).locator('.run').click();
    await shows(page, 'cannot be watched');
    await page.goBack();
    await page.reload();
    await rowOf(page, runs[25]).waitFor();
    expect(await pressed()).toEqual(['Month', 'Every run']);
    await page.goBack();
    await page.goBack();
    await rowOf(page, runs[0]).waitFor();
    expect(await pressed()).toEqual(['Month', 'Players']);
  });

  it('are named by every rank, which opens its own, under older rules too', async () => {
    const { client } = arcade.stack;
    await putt(4321, 'veteran', 5);
    const { runId } = await client.openRun({ game: 'putt', mode: 'hole-4321', rulesVersion: 1 });
    const old = await client.finish(runId, { name: 'veteran', log: 'pp' });
    // These push the holes out of the latest runs.
    for (let n = 0; n < 20; n++)
      await client.finish((await client.openRun()).runId, {
        name: 'veteran',
        log: '',
        durationMs: 1,
      });
    const { page } = await arcade.open('/players?name=veteran');
    await page.waitForSelector('.modes [aria-pressed=true]:text-is("hole-4321")');
    await page.getByRole('row', { name: 'All time #1 of 1 5' }).getByRole('link').first().click();
    await page.waitForSelector('#board-title:text-is("Putt · hole-4321")');

    await page.goto(`/runs/${runId}`);
    await page.getByText('#1 of all runs of Putt · hole-4321 · rules version 1').click();
    await rowOf(page, old).waitFor();
  });

  it('say so when their stream falls silent, and recover', async () => {
    const { page } = await arcade.visit();
    await page.clock.install();
    // A connection that is cut in silence: its first piece comes, and then nothing, not even an end.
    await page.addInitScript(() => {
      const realFetch = fetch;
      window.fetch = async (url, init) => {
        if (!url.includes('/stream') || window.mended) return realFetch(url, init);
        if (window.cut) return new Promise(() => undefined);
        window.cut = true;
        const response = await realFetch(url, init);
        const { value } = await response.body.getReader().read();
        return new Response(
          new ReadableStream({ start: (stream) => stream.enqueue(value) }),
          response,
        );
      };
    });
    await putt(4, 'before', 2);
    await page.goto('/games/putt?mode=hole-4');
    await shows(page, '1 player');
    const missed = await putt(4, 'after', 1);
    await page.clock.pauseAt((await page.evaluate('Date.now()')) + 41_000);
    await shows(page, 'Trying again…');
    expect(await page.locator('.board.live').count()).toBe(0);

    await page.evaluate('window.mended = true');
    await page.clock.resume();
    await rowOf(page, missed).waitFor();
    await shows(page, '2 players');
  });

  it('show no rows under a period whose request hangs', async () => {
    const run = await putt(5, 'all time', 1);
    const { page } = await arcade.open('/games/putt?mode=hole-5');
    await rowOf(page, run).waitFor();
    await page.route(/window=day/, () => undefined);
    await press(page, 'Day');
    expect(await namesIn(page, '.board')).toEqual([]);
    expect(await page.textContent('.board-note')).toBe('Loading…');
  });
});

describe('a game with no page of its own', () => {
  it('is on the home page, and has a board for each of its 10,000 modes', async () => {
    const run = await putt(9999, 'far out', 3);
    const { page, problems } = await arcade.open('/', phone(320, 568));
    await shows(page, 'Its boards have more modes.');
    expect(await cutOff(page)).toEqual([]);
    await page.getByRole('link', { name: 'hole-7', exact: true }).click();
    await page.waitForSelector('#board-title:text-is("Putt · hole-7")');
    expect(await page.locator('.modes button').count()).toBe(12);

    await page.getByLabel('Find a mode').fill('HOLE-9999');
    await page.keyboard.press('Enter');
    await rowOf(page, run).waitFor();
    await page.reload();
    await rowOf(page, run).waitFor();
    expect(await page.textContent('.modes [aria-pressed=true]')).toBe('hole-9999');
    expect(await cutOff(page)).toEqual([]);
    expect(problems).toEqual([]);
  });

  it('says so when it has no such mode', async () => {
    const { page } = await arcade.open('/games/putt?mode=<b>');
    await shows(page, 'This game has no mode “<b>”.');
    expect(await page.textContent('#board-title')).toBe('Putt · hole-1');
  });

  it('shows a run’s facts and offers its log', async () => {
    const { runId } = await putt(6, 'golfer', 4);
    const { page, problems } = await arcade.open(`/runs/${runId}`);
    await shows(page, 'cannot be watched');
    expect((await page.locator('#facts dd').allTextContents()).slice(0, 3)).toEqual([
      'Putt',
      'hole-6',
      '4',
    ]);
    await shows(page, '#1 of all runs of Putt · hole-6');

    const [file] = await Promise.all([
      page.waitForEvent('download'),
      press(page, 'Download the log'),
    ]);
    expect(await readFile(await file.path(), 'utf8')).toBe('pppp');
    expect(problems).toEqual([]);
  });

  it('says that a run was rejected, and why', async () => {
    const { client } = arcade.stack;
    const { runId } = await client.openRun({ game: 'putt', mode: 'hole-6' });
    await expect(client.finish(runId, { log: 'pk' })).rejects.toMatchObject({
      code: 'run_rejected',
    });
    const { page } = await arcade.open(`/runs/${runId}`);
    await shows(
      page,
      'This run was rejected by the game’s rules. The reason: The ball was <kicked>.',
    );
  });
});
