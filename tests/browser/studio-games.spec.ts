import { join } from 'node:path';
import {
  cutOff,
  inPhase,
  numberIn,
  phone,
  postAs,
  press,
  shows,
  useArcade,
} from './fixtures/arcade';

const arcade = useArcade({
  GAME_MODULES: [
    join(__dirname, '../../examples/starter/game.mjs'),
    join(__dirname, '../../examples/racing/game.mjs'),
    join(__dirname, 'fixtures/viewed-game.cjs'),
    join(__dirname, 'fixtures/vouched.mjs'),
  ].join(),
});

it('a game that draws itself is played live and watched, in a frame that cannot reach the key', async () => {
  const { page, problems } = await arcade.open('/');
  await page.getByRole('link', { name: 'Play Starter' }).click();
  await arcade.stack.nextSeed(7);
  await page.click('#play');
  await inPhase(page, 'playing');
  const frame = page.frame({ url: /frame$/ });
  expect(await frame.evaluate('try { localStorage.length } catch (error) { error.name }')).toBe(
    'SecurityError',
  );
  await page.waitForResponse('**/checkpoint');
  expect(await page.evaluate('document.activeElement.tagName')).toBe('IFRAME');
  await press(page, 'Pause');
  await page.waitForSelector('#pause:text-is("Resume")');
  await page.click('#end');
  await postAs(page, 'pilot');
  expect(await page.textContent('.pace-line')).toBe('Live run: played in real time.');
  expect(await page.getAttribute('.verdict a', 'href')).toContain('pace=open');
  const score = await numberIn(page, '.verified-score');
  expect([score > 0, await numberIn(page, '#result-score')]).toEqual([true, score]);

  await page.getByText('Watch the replay').click();
  await shows(page, 'The scores match');
  const picture = () =>
    page.frame({ url: /frame$/ }).evaluate('document.querySelector("canvas").toDataURL()');
  const opening = await picture();
  await page.getByLabel('Position').press('End');
  while ((await picture()) === opening) await page.waitForTimeout(50);
  expect(problems.filter((problem) => !problem.includes('404'))).toEqual([]);
});

it('a published level is found by its name, played on its data, and watched', async () => {
  const { admin } = arcade.stack.client;
  for (let metres = 1; metres <= 14; metres++) {
    const data = [{ length: metres, limit: 60 }];
    await admin.publishMode('racing', `t${metres}`, { name: `<b>${metres} metres`, data });
  }
  const { page } = await arcade.open('/games/racing/play', phone(360, 640));
  await page.getByLabel('Find a mode').fill('14 METRES');
  await page.keyboard.press('Enter');
  await page.waitForSelector('.modes [aria-pressed=true]:text-is("<b>14 metres")');
  await page.click('#play');
  await postAs(page, 'driver');
  await page.waitForSelector('.verified-score:has-text("0:01.760")');
  await page.getByText('Watch the replay').click();
  await shows(page, 'The scores match');
  const play = page.getByRole('link', { name: 'Play Racing' });
  expect(await play.getAttribute('href')).toMatch(/play\?mode=t14$/);
  const replay = page.url();
  const times = { opensAt: '2020-01-01T00:00', closesAt: '2099-01-01T00:00' };
  await admin.competitions.create({
    slug: 'cup',
    game: 'racing',
    modes: ['t3'],
    seed: 'per-run',
    ...times,
  });
  await page.goto('/games/racing?competition=cup');
  await page.waitForSelector('a[href$="play?mode=t3"]');
  await page.goto(`${arcade.stack.url}/games/racing?mode=t14`);
  await page.waitForSelector('#board-title:text-is("Racing · <b>14 metres")');

  const name = 'w'.repeat(100);
  await admin.publishMode('racing', 't14', { name, data: [{ length: 14, limit: 60 }] });
  await admin.retireMode('racing', 't14');
  await page.reload();
  await page.waitForSelector(`#board-title:text-is("Racing · ${name}")`);
  expect(await page.textContent('.modes [aria-pressed=true]')).toBe(name);
  expect([await play.count(), await cutOff(page)]).toEqual([0, []]);
  await page.goto(replay);
  await shows(page, `of all runs of Racing · ${name}`);
  expect([await play.count(), await cutOff(page)]).toEqual([0, []]);
  await page.goto('/players?name=driver');
  await shows(page, `Racing · ${name}`);
  expect(await cutOff(page)).toEqual([]);
});

it('a summed board shows with no level left, and Play is not offered without tickets', async () => {
  const { admin } = arcade.stack.client;
  await admin.publishMode('vouched', 'v1', { name: 'The gate', data: [] });
  await admin.boards.create({ slug: 'gates', game: 'vouched', score: 'best' });
  const { page } = await arcade.open('/', phone(360, 640));
  const card = page.getByRole('region', { name: 'Vouched' });
  await card.waitFor();
  expect(await card.getByRole('link').allTextContents()).toEqual(['See the boards']);
  await admin.retireMode('vouched', 'v1');
  await page.goto('/games/vouched?board=gates');
  await shows(page, 'best run in The gate.');
});

it('fits a phone either way up', async () => {
  const { page } = await arcade.open('/games/starter/play', phone(360, 640));
  await page.tap('#play');
  await inPhase(page, 'playing');
  expect(await cutOff(page, ['#screen', '#pause', '#end'])).toEqual([]);
  await page.setViewportSize({ width: 640, height: 340 });
  expect(await cutOff(page, ['#screen', '#pause', '#end'])).toEqual([]);
});

it('a game’s own viewer is sent the replay', async () => {
  const { client } = arcade.stack;
  const { runId } = await client.openRun('viewed');
  await client.finish(runId, { log: 'ppp' });
  const { page } = await arcade.visit();
  const body =
    '<script>onmessage = ({ data }) => document.write(`${data.type} ${data.replay.log} ${origin}`)</script>';
  await page.route('http://localhost:4999/viewer', (route) =>
    route.fulfill({ contentType: 'text/html', body }),
  );
  await page.goto(`/runs/${runId}`);
  await page.frameLocator('#viewer iframe').getByText('replayboard.replay ppp null').waitFor();
});
