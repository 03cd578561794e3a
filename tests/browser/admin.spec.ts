import { readFileSync } from 'node:fs';
import { startDialRig } from '../e2e/fixtures/dial-rig';
import { until } from '../e2e/fixtures/until';
import { launchBrowser, type TestBrowser } from './fixtures/browser';

const MARKUP = '<img src=x>';

let rig;
let browser: TestBrowser;

beforeAll(async () => {
  await Promise.all([
    startDialRig().then((started) => (rig = started)),
    launchBrowser().then((launched) => (browser = launched)),
  ]);
});
afterEach(() => browser.endVisits());
afterAll(() => Promise.all([browser?.close(), rig?.stop()]));

const play = (name) => rig.score(name, 500);
const listed = async () => (await rig.client.scores()).scores.map(({ name }) => name);
const press = (within, name) => within.getByRole('button', { name, exact: true }).click();
const region = (page, name) => page.getByRole('region', { name, exact: true });

async function signIn(page, token) {
  await page.getByLabel('Admin token').fill(token);
  await page.keyboard.press('Enter');
}

async function openSignedIn(section, options = {}) {
  const visit = await browser.visit(rig.url, options);
  await visit.page.goto(`/admin#${section}`);
  await signIn(visit.page, rig.adminToken);
  await visit.page.getByRole('button', { name: 'Sign out' }).waitFor();
  return visit;
}

async function confirm(page, verb, reason?) {
  const dialog = page.getByRole('dialog');
  if (reason) await dialog.getByLabel('Reason').fill(reason);
  await press(dialog, verb);
  await dialog.waitFor({ state: 'detached' });
}

test('only the right token signs in, and it stays out of addresses', async () => {
  const { page, requests, problems } = await browser.visit(rig.url);
  await page.goto('/admin');
  await signIn(page, 'wrong');
  await page.getByText('That is not the admin token.').waitFor();
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);

  await signIn(page, ` ${rig.adminToken} `);
  await region(page, 'Verifiers').getByRole('progressbar').waitFor();
  expect(await page.locator('canvas').count()).toBe(4);
  await page.reload();
  await region(page, 'Backlog').getByText('0 waiting').waitFor();
  expect([...requests, page.url()].join()).not.toContain(rig.adminToken);
  expect(problems).toEqual([expect.stringContaining('401')]);

  await page.evaluate(() => sessionStorage.setItem('replayboard.adminToken', 'an-old-token'));
  await page.getByText('The admin token has changed.').waitFor();
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
});

test('a run that is found and disqualified leaves the public board, until it is reinstated', async () => {
  const [{ runId }] = [await play('Cheater'), await play('Honest')];
  const { page, problems } = await openSignedIn('runs');
  const publicTab = await page.context().newPage();
  await publicTab.emulateMedia({ reducedMotion: 'reduce' });
  await publicTab.goto('/');
  const publicRow = publicTab.locator('#surge-board').getByText('Cheater');
  await publicRow.first().waitFor();

  await page.getByLabel('Name or run id').fill('CHEAT');
  await press(page, 'Search');
  await page.getByRole('link', { name: runId.slice(0, 8) }).waitFor();
  expect(await page.locator('tbody tr').count()).toBe(1);
  await page.getByRole('link', { name: runId.slice(0, 8) }).click();
  await press(page, 'Disqualify');
  await press(page.getByRole('dialog'), 'Disqualify');
  expect(await page.getByRole('dialog').locator('input:invalid').count()).toBe(1);
  await confirm(page, 'Disqualify', 'Played by a script');

  await publicRow.first().waitFor({ state: 'detached' });
  await publicTab.locator('#surge-board').getByText('Honest').first().waitFor();
  await publicTab.close();
  await region(page, 'Events').getByText('Played by a script', { exact: true }).waitFor();
  const replay = page.getByRole('link', { name: 'Watch replay' });
  expect(await replay.getAttribute('href')).toBe(`/runs/${runId}`);

  await press(page, 'Reinstate');
  await confirm(page, 'Reinstate', 'A mistake');
  await until(async () => expect(await listed()).toContain('Cheater'));
  expect(problems).toEqual([]);
});

test('on a phone, a ban and an unban enter the history, where names and reasons stay text', async () => {
  await play(MARKUP);
  const { page, problems } = await openSignedIn('moderation', {
    viewport: { width: 360, height: 700 },
  });
  const history = region(page, 'History');
  const reason = `<b>${'long'.repeat(50)}</b>`;
  await page.getByLabel('Player’s name').fill(MARKUP);
  await press(page, 'Ban');
  await confirm(page, 'Ban', reason);
  await history.getByText(reason).waitFor();
  await until(async () => expect(await listed()).not.toContain(MARKUP));

  await press(page, 'Unban');
  await confirm(page, 'Unban', 'Appealed');
  await history.getByText('Appealed').waitFor();
  await until(async () => expect(await listed()).toContain(MARKUP));
  expect((await history.locator('td').allTextContents()).slice(0, 4)).toEqual([
    'Unbanned',
    MARKUP,
    'Appealed',
    'admin',
  ]);
  expect(await page.locator('main img, main b').count()).toBe(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  expect(problems).toEqual([]);
});

test('maintenance rebuilds the boards, re-verifies a game and exports', async () => {
  await play('=1+1');
  await rig.score('Misjudged', 2000);
  const before = await listed();
  const { projection } = await rig.client.admin.overview();
  const { page, problems } = await openSignedIn('maintenance');
  await press(page, 'Rebuild boards');
  await confirm(page, 'Rebuild');
  await page.getByText(`Generation ${projection.generation + 1} is serving.`).waitFor();
  expect(await listed()).toEqual(before);

  rig.dial({ scores: { 2000: 1500 } });
  await press(page, 'Re-verify all');
  await confirm(page, 'Re-verify', 'New engine');
  await page.getByText('all sent').waitFor();

  const download = async (label) => {
    const [file] = await Promise.all([page.waitForEvent('download'), press(page, label)]);
    return readFileSync(await file.path(), 'utf8');
  };
  expect(await download('Download CSV')).toMatch(/^\uFEFFrank,name,[^]*,'=1\+1,/);
  const lines = (await download('Download NDJSON')).trimEnd().split('\n');
  expect(lines.map((line) => JSON.parse(line).position)).toEqual(lines.map((_, at) => at + 1));

  await until(async () => expect((await rig.client.scores()).scores[0].score).toBe(1500));
  await page.getByRole('link', { name: 'rescored runs' }).click();
  await page.getByText('was 2,000').waitFor();
  expect(await page.locator('td[data-heading=Score]').allTextContents()).toEqual([
    '1,500was 2,000',
  ]);
  expect(problems).toEqual([]);
});

test('it names a service that is down, and recovers with it', async () => {
  const [leaderboard] = rig.replicas('leaderboard');
  await leaderboard.stop();
  const { page } = await openSignedIn('runs?name=nobody');
  const banner = page.getByText('The leaderboard is not answering');
  await banner.waitFor();
  await page.getByRole('button', { name: 'Try again' }).waitFor();

  await leaderboard.start().ready();
  await banner.waitFor({ state: 'detached' });
  await press(page, 'Try again');
  await page.getByText('No run matches.').waitFor();
});
