// What two admins see of each other, and what changes while a page is open.
import { startReceiver, withStatus } from '../e2e/fixtures/receiver';
import { tokenOf } from '../e2e/fixtures/shared-stack';
import { until } from '../e2e/fixtures/until';
import { card, column, comesUp, confirm, follow, gone, press } from './fixtures/admin';
import { GAME_MODULES as USUAL_GAMES, region, shows, signIn, useDashboard } from './fixtures/admin';

const ADMIN_TOKENS = `Ada:moderator:${tokenOf('ada')},Ben:moderator:${tokenOf('ben')}`;
const GAME_MODULES = `${USUAL_GAMES},examples/starter/game.mjs`;
const dashboard = useDashboard({
  ADMIN_TOKENS,
  GAME_MODULES,
  WEBHOOK_ALLOW_PRIVATE: 'on',
  AUTH_JWT_SECRET: '',
});
const { open, listed } = dashboard;

const admin = () => dashboard.rig.client.admin;
const notice = (page) => page.locator('#notice');
const day = (date, hour = 12) => new Date(Date.UTC(2031, 2, date, hour)).toISOString();
const seed = (count, of = () => ({})) =>
  dashboard.rig.seedScores(
    Array.from({ length: count }, (_, n) => {
      return { game: 'dial', name: `Player ${n}`, score: 1000 - n, ...of(n) };
    }),
  );
const asTwo = (address) =>
  Promise.all(
    ['ada', 'ben'].map(async (who) => (await open(address, { token: tokenOf(who) })).page),
  );

beforeEach(() => dashboard.rig.reset());

describe('two moderators with the same run', () => {
  test.each(['Disqualify', 'Approve'])(
    'the second to press %s is told who has disqualified it, and can undo nothing',
    async (verb) => {
      const [run, next] = await seed(2);
      const [ada, ben] = await asTwo('review');
      await Promise.all([comesUp(ada, run), comesUp(ben, run)]);
      await ada.getByLabel('Reason').fill('A script');
      await press(ada, 'Disqualify');
      await shows(card(ben), 'Disqualified by Ada: “A script”');

      await press(ben, verb);
      await comesUp(ben, next);
      expect(await notice(ben).textContent()).toBe(
        'Nothing changed. Disqualified by Ada: “A script”',
      );
      const { events } = await admin().run(run.runId);
      expect(events.at(-1).type).toBe('RunDisqualified');
    },
  );

  test('an Undo does not reverse a later ruling of the other', async () => {
    const [run] = await seed(1);
    const [ada, ben] = await asTwo(`runs/${run.runId}`);
    await follow(ada, 'Review');
    await comesUp(ada, run);
    await press(ben, 'Disqualify');
    await ben.getByLabel('Reason').fill('My own');
    await press(ada, 'Disqualify');
    await shows(notice(ada), 'The run is disqualified.');
    await admin().reinstate(run.runId, { reason: 'An appeal' });
    await confirm(ben, 'Disqualify');

    await press(ada, 'Undo');
    await shows(notice(ada), /Nothing is undone.*Disqualified by Ben: “My own”/);
    expect(await listed()).toEqual([]);
  });
});

test('a name that was typed before a sign-out is not recorded for the next admin', async () => {
  const [run] = await seed(1);
  const { page } = await open('review');
  await page.getByLabel('Your name').fill('Earlier');
  await press(page, 'Sign out');
  await signIn(page, dashboard.rig.adminToken);
  await comesUp(page, run);
  await press(page, 'Approve');
  await shows(notice(page), 'The run is approved.');
  expect((await admin().run(run.runId)).events.at(-1).metadata.actor).toBe('admin');
});

test('a refused act keeps its dialog and says why, though the refusal changes the role', async () => {
  const [{ runId }] = await seed(1);
  const { page } = await open(`runs/${runId}`);
  await press(page, 'Re-verify');
  await page.getByLabel('Reason').fill('Just in case');
  await page.evaluate(
    (token) => (sessionStorage['replayboard.adminToken'] = token),
    tokenOf('ada'),
  );
  await press(page.getByRole('dialog'), 'Re-verify');
  await shows(page.locator('#identity'), 'moderator');
  await shows(page.getByRole('dialog').getByRole('alert'), /owner/);
  expect(await page.getByLabel('Reason').inputValue()).toBe('Just in case');
});

