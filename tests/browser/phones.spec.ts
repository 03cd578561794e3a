import {
  cutOff,
  fingersOn,
  inPhase,
  phone,
  playSurge,
  postAs,
  setHidden,
  shows,
  stopClock,
  surgeState,
  swipe,
  until,
  useArcade,
} from './fixtures/arcade';

const arcade = useArcade();
const { open } = arcade;
const SIZES = [
  [320, 568],
  [390, 664],
  [844, 390],
  [667, 375],
  [568, 320],
];

/** Runs `check` at every size, and gives what it found by size. */
async function atEverySize(page, check) {
  const found = {};
  for (const [width, height] of SIZES) {
    await page.setViewportSize({ width, height });
    const faults = await check();
    if (faults.length > 0) found[`${width}x${height}`] = faults;
  }
  return found;
}

const allInView = (page, selectors) => atEverySize(page, () => cutOff(page, selectors));

/** Stops Surge's clock, so that no rise ends a run while the test measures it. */
async function frozenSurge(options) {
  const { page } = await open('/surge', options);
  await playSurge(page);
  await page.evaluate('{ const now = performance.now(); performance.now = () => now }');
  return page;
}

async function expectUsableResult(page) {
  await page.click('#end');
  await page.getByLabel('Your name').first().fill('A name that is much too long to keep');
  expect(
    await allInView(page, [
      '#result',
      '#result input',
      '#result .primary',
      '[name=claim]',
      '#again',
    ]),
  ).toEqual({});
  const narrowField = async () =>
    (await page.locator('#result input').boundingBox()).width < 120 ? ['narrow'] : [];
  expect(await atEverySize(page, narrowField)).toEqual({});
}

describe('Surge on a phone', () => {
  it('is wholly in view either way up, and so is its result', async () => {
    const page = await frozenSurge(phone(320, 568));
    expect(
      await allInView(page, ['.pit', '.readouts', '.meter.rise', '.vent', '#end', '#mute']),
    ).toEqual({});
    await expectUsableResult(page);
    await postAs(page, 'WWWWWWWWWWWWWWWWWW');
    await page.waitForSelector('.pace-line');
    expect(await allInView(page, ['.verified-rank', '.pace-line', '#again'])).toEqual({});
    // This stack has the Dailies off.
    expect(await page.locator('.daily, #play-daily').count()).toBe(0);
  });

  it('keeps the well still as its labels and figures change', async () => {
    const { page } = await open('/surge', phone(320, 568));
    // In one task, so that no frame puts the real words back.
    const moved = () =>
      page.evaluate(() => {
        const boxes = () =>
          JSON.stringify(
            ['.pit', '.vent'].map((part) => document.querySelector(part).getBoundingClientRect()),
          );
        const rewrite = (words) =>
          document
            .querySelectorAll('.gauges .label, .readouts .figure')
            .forEach((each) => (each.textContent = words));
        rewrite('0');
        const before = boxes();
        rewrite('Crush in 8,888,888 s');
        return boxes() === before ? [] : ['moved'];
      });
    expect(await atEverySize(page, moved)).toEqual({});
  });

  it('takes a swipe that starts outside the well, and scrolls only between runs', async () => {
    const page = await frozenSurge(phone(390, 664));
    const { moves } = await surgeState(page);
    await swipe(page, { x: 4, y: 400 }, -200);
    await until(page, `surge.getState().moves === ${moves + 1}`);
    expect((await surgeState(page)).grid[0].some(Boolean)).toBe(true);
    await swipe(page, { x: 200, y: 650 }, -200);
    expect(await page.evaluate('scrollY')).toBe(0);

    await page.click('#end');
    await swipe(page, { x: 4, y: 400 }, -200);
    await until(page, 'scrollY > 0');
  });

  it('takes two thumbs', async () => {
    await arcade.stack.nextSeed(7);
    const page = await frozenSurge(phone(390, 664));
    const { moves } = await surgeState(page);
    const thumbs = await fingersOn(page);
    await thumbs.down(0, { x: 40, y: 300 });
    await thumbs.down(1, '.pit');
    await thumbs.lift(0);
    await thumbs.drag(1, -80);
    await until(page, `surge.getState().moves === ${moves + 1}`);

    expect((await surgeState(page)).canVent).toBe(true);
    await thumbs.tap(0, '.vent');
    await until(page, 'surge.getState().charge === 0');
    await thumbs.tap(0, '#end');
    await inPhase(page, 'over');
  });

  it('speaks of no keys, stays in view when turned, and asks before the header leaves', async () => {
    const { page } = await open('/surge', phone(390, 664));
    await page.waitForSelector('.board.live');
    expect(await page.innerText('main')).not.toMatch(/arrow|Space/);
    await page.evaluate('scrollTo(0, 40)');
    await page.tap('#play');
    await inPhase(page, 'playing');
    await page.evaluate('scrollTo(0, 40)');
    await page.setViewportSize({ width: 664, height: 390 });
    await until(page, 'scrollY === 0');
    await page.setViewportSize({ width: 390, height: 664 });

    const asked = [];
    page.on('dialog', (dialog) =>
      asked.push(dialog.message()) > 1 ? dialog.accept() : dialog.dismiss(),
    );
    await page.tap('.brand');
    expect([asked, (await surgeState(page)).status]).toEqual([
      ['Leave this page and end your run?'],
      'playing',
    ]);
    await page.tap('.brand');
    await shows(page, 'really happened');
  });

  it('has its note on pauses clear of the tiles', async () => {
    const { page } = await open('/surge', phone(320, 568));
    await playSurge(page);
    await setHidden(page, true);
    await page.waitForSelector('#pace-note:not(:empty)');
    const covered = async () => {
      const [note, well] = await Promise.all(
        ['#pace-note', '#screen'].map((part) => page.locator(part).boundingBox()),
      );
      const isClear = note.y + note.height <= well.y || note.x + note.width <= well.x;
      return isClear ? cutOff(page, ['#pace-note']) : ['covered'];
    };
    expect(await atEverySize(page, covered)).toEqual({});
  });

  it('brings the game into view when a run starts, with the tray clear of it', async () => {
    const { page } = await open('/surge', phone(390, 664));
    await playSurge(page);
    await page.reload();
    await page.getByRole('link', { name: '1 run to post' }).click();
    expect(await cutOff(page, ['.tray section'])).toEqual([]);

    await playSurge(page);
    expect(await cutOff(page, ['#cabinet'])).toEqual([]);
    const [game, tray] = await Promise.all(
      ['#cabinet', '.tray'].map((part) => page.locator(part).boundingBox()),
    );
    expect(tray.y).toBeGreaterThanOrEqual(game.y + game.height);
  });
});

