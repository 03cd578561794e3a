import {
  inPhase,
  numberIn,
  playSurge,
  postAs,
  refusal,
  setHidden,
  shows,
  surgeState,
  until,
  useArcade,
} from './fixtures/arcade';

const arcade = useArcade();
const MINUTE = 60_000;
const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

async function open(path, options = {}) {
  const visit = await arcade.visit(options);
  if (options.time) await visit.page.clock.install({ time: options.time });
  await visit.page.goto(path);
  return visit;
}

/** Starts the bot that the game's guide prints, and gives the promise of its end. */
async function runGuideBot(page) {
  const docs = await page.evaluate('surge.docs');
  const [, bot] = docs.match(/```js\n([^`]*newGame[^`]*while[^`]*)```/);
  await page.evaluate(`void (window.bot = (async () => { ${bot} })())`);
}

const posts = (requests) => requests.filter((request) => request.startsWith('POST'));

describe('Surge', () => {
  it('lets the minimal bot play to game over, and verifies the page’s score', async () => {
    const { page, problems } = await open('/surge', { time: Date.now() });
    await arcade.stack.nextSeed(7);
    await runGuideBot(page);
    await until(
      page,
      'document.querySelector("[data-phase=playing]") && surge.getState().merges >= 3',
    );
    await page.evaluate('void (window.ending = surge.waitForGameOver())');
    // Hurries the rises, which the bot could otherwise outlast for minutes.
    while ((await surgeState(page)).status === 'playing') await page.clock.fastForward(9000);
    const final = await page.evaluate('bot.then(() => ending)');
    await shows(page, 'Crushed');
    await postAs(page, 'minimal');

    expect(final.status).toBe('over');
    expect(final.score).toBeGreaterThan(0);
    expect(await numberIn(page, '.verified-score')).toBe(final.score);
    expect(await numberIn(page, '#screen .score')).toBe(final.score);
    const { recentRuns } = await arcade.stack.client.player('minimal');
    expect(recentRuns).toMatchObject([{ score: final.score, durationMs: final.elapsedMs }]);
    expect(await numberIn(page, '.verified-rank')).toBe(recentRuns[0].rank);
    expect(problems).toEqual([]);
  });

  it('keeps the minimal bot going when its ticket is late', async () => {
    const { page } = await open('/surge');
    await page.route('**/api/runs', (route) => void setTimeout(() => route.continue(), 1200));
    await arcade.stack.nextSeed(7);
    await runGuideBot(page);
    await until(
      page,
      'document.querySelector("[data-phase=playing]") && surge.getState().moves > 0',
    );
    expect(await surgeState(page)).toMatchObject({ seed: 7, status: 'playing' });
  });

  it('sends no POST in attract mode, where a bad direction throws and claims nothing', async () => {
    const { page, requests, problems } = await open('/surge', { reducedMotion: 'no-preference' });
    const { moves, status } = await surgeState(page);
    await until(page, `surge.getState().moves >= ${moves + 2}`);
    const thrown = await page.evaluate(
      'try { surge.move("sideways") } catch (error) { error.name }',
    );
    await page.goto('/tidehook');
    const score = await page.textContent('.score:not(:empty)');
    await page.waitForSelector(`.score:not(:text-is("${score}"))`);

    expect([status, thrown]).toEqual(['idle', 'TypeError']);
    expect(posts(requests)).toEqual([]);
    expect(problems).toEqual([]);
  });

  it('spends the first key on the claim, then gives keys the documented state', async () => {
    const { page, requests } = await open('/surge');
    await page.keyboard.press('ArrowLeft');
    await inPhase(page, 'playing');
    const opening = await surgeState(page);
    await page.evaluate(
      'window.heard = []; void (window.stop = surge.subscribe((state) => heard.push(state.moves)))',
    );
    await page.keyboard.press('ArrowUp');
    await page.evaluate('stop(); surge.down()');

    expect(posts(requests)).toEqual(['POST /api/runs']);
    expect(Object.keys(opening).join(' ')).toBe(
      'status cols rows grid tiles score combo comboRemaining charge chargeMax canVent ventArmed ' +
        'level merges moves risePressure msToRise elapsedMs bestTile seed',
    );
    expect(opening.moves).toBe(0);
    expect(opening.tiles.map(({ id }) => id).sort()).toEqual([1, 2, 3, 4]);
    expect(await page.evaluate('heard.at(-1)')).toBe(1);
    expect((await surgeState(page)).moves).toBe(2);
  });

  it('takes a swipe on a phone, and fits its width', async () => {
    const { page } = await open('/surge', PHONE);
    await page.tap('#play');
    await inPhase(page, 'playing');
    const touch = await page.context().newCDPSession(page);
    await touch.send('Input.dispatchTouchEvent', {
      type: 'touchStart',
      touchPoints: [{ x: 180, y: 400 }],
    });
    await touch.send('Input.dispatchTouchEvent', {
      type: 'touchMove',
      touchPoints: [{ x: 185, y: 300 }],
    });
    await until(page, 'surge.getState().moves === 1');

    expect((await surgeState(page)).grid[0].some(Boolean)).toBe(true);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
  });

  it('stops its clock while the tab is hidden', async () => {
    const { page } = await open('/surge', { time: Date.now() });
    await playSurge(page);
    await setHidden(page, true);
    const before = await surgeState(page);
    await page.clock.fastForward(30 * MINUTE);
    expect(await surgeState(page)).toEqual(before);

    await setHidden(page, false);
    await page.clock.fastForward(100);
    const { elapsedMs } = await surgeState(page);
    expect(Number.isInteger(elapsedMs)).toBe(true);
    expect(elapsedMs - before.elapsedMs).toBeGreaterThanOrEqual(100);
    expect(elapsedMs).toBeLessThan(MINUTE);
  });
});

describe('Tidehook', () => {
  it('verifies a run played by key presses to the page’s score', async () => {
    const { page, problems } = await open('/tidehook');
    await arcade.stack.nextSeed(7);
    await page.keyboard.down('Space');
    await inPhase(page, 'playing');
    for (const holdMs of [1500, 600, 600]) {
      await page.keyboard.down('Space');
      await page.waitForTimeout(holdMs);
      await page.keyboard.up('Space');
      await page.waitForTimeout(200);
    }
    await page.keyboard.down('Space');
    await page.waitForSelector('.score:not(:text-is("0"))');
    await page.click('#end');
    await postAs(page, 'climber');

    const verified = await numberIn(page, '.verified-score');
    expect(verified).toBeGreaterThan(0);
    expect(await numberIn(page, '#screen .score')).toBe(verified);
    const [run] = (await arcade.stack.client.player('climber')).recentRuns;
    expect((await arcade.stack.client.replay(run.id)).log).toMatch(/^S(H\w+F\w+){3}/);
    expect(problems).toEqual([]);
  });

  it('starts on a touch, and waits for a press after the tab has been hidden', async () => {
    const { page } = await open('/tidehook', { ...PHONE, time: Date.now() });
    await page.tap('#screen');
    await shows(page, 'Let go when the fan lights up');
    await page.tap('#screen');
    await setHidden(page, true);
    await setHidden(page, false);
    await shows(page, 'Paused');
    await page.clock.fastForward(50);
    const water = await page.textContent('.water');
    for (let frame = 0; frame < 8; frame++) await page.clock.fastForward(200);
    expect(await page.textContent('.water')).toBe(water);
  });
});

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
    expect(await page.textContent('#prompt')).toBe('');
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
    const { page } = await open('/surge');
    await playSurge(page);
    await page.click('#end');
    await arcade.stack.advanceClock(181 * MINUTE);
    try {
      await postAs(page, 'too late');
      await shows(page, 'ticket has expired');
    } finally {
      await arcade.stack.resetClock();
    }
    await page.reload();
    expect(await page.locator('.tray section').count()).toBe(0);
  });
});