test('Skip goes on past the first page of the queue', async () => {
  const runs = await seed(52, (n) => ({ game: 'maze', mode: `Level ${n + 1}` }));
  const { page } = await open('review');
  // The pause before each decision would make this take half a minute.
  await page.clock.install();
  const seen = new Set();
  const shown = () => card(page).locator('dd a[href^="#runs/"]').getAttribute('title');
  while (seen.size < runs.length) {
    const runId = await shown();
    expect(seen.has(runId)).toBe(false);
    seen.add(runId);
    await until(async () => {
      await page.clock.runFor(400);
      expect(await page.locator('[aria-keyshortcuts=s]').getAttribute('aria-disabled')).toBe(
        'false',
      );
    });
    await page.keyboard.press('s');
    await until(async () => expect(await shown()).not.toBe(runId));
  }
});

test('the run of a game that draws itself is played in Review', async () => {
  const run = await dashboard.rig.playRun({ game: 'starter', seed: 7 });
  const { page, problems } = await open('review');
  await comesUp(page, run);
  await card(page).frameLocator('iframe').locator('canvas').waitFor();
  await shows(card(page).locator('#time'), / \/ \d+:\d\d/);
  await press(page, 'Approve');
  await shows(page, 'Nothing is waiting for review.');
  expect(problems).toEqual([]);
});

describe('the search', () => {
  test('keeps every filter of its address, or refuses to search', async () => {
    await seed(3, (n) => ({ at: `2031-03-01T07:1${3 + n}:30Z` }));
    const { page } = await open('runs?from=2031-03-01T07:14:00Z');
    await shows(page, '2 matches');
    expect(await page.getByLabel('From (UTC)').inputValue()).toBe('2031-03-01T07:14');
    await page.getByLabel('Sort').selectOption('score');
    await until(async () => expect(await column(page, 'Score')).toEqual(['999', '998']));

    for (const [query, words] of [
      ['subject=nobody', 'No run matches.'],
      ['subject=', 'The filter “subject” of this address is blank.'],
      ['nmae=x', 'A search has no filter “nmae”.'],
    ]) {
      await page.goto(`/admin#runs?game=dial&${query}`);
      await shows(page, words);
      expect(await page.getByLabel('Select all matches').count()).toBe(0);
    }
  });

  test('takes one run from a selection of all, and the history names who was hit', async () => {
    await seed(200);
    const [ada, ben] = await asTwo('moderation');
    await ada.goto('/admin#runs?name=player&sort=score');
    await ada.getByLabel('Select all matches').check();
    await ada.getByLabel('Select run').first().uncheck();
    await shows(ada, '199 runs selected');
    await press(ada, 'Ban players');
    await confirm(ada, 'Ban', 'A ring');
    expect(await listed()).toEqual(['Player 0']);

    await shows(region(ben, 'Acts'), /199 players: (Player \d+, ){2}Player \d+ and others/);
    await follow(ben, '199 players');
    await press(ben, 'Show more');
    await until(async () => expect(new Set(await column(ben, 'Of')).size).toBe(100));
    await ben.reload();
    await until(async () => expect(await column(ben, 'Of')).toHaveLength(100));
  });
});

test('an account without runs is found by name, and a banned name without runs is marked', async () => {
  const { playerId } = await dashboard.rig.createPlayer({ name: 'Idle Ida' });
  const { page } = await open('players?name=idle');
  await admin().ban('Idle', { reason: 'Ahead of time' });
  await region(page, 'Player').getByText('banned', { exact: true }).waitFor();
  await follow(page, 'Idle Ida');
  await shows(region(page, 'Player'), playerId);
});

