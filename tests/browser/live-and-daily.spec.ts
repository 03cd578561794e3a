import {
  cutOff,
  inPhase,
  MINUTE,
  namesIn,
  newTab,
  numberIn,
  phone,
  playSurge,
  postAs,
  press,
  setHidden,
  shows,
  signIn,
  stopClock,
  until,
  useArcade,
} from './fixtures/arcade';

const arcade = useArcade({ DAILY: 'on' });
const { open } = arcade;
const HOUR = 60 * MINUTE;

const nextReceipt = (page) => page.waitForResponse('**/checkpoint');
const slide = (page) =>
  page.evaluate('surge.move(surge.legalMoves().find((way) => way !== "up") ?? "down")');

/** A phone's two seconds of latency, half of them on the way to the server. */
async function throttle(page) {
  await page.route('**/checkpoint', (route) => void setTimeout(() => route.continue(), 1000));
  const network = await page.context().newCDPSession(page);
  await network.send('Network.enable');
  await network.send('Network.emulateNetworkConditions', {
    offline: false,
    latency: 1000,
    downloadThroughput: 50_000,
    uploadThroughput: 50_000,
  });
}

/** Time passes for the server and the page alike. */
async function pass(page, ms) {
  await arcade.stack.advanceClock(ms);
  await page.clock.fastForward(ms);
}

/** Each plays in real time, until a checkpoint has been answered in mid-run. */
const PLAYERS = {
  async surge(page) {
    await playSurge(page);
    let answered = false;
    const receipt = nextReceipt(page).finally(() => (answered = true));
    while (!answered) await Promise.all([slide(page), page.waitForTimeout(400)]);
    await receipt;
  },
  async tidehook(page) {
    await page.keyboard.down('Space');
    await nextReceipt(page);
    await page.keyboard.up('Space');
  },
};

async function playLive(page, game) {
  await arcade.stack.nextSeed(7);
  await PLAYERS[game](page);
  // The water may have ended it already.
  await page.evaluate('document.getElementById("end").click()');
}