describe('Tidehook on a phone', () => {
  it('is wholly in view either way up, and so is its result', async () => {
    const { page } = await open('/tidehook', phone(844, 390));
    await page.tap('#play');
    await inPhase(page, 'playing');
    const { width, height } = await page.locator('#screen').boundingBox();
    expect([width > 300, height > 360]).toEqual([true, true]);
    expect(await allInView(page, ['#screen', '#pause', '#end', '#mute'])).toEqual({});

    const crowded = () =>
      page.evaluate(() => {
        const [score, height] = document.querySelectorAll('.hud .figure');
        [score.textContent, height.textContent] = ['188,888', '8,888 m'];
        const [left, middle, right, shaft] = [
          score,
          document.querySelector('.chain'),
          height,
          score.closest('.shaft'),
        ].map((each) => each.getBoundingClientRect());
        return left.right < middle.left && middle.right < right.left && right.right < shaft.right
          ? []
          : ['crowded'];
      });
    expect(await atEverySize(page, crowded)).toEqual({});
    await expectUsableResult(page);
  });

  it('pauses and ends under a second thumb, and keeps the rope through each way of going on', async () => {
    const { page } = await open('/tidehook', { ...phone(390, 664), time: Date.now() });
    await arcade.stack.nextSeed(7);
    await page.tap('#play');
    await inPhase(page, 'playing');
    await stopClock(page);
    const thumbs = await fingersOn(page);
    const isMoving = async () => {
      const readings = new Set();
      for (let step = 0; step < 4; step++) {
        await page.clock.runFor(200);
        readings.add(await page.textContent('.hud'));
      }
      return readings.size > 1;
    };
    await thumbs.down(0, '#screen');
    await page.clock.runFor(1200);
    await thumbs.tap(1, '#pause');
    await thumbs.lift(0);
    expect([await isMoving(), await page.textContent('#pause')]).toEqual([false, 'Resume']);

    for (const goOn of [
      () => thumbs.tap(0, '#screen'),
      () => thumbs.tap(0, '#pause'),
      () => page.keyboard.press('Escape'),
    ]) {
      await goOn();
      await shows(page, 'Still on the rope');
      expect(await isMoving()).toBe(true);
      await page.keyboard.press('Escape');
    }
    await thumbs.down(0, '#screen');
    expect(await isMoving()).toBe(true);
    await thumbs.tap(1, '#end');
    await inPhase(page, 'over');
    await page.clock.resume();
    const [finish] = await Promise.all([page.waitForRequest('**/finish'), postAs(page, 'steady')]);
    expect(finish.postDataJSON().log).toMatch(/^SH[0-9a-z]+E$/);
  });
});

describe('on a phone', () => {
  it.each([
    ['surge', ['.pit', '.readouts', '.gauges']],
    ['tidehook', ['#screen']],
  ])('a replay of %s and its controls are above the fold', async (game, parts) => {
    const { runId } = await arcade.stack.playRun({
      game,
      seed: 7,
      maxActions: 200,
      name: 'W'.repeat(18),
    });
    const { page } = await open(`/runs/${runId}`, phone(320, 568));
    await page.waitForSelector('#screen .score:not(:empty)');
    expect(await allInView(page, [...parts, '.deck'])).toEqual({});
  });

  it.each([
    ['/', '#surge-standings .live'],
    ['/tidehook', '.board.live'],
    [`/players?name=${'M'.repeat(18)}`, 'table'],
    ['/players', 'form'],
    ['/nowhere', 'h1'],
  ])('%s does not overflow sideways', async (path, loaded) => {
    await arcade.stack.playRun({ seed: 7, maxActions: 300, name: 'M'.repeat(18) });
    const { page } = await open(path, phone(320, 568));
    await page.waitForSelector(loaded);
    expect(await allInView(page, [])).toEqual({});
  });
});
