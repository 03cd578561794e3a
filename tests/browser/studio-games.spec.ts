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
  await page.goto(`${arcade.stack.url}/games/racing?mode=t14`);
  await page.waitForSelector('#board-title:text-is("Racing · <b>14 metres")');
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
