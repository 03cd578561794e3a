import { createHmac } from 'node:crypto';
import { until } from '../e2e/fixtures/until';
import {
  column,
  confirm,
  follow,
  gone,
  press,
  region,
  shows,
  signIn,
  STUDIO_SECRET,
  useDashboard,
} from './fixtures/admin';

const MARKUP = '<img src=x>';
const PHONE = { viewport: { width: 320, height: 568 } };

const dashboard = useDashboard();
const { open, listed } = dashboard;

const play = async (name, score = 500) => (await dashboard.rig.score(name, score)).runId;
const playAs = (token) => dashboard.play('dial', { log: '', durationMs: 500 }, token);
const playMany = (count, nameOf) =>
  Promise.all(Array.from({ length: count }, (_, index) => play(nameOf(index), 100 + index)));
const tick = (page, runId) => page.getByLabel(`Select run ${runId.slice(0, 8)}`);

async function search(page, text) {
  await page.getByLabel('Name or run id').fill(text);
  await press(page, 'Search');
}

async function find(page, by, text) {
  await page.getByLabel('Find by').selectOption(by);
  await page.getByLabel('Name, id or subject').fill(text);
  await press(page, 'Find');
}

function studioToken(claims) {
  const exp = Math.floor(Date.now() / 1000) + 600;
  const signed = [{ alg: 'HS256' }, { ...claims, exp }]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${signed}.${createHmac('sha256', STUDIO_SECRET).update(signed).digest('base64url')}`;
}

describe('signing in', () => {
  test('only the right token signs in, and it stays out of addresses', async () => {
    const { adminToken } = dashboard.rig;
    const { page, requests, problems } = await dashboard.visit();
    await page.goto('/admin');
    await signIn(page, 'wrong');
    await shows(page, 'That is not the admin token.');
    expect(await page.evaluate(() => sessionStorage.length)).toBe(0);

    await signIn(page, ` ${adminToken} `);
    await region(page, 'Verifiers').getByRole('progressbar').waitFor();
    expect(await page.locator('canvas').count()).toBe(4);
    await page.reload();
    await shows(region(page, 'Backlog'), '0 waiting');
    expect([...requests, page.url()].join()).not.toContain(adminToken);
    expect(problems).toEqual([expect.stringContaining('401')]);

    await page.evaluate(() => sessionStorage.setItem('replayboard.adminToken', 'an-old-token'));
    await shows(page, 'The admin token has changed.');
    expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
  });

  test('after sign-out, Forward and Back show nothing of a withdrawn run', async () => {
    const runId = await play('Withdrawn');
    await dashboard.rig.client.admin.disqualify(runId, { reason: 'A secret' });
    const { page } = await open(`runs/${runId}`);
    await follow(page, 'Watch replay');
    await shows(page, 'Withdrawn');
    await page.goBack();
    await press(page, 'Sign out');

    await page.goForward();
    await shows(page, /disqualified/i);
    expect(await page.locator('body').innerText()).not.toContain('Withdrawn');
    await page.goBack();
    await page.getByLabel('Admin token').waitFor();
    expect(await page.locator('body').innerText()).not.toMatch(/Withdrawn|A secret/);
  });
});

describe('the search', () => {
  test('counts, sorts by score, and takes an exact name, a short id and times in UTC', async () => {
    const [best] = [await play('Finn', 900), await play('Finnegan', 100), await play('FINN', 300)];
    await play('12345678', 7);
    const { page, problems } = await open('runs', { timezoneId: 'Asia/Kolkata' });
    const scores = (...expected) =>
      until(async () => expect(await column(page, 'Score')).toEqual(expected));

    await search(page, 'finn');
    await shows(page, '3 matches');
    await scores('300', '100', '900');
    await page.getByLabel('Sort').selectOption('score');
    await scores('900', '300', '100');
    await page.getByLabel('Exact name').check();
    await scores('900', '300');
    await page.goBack();
    await scores('900', '300', '100');

    await search(page, ` ${best.slice(0, 8).toUpperCase()}`);
    await scores('900');
    await search(page, '12345678');
    await scores('7');

    const inMinutes = (minutes) =>
      new Date(Date.now() + minutes * 60_000).toISOString().slice(0, 16);
    await page.getByText('More filters').click();
    await page.getByLabel('From (UTC)').fill(inMinutes(5));
    await press(page, 'Search');
    await shows(page, 'No run matches.');
    await page.getByLabel('From (UTC)').fill(inMinutes(-10));
    await page.getByLabel('Before (UTC)').fill(inMinutes(5));
    await press(page, 'Search');
    await scores('7');
    await page.getByLabel('Before (UTC)').fill(inMinutes(-8));
    await press(page, 'Search');
    await shows(page, 'No run matches.');
    expect(problems).toEqual([]);
  });

  test('Back returns to the same row and ticks, though new runs have pushed them down', async () => {
    await playMany(70, () => 'Scroller');
    const { page } = await open('runs?name=scroller');
    await press(page, 'Show more');
    const shortId = await page.locator('tbody tr').nth(60).locator('a').first().textContent();
    const link = page.getByRole('link', { name: shortId });
    await tick(page, shortId).check();
    const { y } = await link.boundingBox();
    await link.click();
    await region(page, 'Summary').waitFor();
    await playMany(45, () => 'Scroller');

    await page.goBack();
    await shows(page, '115 matches');
    await until(async () => expect(Math.abs((await link.boundingBox()).y - y)).toBeLessThan(2));
    expect(await tick(page, shortId).isChecked()).toBe(true);
  });
});

describe('acts on runs', () => {
  test('a disqualified run leaves the public board, until it is reinstated', async () => {
    const [runId] = [await play('Cheater'), await play('Honest')];
    const { page, problems } = await open('runs');
    await search(page, 'CHEAT');
    await shows(page, /^1 match$/);
    await follow(page, runId.slice(0, 8));
    await region(page, 'Summary').waitFor();
    await press(page, 'Disqualify');
    await press(page.getByRole('dialog'), 'Disqualify');
    expect(await page.getByRole('dialog').locator('input:invalid').count()).toBe(1);
    await confirm(page, 'Disqualify', 'Played by a script');
    await shows(region(page, 'Events'), 'Played by a script');
    expect(await listed()).toContain('Honest');
    expect(await listed()).not.toContain('Cheater');

    await press(page, 'Reinstate');
    await confirm(page, 'Reinstate', 'A mistake');
    expect(await listed()).toContain('Cheater');
    expect(problems).toEqual([]);
  });

  test('200 runs under 50 names are banned by one call, and return by one undo', async () => {
    await playMany(200, (index) => `buy-gold-${index % 50}`);
    const { page, requests, problems } = await open('runs?name=buy-gold');
    await page.getByLabel('Select all matches').check();
    await shows(page, '200 runs selected');
    await press(page, 'Ban players');
    await shows(page, 'This touches 50 players with 200 runs.');
    expect(await listed('buy-gold')).toHaveLength(200);
    const before = requests.length;
    await confirm(page, 'Ban', 'Gold spam');
    await shows(page, 'Banned 50 players with 200 runs.');
    expect(requests.slice(before).filter((each) => each.startsWith('POST'))).toEqual([
      'POST /api/admin/bulk',
    ]);
    expect(await listed('buy-gold')).toEqual([]);

    await follow(page, 'History');
    const act = page.getByRole('row').filter({ hasText: 'Gold spam' });
    await shows(act, '50 players');
    expect(await act.count()).toBe(1);
    await press(act, 'Undo');
    await confirm(page, 'Undo', 'They were real');
    await shows(act, 'undone');
    expect(await listed('buy-gold')).toHaveLength(200);
    expect(problems).toEqual([]);
  });

  test('only the ticked rows are disqualified, and the notice undoes it', async () => {
    const [spared] = await playMany(3, (index) => `Ticked ${index}`);
    const { page, problems } = await open('runs?name=ticked', PHONE);
    await page.getByLabel('Select all matches').check();
    await tick(page, spared).uncheck();
    await press(page, 'Disqualify');
    await shows(page, 'This touches 2 runs of 2 players.');
    await confirm(page, 'Disqualify', 'Scripts');
    expect(await listed('Ticked')).toEqual(['Ticked 0']);
    await until(async () =>
      expect((await column(page, 'Status')).sort()).toEqual([
        'disqualified',
        'disqualified',
        'verified',
      ]),
    );

    await press(page, 'Undo');
    await confirm(page, 'Undo', 'Too hasty');
    expect(await listed('Ticked')).toHaveLength(3);
    expect(problems).toEqual([]);
  });

  test('an act whose answer is lost reads as unknown, then as done, and happens once', async () => {
    await playMany(2, () => 'Unheard');
    const { page } = await open('runs?name=unheard&status=verified');
    await page.getByLabel('Select all matches').check();
    await press(page, 'Disqualify');
    await shows(page, 'This touches 2 runs');

    const keys = [];
    let losing = true;
    await page.route('**/api/admin/bulk', async (route) => {
      keys.push(route.request().headers()['idempotency-key']);
      const response = await route.fetch();
      await (losing ? route.abort('timedout') : route.fulfill({ response }));
    });
    await confirm(page, 'Disqualify', 'Lost on the way');
    await follow(page, 'History');
    await shows(page, 'Disqualify the selected runs: the outcome is unknown');
    losing = false;
    await shows(page, 'Disqualify the selected runs: Disqualified 2 runs of 1 player.');
    await shows(region(page, 'Acts'), 'Lost on the way');
    expect(
      (await column(page, 'Reason')).filter((text) => text === 'Lost on the way'),
    ).toHaveLength(1);
    expect(keys.length).toBeGreaterThan(1);
    expect(new Set(keys).size).toBe(1);
  });
});

describe('acts on players', () => {
  test('on a phone, a ban says who made it and why, and names and reasons stay text', async () => {
    await playMany(2, () => MARKUP);
    const { page, problems } = await open('players', PHONE);
    const reason = `<b>${'long'.repeat(50)}</b>`;
    await find(page, 'Name', MARKUP);
    await press(page, 'Ban player');
    await shows(page, 'This touches 2 runs.');
    await page.getByLabel('Your name').fill('night shift');
    await confirm(page, 'Ban', reason);
    const ban = region(page, 'Banned now').locator('tr', { hasText: MARKUP });
    await ban.waitFor();
    expect((await ban.locator('td').allTextContents()).slice(0, 3)).toEqual([
      MARKUP,
      'night shift',
      reason,
    ]);
    expect(await listed(MARKUP)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);

    await press(ban, 'Unban');
    await confirm(page, 'Unban', 'Appealed');
    await ban.waitFor({ state: 'detached' });
    expect(await listed(MARKUP)).toHaveLength(2);
    await follow(page, 'History');
    await shows(page, 'Appealed');
    expect((await page.locator('td').allTextContents()).slice(0, 4)).toEqual([
      'Unbanned',
      MARKUP,
      'Appealed',
      'night shift',
    ]);
    expect(await page.locator('main img, main b').count()).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    expect(problems).toEqual([]);
  });

  test('a ban that matches nobody says so, before and after', async () => {
    const { page } = await open('players?name=Cheatr');
    await press(page, 'Ban player');
    await shows(page.getByRole('dialog'), 'This matches nobody');
    await confirm(page, 'Ban', 'A slip');
    expect(await page.locator('#notice').textContent()).toMatch(/^No run matched/);
  });

  test('an account is marked, and is renamed and banned apart from its anonymous namesake', async () => {
    const { token, playerId } = await dashboard.rig.client.createGuest({ name: 'Rude' });
    await play('Rude');
    await playAs(token);
    const { page, problems } = await open('runs?name=rude');
    await shows(page, '2 matches');
    await until(async () => expect(await column(page, 'Player')).toEqual(['Rudeaccount', 'Rude']));
    await page.getByRole('link', { name: 'Rude' }).first().click();
    await shows(region(page, 'Player'), playerId);

    await press(page, 'Reset name');
    await confirm(page, 'Reset', 'Offensive');
    const { name } = await dashboard.rig.client.as(token).me.get();
    expect(name).not.toBe('Rude');
    await shows(region(page, 'Player'), name);
    expect(await listed(name)).toEqual([name]);

    await press(page, 'Ban player');
    await confirm(page, 'Ban', 'Still at it');
    await shows(region(page, 'Banned now'), name);
    expect([await listed(name), await listed('Rude')]).toEqual([[], ['Rude']]);
    await follow(page, 'History');
    await shows(region(page, 'Acts'), 'Offensive');
    expect((await column(page, 'Action')).slice(0, 2)).toEqual(['Banned', 'Name reset']);
    expect(problems).toEqual([]);
  });

  test('a studio’s player is found by subject or id, and erased only once that is acknowledged', async () => {
    const token = studioToken({ sub: 'steam|7656 11', name: 'Forgotten' });
    const runId = await playAs(token);
    const { playerId } = await dashboard.rig.client.as(token).me.get();
    await dashboard.rig.client.admin.reverify(runId, { reason: 'Forgotten asked' });
    const { page } = await open('players');
    await find(page, 'Account id', playerId);
    await shows(region(page, 'Player'), 'Forgotten');
    await find(page, 'Subject', 'steam|nobody');
    await shows(page, 'No account has this subject');
    await find(page, 'Subject', 'steam|7656 11');
    await shows(region(page, 'Player'), playerId);

    await press(page, 'Erase player');
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Reason').fill('Their request');
    await press(dialog, 'Erase');
    expect(await dialog.locator('input:invalid').count()).toBe(1);
    await dialog.getByLabel('this cannot be undone').check();
    await confirm(page, 'Erase');
    await gone(region(page, 'Player'), 'Forgotten');
    expect(await listed('Forgotten')).toEqual([]);

    await follow(page, 'History');
    await shows(region(page, 'Acts'), 'Their request');
    expect((await column(page, 'Action')).slice(0, 2)).toEqual(['Erased', 'Re-verification']);
    expect((await column(page, 'Of')).slice(0, 2)).toEqual([
      `the account ${playerId.slice(0, 8)}`,
      'a run of an erased player',
    ]);
    expect(await page.locator('body').innerText()).not.toContain('Forgotten');
  });
});
