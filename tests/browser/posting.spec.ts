import {
  inPhase,
  MINUTE,
  newTab,
  numberIn,
  phone,
  playSurge,
  postAs,
  press,
  refusal,
  setHidden,
  shows,
  surgeState,
  until,
  useArcade,
} from './fixtures/arcade';

const arcade = useArcade();
const { open } = arcade;

const keptCount = (page) =>
  page.evaluate(
    'Object.keys(localStorage).filter((key) => key.startsWith("replayboard.run.")).length',
  );

async function endedRun(page) {
  const score = await playSurge(page);
  await page.click('#end');
  return score;
}

describe('posting', () => {
  it('keeps a run through failed posts and a reload, and remembers the name', async () => {
    const { page } = await open('/surge');
    const score = await playSurge(page);
    await page.route('**/finish', (route) => route.fulfill(refusal(503, 'unavailable')));
    await page.click('#end');
    await postAs(page, 'patient');
    await shows(page, 'The server is busy or restarting.');

    await page.route('**/finish', (route) => route.abort());
    await page.reload();
    await shows(page, 'The server cannot be reached.');
    await page.unrouteAll();
    expect(await numberIn(page, '.tray .verified-score')).toBe(score);
    expect((await arcade.stack.client.player('patient')).recentRuns).toHaveLength(1);

    await page.reload();
    await playSurge(page);
    await page.click('#end');
    expect(await page.locator('.tray section').count()).toBe(0);
    expect(await page.getByLabel('Your name').inputValue()).toBe('patient');
  });

  it('keeps a name that the filter hides as one player, who finds their place and runs', async () => {
    const { page } = await open('/surge', phone(360, 640));
    for (let run = 0; run < 2; run++) {
      await page.reload();
      await endedRun(page);
      await postAs(page, (await page.getByLabel('Your name').inputValue()) || 'Dick');
      await shows(page, 'until a moderator allows your name');
    }
    await page.goto('/games/surge');
    await page.waitForSelector('.neighbours .you bdi:text-matches("^Player ")');
    expect(await page.locator('.you .who[href]').count()).toBe(0);

    await page.goto('/players?name=Dick');
    await page.getByRole('row', { name: /^All time #/ }).waitFor();
    expect(await page.locator('[aria-label=Runs] .run').count()).toBe(2);
  });

  it('offers a run that a reload interrupted, and asks again for a banned name', async () => {
    await arcade.stack.client.admin.ban('outlaw', { reason: 'test' });
    const { page } = await open('/surge');
    const score = await playSurge(page);
    await page.reload();
    await postAs(page, 'outlaw');
    await shows(page, 'That name is banned');
    await postAs(page, 'reformed');
    expect(await numberIn(page, '.tray .verified-score')).toBe(score);
  });

  it('explains a rate limit on tickets, and starts when it lifts', async () => {
    const { page } = await open('/surge');
    await page.route('**/api/runs', (route) => route.fulfill(refusal(429, 'rate_limited')));
    await page.click('#play');
    await shows(page, 'too many requests');
    await page.unrouteAll();
    await inPhase(page, 'playing');
    expect(await page.textContent('#prompt')).not.toContain('too many');
  });

  it.each([
    ['ahead', 24 * 60 * MINUTE],
    ['behind', -24 * 60 * MINUTE],
  ])('ends a run five minutes before expiry, on a clock a day %s', async (_, errorMs) => {
    const { page } = await open('/surge', { time: Date.now() + errorMs });
    const score = await playSurge(page);
    await setHidden(page, true);
    await page.clock.fastForward(173 * MINUTE);
    expect((await surgeState(page)).status).toBe('playing');

    await page.clock.fastForward(2 * MINUTE);
    await shows(page, 'about to expire');
    await postAs(page, 'late');
    expect(await numberIn(page, '.verified-score')).toBe(score);
  });

  it('ends a run at the action limit, and posts it', async () => {
    const { page } = await open('/surge', { time: Date.now() });
    await arcade.stack.nextSeed(7);
    await page.evaluate('surge.newGame()');
    await inPhase(page, 'playing');
    await page.clock.pauseAt((await page.evaluate('Date.now()')) + 3000);
    // Once the rows below are locked, what `up` left in the top row shuttles for as long as no rise comes.
    await page.evaluate(`
      surge.up();
      for (let n = 0; n < 21000 && surge.getState().status === 'playing'; n++) surge.move(n % 2 ? 'left' : 'right');
    `);
    await page.clock.resume();
    const final = await surgeState(page);
    expect(final).toMatchObject({ status: 'over', moves: 20_000 });
    await postAs(page, 'tireless');
    expect(await numberIn(page, '.verified-score')).toBe(final.score);
  });

  it('explains an expired ticket, and does not keep its run', async () => {
    const { page } = await open('/surge', { time: Date.now() });
    await playSurge(page);
    await setHidden(page, true);
    await page.clock.fastForward(176 * MINUTE);
    await shows(page, 'Post it now');
    await arcade.stack.advanceClock(181 * MINUTE);
    try {
      await postAs(page, 'too late');
      await shows(page, 'ticket has expired');
      expect(await page.textContent('#result')).not.toContain('Post it now');
    } finally {
      await arcade.stack.resetClock();
    }
    await page.reload();
    expect(await page.locator('.tray section').count()).toBe(0);
  });
});

describe('a run that has not been posted', () => {
  it('outlives Play again, and its Discard can be undone', async () => {
    const { page } = await open('/surge');
    const score = await endedRun(page);
    await press(page, 'Play again');
    await shows(page, '1 run to post');
    await press(page, 'Discard');
    expect(await keptCount(page)).toBe(0);

    await press(page, 'Undo');
    await page.goto('/');
    await postAs(page, 'second thoughts');
    expect(await numberIn(page, '.tray .verified-score')).toBe(score);
  });

  it('is left alone by other tabs while it is on a game-over screen', async () => {
    const { page } = await open('/surge');
    const score = await endedRun(page);
    const tab = await newTab(page, '/');
    await until(tab, 'document.querySelector("#surge-standings .live")');
    expect(await tab.locator('.tray section').count()).toBe(0);

    await page.close();
    await shows(tab, `Your earlier Surge run: ${score.toLocaleString('en')}`);
  });

  it('survives a Discard in another tab where there are no Web Locks, and hears of a post there', async () => {
    const { page } = await arcade.visit();
    await page.context().addInitScript(() => delete Navigator.prototype.locks);
    await page.goto('/surge');
    await endedRun(page);
    const tab = await newTab(page, '/');
    await press(tab, 'Discard');
    await postAs(tab, 'elsewhere');

    await shows(page, 'This run was posted from another tab.');
    expect(await page.getByRole('button', { name: 'Post score' }).count()).toBe(0);
  });

  it('is no longer offered once another tab has posted it', async () => {
    const { page } = await open('/surge');
    const score = await endedRun(page);
    await page.goto('/');
    const tab = await newTab(page, '/');
    await tab.getByLabel('Your name').waitFor();
    await postAs(page, 'once');

    expect(await numberIn(page, '.tray .verified-score')).toBe(score);
    await tab.getByLabel('Your name').waitFor({ state: 'hidden' });
    expect((await arcade.stack.client.player('once')).recentRuns).toHaveLength(1);
  });

  it.each(['surge', 'tidehook'])(
    'of %s is saved when its tab is hidden, since that may be the last event',
    async (game) => {
      const { page } = await open(`/${game}`);
      if (game === 'surge') await playSurge(page);
      else await page.keyboard.down('Space');
      await inPhase(page, 'playing');
      await page.waitForSelector('#screen .score:not(:text-is("0"))');
      await setHidden(page, true);
      // A new browser that starts from what was on disk: the old tab never hears `pagehide`.
      const storageState = await page.context().storageState();
      const next = (await open('/', { storageState })).page;
      const saved = await numberIn(next, '.tray header strong');
      await postAs(next, 'reclaimed');

      expect(saved).toBeGreaterThan(0);
      expect(await numberIn(next, '.tray .verified-score')).toBe(saved);
    },
  );
});

describe('the tray', () => {
  it('says when a run’s ticket has expired, and then forgets the run', async () => {
    const { page } = await open('/surge');
    await endedRun(page);
    await arcade.stack.advanceClock(181 * MINUTE);
    try {
      await page.goto('/');
      await shows(page, 'This run’s ticket has expired.');
    } finally {
      await arcade.stack.resetClock();
    }
    expect(await keptCount(page)).toBe(0);
  });

  it('keeps the best runs of a bot that never posts', async () => {
    const { page } = await open('/');
    await page.evaluate(() => {
      for (let score = 1; score <= 20; score++) {
        const run = { runId: `old-${score}`, gameName: 'Surge', play: {}, score };
        localStorage.setItem(`replayboard.run.${run.runId}`, JSON.stringify(run));
      }
    });
    await page.goto('/surge');
    await endedRun(page);
    expect(await keptCount(page)).toBe(20);
    expect(await page.evaluate('localStorage["replayboard.run.old-1"]')).toBeUndefined();
  });
});

describe('the name form', () => {
  it('takes none of the keys of a player who has not noticed the end', async () => {
    const { page } = await open('/surge');
    await page.evaluate('localStorage.setItem("replayboard.name", "Ann")');
    await endedRun(page);
    await page.waitForSelector('.result:not(.settling)');
    await page.keyboard.type('sads ');
    await page.keyboard.press('Enter');
    await page.keyboard.press('Enter');
    expect(await page.textContent('.post-status bdi')).toBe('Ann');
  });

  it('keeps the rank on the screen through a second Enter', async () => {
    const { page, requests } = await open('/surge');
    await endedRun(page);
    await page.getByLabel('Your name').fill('twice');
    await page.keyboard.press('Enter');
    await page.waitForSelector('.verified-rank');
    await page.keyboard.press('Enter');

    expect(await page.isVisible('.verified-rank')).toBe(true);
    expect(requests.filter((request) => request === 'POST /api/runs')).toHaveLength(1);
  });

  it('warns of exactly what the server will keep of a long name', async () => {
    const { page } = await open('/surge');
    await endedRun(page);
    await page.getByLabel('Your name').fill('  Eighteen   letters👍🏽👍🏽 ');
    expect(await page.getByText('too long').count()).toBe(0);

    await page.getByLabel('Your name').fill('  Eighteen   letters👍🏽👍🏽👍🏽');
    const warned = await page.textContent('.field-row .bad bdi');
    await press(page, 'Post score');
    expect(warned).toBe('Eighteen letters👍🏽👍🏽');
    expect(await page.textContent('.post-status bdi')).toBe(warned);
  });
});
