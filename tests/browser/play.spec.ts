import { tidehook } from '#games';
import {
  inPhase,
  MINUTE,
  numberIn,
  phone,
  playSurge,
  postAs,
  posts,
  press,
  setHidden,
  shows,
  stopClock,
  surgeState,
  until,
  useArcade,
} from './fixtures/arcade';

const arcade = useArcade();
const { open } = arcade;

/** Starts the bot that the game's guide prints, and gives the promise of its end. */
async function runGuideBot(page) {
  const docs = await page.evaluate('surge.docs');
  const [, bot] = docs.match(/```js\n([^`]*newGame[^`]*while[^`]*)```/);
  await page.evaluate(`void (window.bot = (async () => { ${bot} })())`);
}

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

  it('is idle while its ticket is on the way, and says why if none comes', async () => {
    const { page } = await open('/surge', { time: Date.now() });
    await page.route('**/api/runs', () => undefined);
    const asked = page.waitForRequest('**/api/runs');
    await page.evaluate('surge.newGame()');
    await asked;
    await page.clock.fastForward(1000);
    expect(await page.evaluate('[surge.left().status, surge.legalMoves()]')).toEqual(['idle', []]);

    const json = { code: 'forbidden', detail: 'Closed today.', retryable: false };
    await page.route('**/api/runs', (route) => route.fulfill({ status: 403, json }));
    await page.reload();
    await expect(page.evaluate('surge.newGame(); surge.waitForStart()')).rejects.toThrow(
      'Closed today.',
    );
  });

  it('posts a run as its guide says, once however often it is asked', async () => {
    const { page, requests } = await open('/surge');
    await expect(page.evaluate('surge.post("early")')).rejects.toThrow('There is no run to post.');
    const score = await playSurge(page);
    const docs = await page.evaluate('surge.docs');
    const [, example] = docs.match(/```js\n([^`]*\.post\([^`]*)```/);

    expect(await page.evaluate(`(async () => { ${example}; return verifiedScore })()`)).toBe(score);
    expect(await page.evaluate('surge.post("another")')).toMatchObject({
      entry: { name: 'my bot' },
    });
    expect(await numberIn(page, '.verified-score')).toBe(score);
    expect(posts(requests).filter((request) => request.endsWith('/finish'))).toHaveLength(1);
  });

  it('serves a guide that names Overcharge, and the board that a vent empties', async () => {
    const { page } = await open('/surge');
    const served = await (await page.request.get('/docs/surge.md')).text();
    expect(await page.evaluate('surge.docs')).toBe(served);
    expect(served).toMatch(/"Overcharge", a charge cap of 40/);
    expect(served).toMatch(/## Live runs/);
    expect(served).toMatch(/A vent can empty the board/);
  });

  it.each(['/surge', '/tidehook'])('leaves the arrow keys to a reader of %s', async (path) => {
    await arcade.stack.playRun({ game: path.slice(1), seed: 7, maxActions: 200 });
    const { page, requests } = await open(path);
    await page.locator('.rows a').first().focus();
    await page.keyboard.press('ArrowUp');
    await page.locator('.guide dd').first().click();
    await page.keyboard.press('ArrowUp');

    await page.setViewportSize({ width: 500, height: 600 });
    await page.evaluate('document.activeElement.blur(); scrollTo(0, 700)');
    await page.keyboard.press('ArrowUp');
    await until(page, 'scrollY < 700');
    expect(await page.getAttribute('#cabinet', 'data-phase')).toBe('attract');
    expect(posts(requests)).toEqual([]);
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

  it('starts its clock again at a move in a hidden tab, so that the well still rises', async () => {
    const { page } = await open('/surge', { time: Date.now() });
    await playSurge(page);
    await setHidden(page, true);
    await page.evaluate('surge.up(); void (window.ending = surge.waitForGameOver())');
    await page.clock.fastForward(2 * MINUTE);
    expect(await page.evaluate('ending')).toMatchObject({ status: 'over' });
  });

  it('can be cancelled without a connection, and waits for a move if its ticket is slow', async () => {
    const { page } = await open('/surge', { time: Date.now() });
    await page.route('**/api/runs', (route) => route.abort());
    await page.click('#play');
    await shows(page, 'The server cannot be reached.');
    expect(await page.evaluate('getComputedStyle(document.documentElement).touchAction')).toBe(
      'auto',
    );
    await press(page, 'Cancel');
    await inPhase(page, 'attract');

    await page.click('#play');
    await shows(page, 'The server cannot be reached.');
    await page.clock.fastForward(10_000);
    await page.unrouteAll();
    await shows(page, 'Your first move starts the clock.');
    await page.clock.fastForward(20 * MINUTE);
    expect(await surgeState(page)).toMatchObject({ status: 'playing', elapsedMs: 0 });
    await page.keyboard.press('ArrowUp');
    await until(
      page,
      'document.querySelector("[data-phase=playing]") && surge.getState().elapsedMs > 0',
    );
  });

  it('has sound with a mute, shows whom to beat next, and plays again at one key', async () => {
    await arcade.stack.playRun({ name: 'Far ahead', seed: 7, maxActions: 600 });
    const { page } = await arcade.visit();
    await page.addInitScript(() => {
      const { start } = OscillatorNode.prototype;
      window.tones = 0;
      OscillatorNode.prototype.start = function () {
        window.tones++;
        start.call(this);
      };
    });
    await page.goto('/surge');
    await page.click('#play');
    await inPhase(page, 'playing');
    const score = await playSurge(page);
    expect(await page.evaluate('tones')).toBeGreaterThan(0);
    await page.click('#end');
    const { scores } = await arcade.stack.client.scores({ per: 'player' });
    const next = scores.findLast((row) => row.score >= score);
    expect(await page.textContent('.next-to-beat bdi')).toBe(next.name);
    await page.keyboard.press('r');
    await inPhase(page, 'playing');

    await press(page, 'Mute');
    await page.reload();
    await page.click('#play');
    await playSurge(page);
    expect([await page.evaluate('tones'), await page.textContent('#mute')]).toEqual([0, 'Unmute']);
  });
});

describe('Tidehook', () => {
  it('verifies a run played by key presses to the page’s score', async () => {
    const { page, problems } = await open('/tidehook', { time: Date.now() });
    await arcade.stack.nextSeed(7);
    await page.keyboard.down('Space');
    await inPhase(page, 'playing');
    for (const holdMs of [1500, 600, 600]) {
      await page.keyboard.down('Space');
      await page.clock.runFor(holdMs);
      await page.keyboard.up('Space');
      await page.clock.runFor(200);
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

  it('does not let a short first press drop the beginner off the rope', async () => {
    const { page } = await open('/tidehook', { time: Date.now() });
    await page.clock.pauseAt((await page.evaluate('Date.now()')) + 5000);
    // The first press races the ticket, and the second comes after it.
    for (let presses = 0; presses < 2; presses++) {
      await page.keyboard.down('Space');
      await inPhase(page, 'playing');
      await page.clock.runFor(120);
      await page.keyboard.up('Space');
      await page.clock.runFor(100);
      expect(await page.textContent('#prompt')).toMatch(/^Keep holding/);
    }
    await page.evaluate('document.getElementById("end").click()');
    await page.clock.resume();
    const finish = page.waitForRequest('**/finish');
    await postAs(page, 'beginner');
    expect((await finish).postDataJSON().log).toMatch(/^SH[0-9a-z]+E$/);
  });

  it('lets a beginner fly once the fan is lit, however short the presses', async () => {
    const { page } = await open('/tidehook', {
      viewport: { width: 500, height: 600 },
      time: Date.now(),
    });
    const engine = new tidehook.Engine(7);
    engine.act({ type: 'start' });
    await arcade.stack.nextSeed(7);
    await page.click('#play');
    await inPhase(page, 'playing');
    await stopClock(page);
    await page.keyboard.press('ArrowDown');
    while (!tidehook.observe(engine).releaseWouldBeClean) engine.step(true);

    // None of them is near a second long, and the last ends just inside the fan.
    for (let press = 0; press < 3; press++) {
      await page.keyboard.down('Space');
      await page.clock.runFor(((engine.tick + 2) / 3) * (1000 / tidehook.TICKS_PER_SECOND));
      await page.keyboard.up('Space');
      await page.clock.runFor(100);
    }
    expect([await page.textContent('#prompt'), await page.evaluate('scrollY')]).toEqual(['', 0]);
  });

  it('starts on a touch, and waits for a press after the tab has been hidden', async () => {
    const { page } = await open('/tidehook', { ...phone(360, 700), time: Date.now() });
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
