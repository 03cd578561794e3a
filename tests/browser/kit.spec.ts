/** A studio's own page, on another origin and with no build step. */
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { until } from '../e2e/fixtures/until';
import { fingersOn, phone, useArcade } from './fixtures/arcade';

const GAME = join(__dirname, 'fixtures/drop.mjs');
const arcade = useArcade({ GAME_MODULES: GAME });
const studio = createServer(({ url }, response) => {
  const isGame = url === '/game.mjs';
  response.setHeader('content-type', isGame ? 'text/javascript' : 'text/html');
  response.end(isGame ? readFileSync(GAME) : page(arcade.stack.url));
});
beforeAll(() => once(studio.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void studio.close().closeAllConnections());

const page = (server) => `<!doctype html>
  <meta name="viewport" content="width=device-width" />
  <script type="importmap">{ "imports": { "replayboard/kit": "${server}/kit.js" } }</script>
  <canvas style="width: 320px"></canvas>
  <script type="module">
    import { connect, ghost, play } from 'replayboard/kit';
    import { game } from './game.mjs';
    connect('${server}');
    window.ghostScore = async (mode) => (await ghost(game, { mode })).stepTo().score;
    window.begin = (options, withGhost) => new Promise(async (onStart, failed) => {
      const ghosts = withGhost ? [await ghost(game)] : [];
      window.verdict = play(game, { ...options, ghosts, onStart: (stage) => onStart(void (window.stage = stage)) });
      verdict.catch(failed);
    });
  </script>`;

const visit = (options = {}) =>
  arcade.open('/', { url: `http://127.0.0.1:${studio.address().port}`, ...options });

test('one call ranks a live run for a guest, with the score that the page showed', async () => {
  const { page } = await visit();
  await page.evaluate("begin({ name: 'Ada', mode: 'free' })");
  await page.mouse.move(8 + 160, 50);
  await page.keyboard.press('Space');
  const verdict = await page.evaluate('verdict');
  expect(verdict).toMatchObject({
    verifiedScore: await page.evaluate('stage.run.score'),
    playerId: expect.any(String),
    pace: 'live',
    flags: [],
    entry: { name: 'Ada', presses: 1, aim: 180, durationMs: 2000 },
  });

  await page.reload();
  await page.evaluate("begin({ mode: 'free' })");
  expect(await page.evaluate('verdict')).toMatchObject({ playerId: verdict.playerId });
});

test('two fingers play, and a pause stops the clock', async () => {
  const { page } = await visit(phone(360, 640));
  await page.evaluate("begin({ mode: 'free' }).then(() => stage.pause(true))");
  const { tick } = await page.evaluate('({ tick: stage.run.tick })');
  await page.evaluate('new Promise((r) => requestAnimationFrame(() => setTimeout(r, 100)))');
  expect(await page.evaluate('stage.run.tick')).toBe(tick);

  const fingers = await fingersOn(page);
  await fingers.down(0, { x: 8 + 80, y: 100 });
  await fingers.tap(1, 'button');
  await fingers.lift(0);
  expect(await page.evaluate('verdict')).toMatchObject({ entry: { presses: 1, aim: 90 } });
});

test('a run that ends without a connection is posted after a reload', async () => {
  const { page } = await visit();
  await page.evaluate("begin({ name: 'Offline', mode: 'free' })");
  await page.route('**/finish', (route) => route.abort());
  await page.waitForEvent('requestfailed');
  const score = await page.evaluate('stage.run.score');
  await page.reload();
  await page.unrouteAll();
  await until(async () => {
    const { scores } = await arcade.stack.client.scores({ game: 'drop', mode: 'free' });
    expect(scores.filter(({ name }) => name === 'Offline')).toMatchObject([
      { score, pace: 'live' },
    ]);
  });
});

test('a ghost is the best run of a mode, whose tickets all have its seed', async () => {
  const { page } = await visit();
  const ghostShows = () =>
    page.evaluate(
      "document.querySelector('canvas').getContext('2d').getImageData(600, 9, 1, 1).data[0] > 0",
    );
  const seeds = [];
  for (const hasGhost of [false, true]) {
    await page.evaluate('begin({}, true)');
    const { runId } = await page.evaluate('verdict');
    expect(await ghostShows()).toBe(hasGhost);
    seeds.push((await arcade.stack.client.replay(runId)).seed);
  }
  expect(seeds).toEqual([44, 44]);

  // Such an entry is on the mode's own board too.
  const { client } = arcade.stack;
  const [opensAt, closesAt] = ['2020-01-01T00:00', '2099-01-01T00:00'];
  const terms = { slug: 'cup', game: 'drop', modes: ['fixed'], seed: 'per-run', opensAt, closesAt };
  await client.admin.competitions.create(terms);
  expect((await client.openRun({ competition: 'cup' })).seed).toBe(44);
});

test('a studio’s ticket for a published level is played, raced as a ghost and watched', async () => {
  const { admin } = arcade.stack.client;
  await admin.publishMode('drop', 'new', { data: { bonus: 1000 } });
  const asked = { game: 'drop', mode: 'new', subject: 'player-1', params: { boost: 7 } };
  const ticket = await admin.openTicket(asked);
  const { page } = await visit();
  await page.evaluate(`begin(${JSON.stringify({ ticket })})`);
  const verdict = await page.evaluate('verdict');
  const score = await page.evaluate('stage.run.score');
  expect(Math.ceil(score / 1000)).toBe(8);
  expect(verdict).toMatchObject({ verifiedScore: score, playerId: ticket.playerId, pace: 'live' });
  expect(verdict).not.toHaveProperty('scores');
  expect(await page.evaluate("ghostScore('new')")).toBe(score);

  await page.goto(`${arcade.stack.url}/runs/${ticket.runId}`);
  expect(await page.locator('#browser-score').textContent()).toBe(score.toLocaleString('en'));
});

test('the server gives a game’s bundle in a sandbox, and nothing else of its folder', async () => {
  const get = (path) => fetch(arcade.stack.url + path);
  for (const path of ['/games/drop/frame', '/games/drop/frame.js'])
    expect((await get(path)).headers.get('content-security-policy')).toMatch(
      /^sandbox allow-scripts;/,
    );
  for (const path of ['/games/drop/drop.mjs', '/games/drop/arcade.ts', '/games/surge/frame.js'])
    expect((await get(path)).status).toBe(404);
});