describe('prizes', () => {
  const TERMS = { game: 'dial', seed: 'per-run', finalize: 'manual', repeat: 'day' };
  const enter = (name, durationMs, more?) =>
    dashboard.play({ competition: 'cup' }, { name, log: '', durationMs, ...more });

  beforeEach(async () => {
    await dashboard.rig.setClock(day(1));
    await admin().competitions.create({
      slug: 'cup',
      ...TERMS,
      opensAt: day(1, 0),
      closesAt: day(1, 20),
    });
  });

  test('when the winner is disqualified, the new winner is reviewed and named', async () => {
    await enter('Cheat', 900);
    const second = { runId: await enter('Cheat', 800, { expectedScore: 1 }) };
    const honest = { runId: await enter('Honest', 700) };
    await seed(1, () => ({ name: 'Elsewhere', score: 5000 }));
    const { page, problems } = await open('competitions/cup');
    await shows(region(page, 'Rounds'), 'open');
    await dashboard.rig.setClock(day(1, 21));
    await shows(region(page, 'Rounds'), 'provisional');
    await shows(page.getByRole('list', { name: 'Top three' }), /Cheat with 900.*not reviewed/);

    await follow(region(page, 'Rounds'), 'Review');
    await shows(card(page), '900');
    expect(await column(page, 'Player')).not.toContain('Elsewhere');
    await card(page).getByRole('button', { name: 'Disqualify', disabled: false }).click();
    await comesUp(page, second);
    await press(page, 'Skip');
    await comesUp(page, honest);
    await press(page, 'Approve');
    await comesUp(page, second);

    await press(page, 'Finalize');
    const leaders = page.getByRole('dialog').getByRole('listitem');
    await until(async () =>
      expect(await leaders.allTextContents()).toEqual([
        expect.stringMatching(/^Cheat with 800.* desync not reviewed$/),
        expect.stringMatching(/^Honest with 700, \w+ +reviewed$/),
      ]),
    );
    expect(problems).toEqual([]);
  });

  test('the list shows every held round, as another admin makes them final', async () => {
    const { page } = await open('competitions');
    await dashboard.rig.setClock(day(5));
    await shows(page, 'round 4 held');
    await admin().competitions.finalize('cup', { round: 4 });
    await gone(page, 'round 4 held');
    expect(await column(page, 'Status')).toEqual(['open round 1 heldround 2 heldround 3 held']);
  });

  test('the form takes no competition that nobody could enter', async () => {
    const { page } = await open('competitions', { timezoneId: 'UTC' });
    await page.getByText('New competition').click();
    await page.getByLabel('Slug').fill('late');
    await page.getByLabel('Opens').fill('2031-02-01T10:00');
    await page.getByLabel('Closes').fill('2031-02-02T10:00');
    await press(page, 'Create competition');
    await shows(page, '“Closes” is in the past');
    await page.getByLabel('Closes').fill('2031-04-02T10:00');
    await page.getByLabel('Guests may enter').uncheck();
    await press(page, 'Create competition');
    await shows(page, 'This server has only guests');
    expect((await admin().competitions.list()).competitions).toHaveLength(1);
  });
});

test('hooks on one host are told apart, and a failing one is marked without a reload', async () => {
  const receiver = await startReceiver();
  receiver.answer = (response, { path }) => withStatus(path === '/bad' ? 500 : 204)(response);
  try {
    const create = (path) =>
      admin().webhooks.create({ url: receiver.url + path, events: ['player.banned'] });
    const [good] = [await create('/good'), await create('/bad')];
    const { page: owner } = await open('webhooks');
    const { page: ada } = await open(`webhooks/${good.id}`, { token: tokenOf('ada') });
    await shows(ada, 'Nothing has been sent yet.');
    await admin().ban('Rude', { reason: 'Rude' });
    await shows(region(ada, 'Deliveries'), 'delivered');
    await shows(owner.getByRole('row', { name: '/bad' }), 'failing');
    await shows(owner.getByRole('row', { name: '/good' }), 'enabled');
    await follow(ada, 'Webhooks');
    await until(async () => expect(new Set(await column(ada, 'Host')).size).toBe(2));
  } finally {
    receiver.stop();
  }
});

test('the stats are charted, and their filter is in the address', async () => {
  await dashboard.rig.setClock(day(3));
  await seed(3, (n) => ({ name: ['Ann', 'Bo', 'ANN'][n], at: day(n < 2 ? 1 : 2) }));
  const { page, problems } = await open('stats', { viewport: { width: 320, height: 568 } });
  await shows(region(page, 'Retention'), '50%, 1 of 2');
  expect(await page.getByRole('img').locator('canvas').count()).toBe(3);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  await page.getByLabel('Game').selectOption('surge');
  await page.reload();
  await shows(page, 'There was no verdict.');
  expect(await page.getByLabel('Game').inputValue()).toBe('surge');
  expect(problems).toEqual([]);
});
