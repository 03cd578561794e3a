import { numberIn, playSurge, press, shows, until, useArcade } from './fixtures/arcade';
import { startProxy } from './fixtures/proxy';

/** The stack has a public address, so the other tests show that its own still works. */
const env = {};
let proxy;
beforeAll(async () => {
  proxy = await startProxy(() => arcade.stack.url);
  env.PUBLIC_URL = proxy.url;
});
afterAll(() => proxy?.stop());
const arcade = useArcade(env);

it('every page works behind a proxy that adds a path', async () => {
  const { page, problems, requests } = await arcade.visit({ url: proxy.url });
  const strays = [];
  const seen = async (loaded) => {
    await page.waitForSelector(loaded);
    const links = await page.locator('a[href]').evaluateAll((all) => all.map(({ href }) => href));
    strays.push(...links.filter((link) => !link.startsWith(proxy.url)));
  };
  await page.goto(proxy.url);
  await seen('.board.live');
  await page.getByRole('link', { name: 'Play Surge' }).click();
  await seen('.board.live');
  await playSurge(page);
  await page.click('#end');
  await page.getByLabel('Your name').fill('Proxied');
  await press(page, 'Claim name and post');
  await seen('.verified-rank');
  await page.getByText('Watch the replay').click();
  await seen('#standing a');
  await page.click('#standing a');
  await seen('.rows .you');
  await page.click('#account-link');
  await seen('td .run');
  expect(await page.getByLabel('Your sign-in link').inputValue()).toContain(
    `${proxy.url}/players#`,
  );
  await page.goto(`${proxy.url}/admin`);
  await seen('input');
  await page.goto(`${proxy.url}/docs/api`);
  await seen('.opblock');
  expect([strays, requests.filter((request) => !request.includes(' /boards'))]).toEqual([[], []]);
  expect(problems.filter((problem) => !problem.includes('404'))).toEqual([]);
});

it('the API’s browser opens a ticket for the game that is chosen', async () => {
  const { page } = await arcade.visit({ url: proxy.url });
  await page.goto(`${proxy.url}/docs/api#/Runs/openRun`);
  await press(page, 'Try it out');
  await page.locator('[data-param-name=game] select').selectOption('tidehook');
  const [reply] = await Promise.all([
    page.waitForResponse('**/api/runs?*'),
    press(page, 'Execute'),
  ]);
  expect(await reply.json()).toMatchObject({ game: 'tidehook' });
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

    // What a browser tells a page that it keeps in memory for Back and Forward.
    const transition = (type) =>
      page.evaluate(`dispatchEvent(new PageTransitionEvent('${type}', { persisted: true }))`);
    await transition('pagehide');
    expect(await page.textContent('body')).not.toContain('cheat');
    await page.evaluate('sessionStorage.clear()');
    await transition('pageshow');
    await shows(page, 'This run has been disqualified.');
  });

  it('have their date, their live mark and Share', async () => {
    const { runId, entry } = await arcade.stack.playRun({ live: true, seed: 7, maxActions: 60 });
    const { page } = await arcade.open(`/runs/${runId}`, {
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    await page.waitForSelector('#standing .live-mark');
    expect(await page.getAttribute('#standing time', 'datetime')).toBe(entry.createdAt);
    await press(page, 'Share');
    await shows(page, 'The link is copied.');
    expect(await page.evaluate('navigator.clipboard.readText()')).toBe(page.url());
  });

  it('play and pause with Space, without scrolling', async () => {
    const { runId } = await arcade.stack.playRun({ seed: 7, maxActions: 300 });
    const { page } = await arcade.open(`/runs/${runId}`, { viewport: { width: 390, height: 664 } });
    await page.waitForSelector('.pit');
    await page.keyboard.press('Space');
    await page.waitForSelector('#toggle:text-is("Pause")');
    await page.getByLabel('Position').press('Space');
    await page.waitForSelector('#toggle:text-is("Play")');
    expect(await page.evaluate('scrollY')).toBe(0);
  });

  it('of a pending run begin by themselves once it is verified', async () => {
    const { ticket, submission, score } = await arcade.stack.prepareRun({ maxActions: 50 });
    const { page } = await arcade.visit();
    await page.route(`**/api/runs/${ticket.runId}`, (route) =>
      route.fulfill({ json: { ...ticket, status: 'pending' } }),
    );
    await page.goto(`/runs/${ticket.runId}`);
    await shows(page, 'still being verified');
    await arcade.stack.client.finish(ticket.runId, submission);
    await page.unrouteAll();
    expect(await numberIn(page, '#browser-score:not(:empty)')).toBe(score);
  });

  it.each(['/runs/', '/runs/a/b', '/runs/%E0%A4%A', '/nowhere'])(
    'give way to a page, not JSON, at %s',
    async (path) => {
      const { page } = await arcade.visit();
      const response = await page.goto(path);
      await shows(page, 'There is no such page');
      expect(response.status()).toBe(404);
      await page.getByRole('link', { name: 'Back to the boards' }).click();
      await shows(page, 'really happened');
    },
  );
});

describe('Tidehook’s cues', () => {
  const STALL = 'SH2cFmH2nFnHcFrH2aFoHdFqH15FlHjFpH29FoH1uFnH1yFqHaFoH2iFmHaFtH5dFpH1pFt1';

  async function watch(seed, log) {
    await arcade.stack.nextSeed(seed);
    const { runId } = await arcade.stack.client.openRun('tidehook');
    const { entry } = await arcade.stack.client.finish(runId, { log });
    const { page } = await arcade.open(`/runs/${runId}`);
    const seek = (ms) =>
      page.locator('#seek:visible').evaluate((bar, value) => {
        bar.valueAsNumber = value;
        bar.dispatchEvent(new Event('input'));
      }, ms);
    return { page, seek, durationMs: entry.durationMs };
  }

  it('show the way off a shelf, and that way works', async () => {
    const stalled = await watch(1636940595, STALL);
    await stalled.seek(39_000);
    await shows(stalled.page, 'On a shelf. Tap again and again to tug yourself off ←');

    const tapping = await watch(1636940595, STALL.replace(/FpH1pFt1$/, 'F3H3'.repeat(25)));
    await tapping.seek(tapping.durationMs);
    await until(tapping.page, 'document.getElementById("toggle").textContent === "Replay"');
    expect(await tapping.page.textContent('.advice')).toBe('');
  });

  it('name the draught, and draw it', async () => {
    const { page, seek } = await watch(1636940595, STALL);
    await page.evaluate(() => {
      const { stroke } = CanvasRenderingContext2D.prototype;
      CanvasRenderingContext2D.prototype.stroke = function () {
        window.drewStreak ||= String(this.strokeStyle).startsWith('rgba(207, 228, 255');
        stroke.call(this);
      };
    });
    await seek(33_000);
    await shows(page, 'Draught →→');
    await seek(39_000);
    await shows(page, 'Draught ←←');
    expect(await page.evaluate('window.drewStreak')).toBe(true);
  });

  it.each([
    ['The rope snapped on a shelf.', 32, 'SH26F16H2eFpH1sF1iH2lF1uH2gF22H1v'],
    ['The kelp tore.', 58, 'SH26F16H2bF11H3rF1tH29F1uH37'],
  ])('say “%s”', async (words, seed, log) => {
    const { page, seek, durationMs } = await watch(seed, log);
    await seek(durationMs - 300);
    expect(await page.textContent('.advice')).toBe('');
    await press(page, 'Play');
    await shows(page, words);
  });
});