describe.each(['surge', 'tidehook'])('a run of %s', (game) => {
  it('is live when posted later from the tray, and is marked among all runs', async () => {
    await arcade.stack.playRun({ game, name: 'untimed', seed: 7, maxActions: 200 });
    const { page, problems } = await open(`/${game}`);
    await playLive(page, game);
    await page.reload();
    await postAs(page, 'punctual');
    expect(await page.textContent('.tray .pace-line')).toBe('Live run: played in real time.');

    await page.reload();
    await page.waitForSelector('.podium bdi:text-is("untimed")');
    expect(await namesIn(page, '.rows li:has(.live-mark)')).toEqual(['punctual']);
    await press(page, 'Live only');
    await page.goto('/');
    await page.waitForSelector(`#${game}-standings .rows bdi:text-is("punctual")`);
    expect(await namesIn(page, `#${game}-standings .rows`)).toEqual(['punctual']);

    await page.goto('/players?name=untimed');
    await page
      .getByRole('row', { name: /^All time #/ })
      .last()
      .getByRole('link')
      .first()
      .click();
    await page.waitForSelector('.rows bdi:text-is("untimed")');
    // A player who is not on a board gets 404 for their place.
    expect(problems.filter((problem) => !problem.includes('404'))).toEqual([]);
  });

  it('is live on a slow network', async () => {
    const { page } = await open(`/${game}`);
    await throttle(page);
    await playLive(page, game);
    await postAs(page, 'far away');
    expect(await page.textContent('.pace-line')).toBe('Live run: played in real time.');
  });
});

describe('a pause', () => {
  it('that is long makes a run open, and the page says so before and after', async () => {
    const { page } = await open('/surge', { ...phone(568, 320), time: Date.now() });
    await page.waitForSelector('[aria-label=Pace]');
    await playSurge(page);
    await Promise.all([nextReceipt(page), pass(page, 5000)]);
    await Promise.all([nextReceipt(page), setHidden(page, true)]);
    await pass(page, 20_000);
    await until(page, 'document.title.startsWith("If you go on")');

    await Promise.all([nextReceipt(page), setHidden(page, false)]);
    await shows(page, 'After a long pause');
    expect(await page.title()).toBe('Surge · Replayboard');
    await slide(page);
    await pass(page, 100);
    await page.click('#end');
    await postAs(page, 'dawdler');
    expect(await page.textContent('.pace-line')).toMatch(/^Open run, not live: a long pause/);
    expect(await cutOff(page, ['.verified-rank', '.pace-line'])).toEqual([]);
  });

  it('is counted down, and costs nothing if the player only ends the run', async () => {
    const { page } = await open('/tidehook', { time: Date.now() });
    await page.keyboard.down('Space');
    await inPhase(page, 'playing');
    await page.clock.runFor(1200);
    await Promise.all([nextReceipt(page), page.keyboard.press('Escape')]);
    await shows(page, 'Go on within');
    for (let turn = 0; turn < 4; turn++) await pass(page, 5000);
    await shows(page, 'If you go on, this run may not be live.');
    await page.click('#end');
    await postAs(page, 'quitter');
    expect(await page.textContent('.pace-line')).toBe('Live run: played in real time.');
  });
});

describe('an honest run', () => {
  /** Lets 5 s pass, with a move just before their checkpoint. */
  async function playOn(page) {
    await pass(page, 4900);
    await slide(page);
    await pass(page, 100);
  }

  it('stays live when one checkpoint is 4.65 s late, and warns when none gets through', async () => {
    const { page } = await open('/surge', { time: Date.now() });
    await stopClock(page);
    await arcade.stack.setClock((await arcade.stack.client.competitions()).now);
    await arcade.stack.nextSeed(7);
    await page.evaluate('surge.newGame()');
    await inPhase(page, 'playing');
    await Promise.all([nextReceipt(page), playOn(page)]);
    const held = new Promise((resolve) => page.route('**/checkpoint', resolve, { times: 1 }));
    await playOn(page);
    for (const ms of [100, 4550]) await pass(page, ms).then(() => slide(page));
    await Promise.all([nextReceipt(page), held.then((route) => route.continue())]);
    await Promise.all([nextReceipt(page), pass(page, 350)]);
    expect(await page.evaluate('surge.post("unlucky")')).toMatchObject({ pace: 'live' });

    await arcade.stack.resetClock();
    await page.route('**/checkpoint', (route) => route.abort());
    await page.clock.resume();
    await playSurge(page);
    await pass(page, 10_500);
    await shows(page, 'No connection, so this run may not be live.');
  });

  it('gets a fresh ticket after 38 s of reading, but an entry is warned and told why', async () => {
    const { page, requests } = await open('/tidehook', { time: Date.now() });
    const holdAndEnd = async () => {
      await page.keyboard.down('Space');
      await page.waitForSelector('[data-phase=playing] #prompt:empty', { state: 'attached' });
      await Promise.all([page.clock.runFor(1200), arcade.stack.advanceClock(1200)]);
      await page.click('#end');
      await page.keyboard.up('Space');
    };
    await signIn(page, await arcade.stack.createPlayer({ name: 'Reader' }));
    await page.goto('/tidehook');
    await page.click('#play');
    await shows(page, 'Hold to swing. Let go when');
    await pass(page, 38_000);
    await holdAndEnd();
    expect(await page.textContent('.pace-line')).toBe('Live run: played in real time.');

    await press(page, 'Play the Daily');
    await shows(page, 'Hold to swing. Let go when');
    await pass(page, 20_000);
    await shows(page, 'Start within');
    await pass(page, 30_000);
    await holdAndEnd();
    expect(await page.textContent('.pace-line')).toMatch(/^Open run, not live: a late start/);
    expect(requests.filter((request) => request === 'POST /api/runs')).toHaveLength(3);
  });
});

describe('the Daily', () => {
  it('is played from claiming a name through to its final standings', async () => {
    const { client } = arcade.stack;
    const { now, competitions } = await client.competitions();
    // Noon of the next round, whatever the time of day.
    await arcade.stack.advanceClock(
      Date.parse(competitions[0].closesAt) + 12 * HOUR - Date.parse(now),
    );
    const competition = 'daily-surge';
    const player = await arcade.stack.createPlayer({ name: 'Champion' });
    const best = await arcade.stack.playRun({ competition, player, maxActions: 400 });
    // A rank that counted attempts would be 3.
    await arcade.stack.playRun({ competition, player, maxActions: 300 });

    const { page } = await open('/', {
      ...phone(390, 664),
      time: new Date('2020-01-01T03:00:00Z'),
    });
    await page.waitForSelector('#tidehook-standings .round-caption:has-text("no entries yet")');
    expect(await page.textContent('#surge-standings .countdown')).toMatch(/^Ends in 11:5\d:\d\d$/);
    await page.click('#surge-standings .daily a.button');
    await page.waitForSelector('.way-in button');
    while ((await cutOff(page, ['.way-in button'])).length > 0) await page.waitForTimeout(50);
    await page.click('#play-daily');
    await page.getByLabel('A name for the Daily').fill('champion');
    await press(page, 'Claim and play');
    await shows(page, 'That name is taken');
    await page.getByLabel('A name for the Daily').fill('Challenger');
    await press(page, 'Claim and play');
    await inPhase(page, 'playing');
    await page.evaluate(
      'for (let n = 0; n < 20; n++) surge.move(["left", "down", "right"][n % 3])',
    );
    await page.click('#end');
    expect(await numberIn(page, '.verified-rank')).toBe(2);
    expect(await page.textContent('.next-to-beat')).toMatch(/Champion with .*#1 in the Daily/);
    await page.waitForSelector('.round-rows .you');

    const own = await newTab(page, await page.getAttribute('.round-rows .you .run', 'href'));
    await shows(own, 'The scores match');
    await own.getByText('Player #2 in Daily Surge').click();
    await own.waitForSelector('.rows .you .rank:text-is("2")');
    await own.click('#account-link');
    await own.getByRole('row', { name: /^Daily Surge, .* entry/ }).waitFor();
    await own.goto(`/runs/${best.runId}`);
    await shows(own, 'only its player can watch it until the round closes');
    await own.close();

    for (const left of [2, 1]) {
      await press(page, `Daily · ${left} left`);
      await inPhase(page, 'playing');
      await page.click('#end');
    }
    await shows(page, 'No attempts left');
    expect(await page.getByRole('button', { name: /Daily/ }).count()).toBe(0);

    // The page sees the round as it is just after its close, until `closing` is false.
    let closing = true;
    await page.route(`**/${competition}?round=${best.round}`, async (route) => {
      const json = await (await route.fetch()).json();
      await route.fulfill({ json: closing ? { ...json, status: 'closed' } : json });
    });
    // Its winner is read after that of the day before.
    await page.route(
      ({ searchParams: query }) =>
        query.get('round') === `${best.round}` && query.get('limit') === '1',
      (route) => void setTimeout(() => route.continue().catch(() => undefined), 500),
    );
    await pass(page, 12 * HOUR);
    await shows(page, '3 attempts left');
    await page.click('summary:text-is("Past winners")');
    await page.click('.winners li:first-child button');
    await shows(page, 'not yet final · 2 players');
    closing = false;
    await shows(page, 'final standings · 2 players');
    expect(await namesIn(page, '.round-rows')).toEqual(['Champion', 'Challenger']);
    await page.waitForSelector('.winners li:first-child bdi:text-is("Champion")');

    await player.client.me.erase();
    await page.clock.fastForward(10_000);
    await page.waitForSelector('.winners li:first-child bdi:text-is("Challenger")');
    await page.reload();
    await shows(page, 'final standings · 1 player');
    await page.click('.winners .run');
    await shows(page, 'The scores match');
  });
});
