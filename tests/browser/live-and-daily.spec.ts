import {
  cutOff,
  inPhase,
  MINUTE,
  newTab,
  numberIn,
  phone,
  playSurge,
  postAs,
  press,
  setHidden,
  shows,
  useArcade,
} from './fixtures/arcade';

const arcade = useArcade({ DAILY: 'on' });
const { open } = arcade;
const HOUR = 60 * MINUTE;

const nextReceipt = (page) => page.waitForResponse('**/checkpoint');
const namesIn = (page, list) => page.locator(`${list} bdi`).allTextContents();
const slide = (page) => page.evaluate('surge.move(surge.legalMoves()[0])');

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
  it('is live when posted later from the tray, and its board is then shown first', async () => {
    await arcade.stack.playRun({ game, name: 'untimed', seed: 7, maxActions: 200 });
    const { page, problems } = await open(`/${game}`);
    await playLive(page, game);
    await page.reload();
    await postAs(page, 'punctual');
    expect(await page.textContent('.tray .pace-line')).toBe('Live run: played in real time.');

    await page.reload();
    await page.waitForSelector('.rows bdi:text-is("punctual")');
    expect(await page.textContent('[aria-label=Pace] [aria-pressed=true]')).toBe('Live');
    expect(await namesIn(page, '.rows')).not.toContain('untimed');
    await press(page, 'Open');
    await page.waitForSelector('.rows bdi:text-is("untimed")');
    expect(problems).toEqual([]);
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
    await shows(page, 'Over 2 s of pauses or hidden tab makes a run open');
    await playSurge(page);
    await Promise.all([nextReceipt(page), pass(page, 5000)]);
    await setHidden(page, true);
    await Promise.all([nextReceipt(page), pass(page, 20_000)]);
    expect(await page.title()).toMatch(/^That is a long pause/);

    await setHidden(page, false);
    expect(await page.title()).toBe('Surge · Replayboard');
    await slide(page);
    await pass(page, 100);
    await page.click('#end');
    await postAs(page, 'dawdler');
    expect(await page.textContent('.pace-line')).toMatch(/^Open run, not live: a long pause/);
    await shows(page, 'Claim this name');
    expect(await cutOff(page, ['.verified-rank', '.pace-line', '.claim-offer'])).toEqual([]);
  });

  it('counts down the time that a run can spare', async () => {
    const { page } = await open('/tidehook', { time: Date.now() });
    await page.waitForSelector('#pace-note:not(:empty)');
    await page.keyboard.down('Space');
    await inPhase(page, 'playing');
    await page.clock.runFor(1200);
    // In one task, so that no time passes before the note is read.
    const note = await page.evaluate(
      'document.getElementById("pause").click(); document.getElementById("pace-note").textContent',
    );
    expect(note).toBe('Go on within 2 s. A longer pause makes this run open, not live.');
    await page.clock.fastForward(2500);
    await shows(page, 'so this run may be open, not live. It still counts.');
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

    const { page } = await open('/', { time: new Date('2020-01-01T03:00:00Z') });
    await page.waitForSelector('#tidehook-daily .round-caption:has-text("no entries yet")');
    expect(await page.textContent('#surge-daily .countdown')).toMatch(/^Ends in 11:5\d:\d\d$/);
    await page.click('#surge-daily a.button');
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
    await press(page, 'Post score');
    expect(await numberIn(page, '.verified-rank')).toBe(2);
    await page.waitForSelector('.round-rows .you');

    const own = await newTab(page, await page.getAttribute('.round-rows .you .run', 'href'));
    await shows(own, 'The scores match');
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

    await pass(page, 12 * HOUR);
    await shows(page, '3 attempts left');
    const { round } = best;
    while ((await client.competition(competition, { round })).status !== 'final')
      await page.waitForTimeout(200);
    await page.click('summary:text-is("Past winners")');
    await page.waitForSelector('.winners li:first-child bdi:text-is("Champion")');
    await page.click('.winners li:first-child button');
    await shows(page, 'final standings · 2 players');
    expect(await namesIn(page, '.round-rows')).toEqual(['Champion', 'Challenger']);
    await page.click('.winners .run');
    await shows(page, 'The scores match');
  });
});
