import { numberIn, setHidden, shows, useArcade } from './fixtures/arcade';

const arcade = useArcade();

const rowOf = (page, run) => page.locator(`.rows a[href="/runs/${run.runId}"]`);
const isStream = (request) => request.url().includes('/stream');

describe('boards', () => {
  it('show runs finished elsewhere without a reload, with names as text', async () => {
    const { page, problems, requests } = await arcade.visit();
    await page.goto('/');
    await page.waitForSelector('#surge-board.live');
    await page.waitForSelector('#tidehook-board.live');
    const name = '<img src=x>';
    for (const game of ['surge', 'tidehook']) {
      const run = await arcade.stack.playRun({ game, name, seed: 7, maxActions: 200 });
      expect(await rowOf(page, run).locator('.name').textContent()).toBe(name);
      expect(await page.textContent(`#${game}-board .podium`)).toContain(name);
    }
    expect(await page.locator('main img').count()).toBe(0);
    expect(requests.filter((request) => request === 'GET /')).toHaveLength(1);

    await page.click('#surge-board .rows a:has-text("<img")');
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
    expect(await page.textContent('[aria-pressed=true]')).toBe('Week');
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
      await tab.waitForSelector('#surge-board.live');
      await tab.waitForSelector('#tidehook-board.live');
    }
    const run = await arcade.stack.playRun({ name: 'crowded', maxActions: 50 });
    for (const tab of tabs) await rowOf(tab, run).waitFor();
    expect(requests.filter((request) => request.includes('/stream'))).toHaveLength(4);
  });
});

describe('replays', () => {
  it.each([
    ['surge', 60],
    ['tidehook', 450],
  ])('of %s play, seek and end on the verified score', async (game, maxActions) => {
    const run = await arcade.stack.playRun({ game, seed: 7, maxActions });
    const { page, problems } = await arcade.visit();
    await page.goto(`/runs/${run.runId}`);
    await page.getByLabel('Speed').selectOption('16');
    await page.getByRole('button', { name: 'Play' }).click();
    await page.getByRole('button', { name: 'Replay' }).waitFor();

    expect(run.verifiedScore).toBeGreaterThan(0);
    for (const shown of ['#screen .score', '#browser-score', '#server-score']) {
      expect(await numberIn(page, shown)).toBe(run.verifiedScore);
    }
    await page.getByLabel('Position').press('Home');
    await page.waitForSelector('#screen .score:text-is("0")');
    await page.getByLabel('Position').press('End');
    await page.getByRole('button', { name: 'Replay' }).waitFor();
    expect(await numberIn(page, '#screen .score')).toBe(run.verifiedScore);
    expect(problems).toEqual([]);
  });

  it('seek across checkpoints to the verified score, and pause', async () => {
    const run = await arcade.stack.playRun({
      game: 'tidehook',
      seed: 7,
      bot: 'searching',
      maxActions: 4000,
    });
    const { page } = await arcade.visit({ reducedMotion: 'no-preference' });
    await page.goto(`/runs/${run.runId}`);
    await page.getByRole('button', { name: 'Pause' }).click();
    await page.getByRole('button', { name: 'Play' }).waitFor();
    await page.getByLabel('Position').press('End');
    await shows(page, '2:13 / 2:13');
    expect(await numberIn(page, '#screen .score')).toBe(run.verifiedScore);
  });

  it('say when the server’s score differs, and refuse rules that they do not have', async () => {
    const { runId, verifiedScore } = await arcade.stack.playRun({ maxActions: 50 });
    const replay = await arcade.stack.client.replay(runId);
    const { page } = await arcade.visit();
    const serve = async (change) => {
      await page.route('**/api/runs/*/replay', (route) =>
        route.fulfill({ json: { ...replay, ...change } }),
      );
      await page.goto(`/runs/${runId}`);
    };
    await serve({ verifiedScore: verifiedScore + 1 });
    await shows(page, 'The scores differ');
    expect(await numberIn(page, '#browser-score')).toBe(verifiedScore);
    await serve({ rulesVersion: 99 });
    await shows(page, 'cannot play version 99');
  });

  it('of a disqualified run are shown to a moderator only', async () => {
    const { runId, verifiedScore } = await arcade.stack.playRun({ name: 'cheat', maxActions: 50 });
    await arcade.stack.client.admin.disqualify(runId, { reason: 'test' });
    const { page } = await arcade.visit();
    await page.goto(`/runs/${runId}`);
    await shows(page, 'This run has been disqualified.');

    await page.evaluate(
      (token) => sessionStorage.setItem('replayboard.adminToken', token),
      arcade.stack.adminToken,
    );
    await page.reload();
    await shows(page, 'shown to moderators only');
    expect(await page.textContent('#player')).toBe('cheat');
    expect(await numberIn(page, '#browser-score')).toBe(verifiedScore);
  });
});
