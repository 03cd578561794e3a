import { createHmac } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import {
  inPhase,
  loseReplies,
  newTab,
  numberIn,
  playSurge,
  press,
  refusal,
  shows,
  signedInAs,
  until,
  useArcade,
} from './fixtures/arcade';

const unfold = (page, title) => page.locator('summary', { hasText: title }).click();

async function claim(page, name) {
  await page.getByLabel('Name', { exact: true }).fill(name);
  await press(page, 'Claim');
}

async function replaceKey(page) {
  page.once('dialog', (dialog) => dialog.accept());
  await press(page, 'Replace the key');
}

const storedToken = (page) =>
  page.evaluate('JSON.parse(localStorage["replayboard.account"]).token');

/** A tab that hears nothing of the others, as one does that the browser has frozen. */
async function deafTab(page, path) {
  const tab = await page.context().newPage();
  await tab.addInitScript(() =>
    addEventListener('storage', (event) => event.stopImmediatePropagation()),
  );
  await tab.goto(path);
  return tab;
}

async function playAndPost(page) {
  await page.goto('/surge');
  const score = await playSurge(page);
  await page.click('#end');
  expect(await numberIn(page, '.verified-score')).toBe(score);
}

describe('a guest', () => {
  const arcade = useArcade();

  async function claimed(name) {
    const visit = await arcade.open('/players');
    await claim(visit.page, name);
    await shows(visit.page, 'This is your account.');
    await unfold(visit.page, 'Move to another device');
    const link = await visit.page.getByLabel('Your sign-in link').inputValue();
    return { ...visit, link, token: link.split('#key=')[1] };
  }

  it('claims a name, plays, renames and erases', async () => {
    const { client } = arcade.stack;
    await arcade.stack.playRun({ name: 'Mara', maxActions: 50 });
    const { page, token } = await claimed('Mara');
    const { playerId } = await client.as(token).me.get();
    await playAndPost(page);
    await signedInAs(page, 'Mara');

    const maras = page.locator('.rows li:has(bdi:text-is("Mara"))');
    await page.waitForSelector('.rows .you .mark.account');
    await page.waitForSelector('.neighbours .you .mark.account');
    expect(await maras.count()).toBe(2);
    expect(await maras.locator('.mark.anonymous').count()).toBe(1);

    await page.click('.rows .you .who');
    expect(new URL(page.url()).search).toBe(`?playerId=${playerId}`);
    await page.getByRole('row', { name: /All time #\d+ of/ }).waitFor();
    const board = await newTab(page, '/surge');
    await unfold(page, 'Erase my account');
    await shows(page, 'See those of Mara.');
    await unfold(page, 'Erase my account');
    await page.getByLabel('Name', { exact: true }).fill('Marit');
    await press(page, 'Rename');
    await shows(page, 'Renamed.');
    await signedInAs(board, 'Marit');
    await board.waitForSelector('.rows .you bdi:text-is("Marit")');

    await unfold(page, 'Your data');
    const [file] = await Promise.all([page.waitForEvent('download'), press(page, 'Download')]);
    expect(JSON.parse(await readFile(await file.path(), 'utf8')).player.name).toBe('Marit');

    await unfold(page, 'Erase my account');
    await press(page, 'Erase for good');
    await shows(page, 'have been erased');
    await signedInAs(board, 'Your name');
    await board.waitForSelector('.rows bdi:text-is("Marit")', { state: 'detached' });
    expect(await page.evaluate('Object.keys(localStorage)')).toEqual([]);
    await expect(client.as(token).me.get()).rejects.toMatchObject({ code: 'unauthorized' });
    const { scores } = await client.scores();
    expect(scores.filter((row) => /^Mar/.test(row.name))).toMatchObject([{ playerId: null }]);
  });

  it('claims a name before posting, so that an erasure takes that run too', async () => {
    const { page } = await arcade.open('/surge');
    await playSurge(page);
    await page.click('#end');
    await page.getByLabel('Your name').fill('Quick');
    await press(page, 'Claim name and post');
    await page.waitForSelector('.rows .you .mark.account');
    await page.goto('/players');
    await unfold(page, 'Erase my account');
    await press(page, 'Erase for good');
    await shows(page, 'have been erased');
    expect((await arcade.stack.client.scores({ q: 'Quick' })).total).toBe(0);
  });

  it('is told that runs from before the claim outlast an erasure', async () => {
    const { page } = await arcade.open('/surge');
    await playSurge(page);
    await page.evaluate('surge.post("Early")');
    await page.goto('/players');
    await claim(page, 'Later');
    await unfold(page, 'Erase my account');
    await shows(page, 'See those of Early.');
    await press(page, 'Erase for good');
    await shows(page, 'have been erased. Runs that were posted anonymously');
  });

  it('keeps their key through a claim and a sign-out that were left open in other tabs', async () => {
    const { page } = await arcade.open('/players');
    const claiming = await deafTab(page, '/players');
    await claiming.getByLabel('Name', { exact: true }).fill('Usurper');
    await claim(page, 'First');
    await signedInAs(page, 'First');
    const leaving = await deafTab(page, '/players');
    await unfold(leaving, 'Sign out');
    await unfold(page, 'Sign out');
    await press(page, 'Sign out here');
    await claim(page, 'Second');
    await signedInAs(page, 'Second');
    const token = await storedToken(page);

    await press(claiming, 'Claim');
    await shows(claiming, 'Another tab has signed in or out');
    await press(leaving, 'Sign out here');
    await shows(leaving, 'Another tab has signed in or out');
    expect(await storedToken(page)).toBe(token);
  });

  it('has the same key in every tab, and leaves the next person nothing', async () => {
    const { page, link } = await claimed('Sharer');
    const other = await newTab(page, '/players');
    await press(page, 'Replace the key');
    expect(await page.getByLabel('Your sign-in link').inputValue()).toBe(link);
    await replaceKey(page);
    await shows(page, 'This is your new link.');
    const token = await storedToken(page);
    expect(link).not.toContain(token);
    await until(other, `document.querySelector('[readonly]')?.value.endsWith('${token}')`);

    const game = await newTab(page, '/surge');
    await game.route('**/finish', (route) => route.abort());
    await playSurge(game);
    await game.click('#end');
    await shows(game, 'Your run is kept.');
    await page.evaluate(() => {
      const run = { runId: 'earlier', gameName: 'Surge', play: {}, score: 5 };
      localStorage.setItem('replayboard.run.earlier', JSON.stringify(run));
    });
    await shows(game, '1 run to post');
    await unfold(page, 'Sign out');
    await press(page, 'Sign out here');
    await shows(other, 'Claim a name');
    expect(await other.locator('[readonly]').count()).toBe(0);
    await shows(game, 'has been signed out');
    await game.reload();
    await game.waitForSelector('.board.live');
    expect(await game.locator('.tray section').count()).toBe(0);
  });

  it('loses nothing with the replies to a claim and to a new key', async () => {
    const { client } = arcade.stack;
    const { page } = await arcade.open('/players');
    const lost = async (url, act) => {
      await loseReplies(page, url);
      await Promise.all([
        page.waitForEvent('requestfailed', (request) => request.method() === 'POST'),
        act(),
      ]);
      await page.goto('about:blank');
      await page.unrouteAll({ behavior: 'ignoreErrors' });
      await page.goto('/players');
    };
    await lost('**/api/players', () => claim(page, 'Unlucky'));
    await signedInAs(page, 'Unlucky');
    const old = await storedToken(page);

    await unfold(page, 'Move to another device');
    await lost('**/api/me/token', () => replaceKey(page));
    await until(page, `document.querySelector('[readonly]')?.value`);
    await expect(client.as(old).me.get()).rejects.toMatchObject({ code: 'unauthorized' });
    expect((await client.as(await storedToken(page)).me.get()).name).toBe('Unlucky');
  });

  it('who erases the account on one device leaves its name on no other', async () => {
    const { page, token } = await claimed('Vanisher');
    await arcade.stack.client.as(token).me.erase();
    await page.goto('/surge');
    await signedInAs(page, 'Signed out');
    expect(await page.evaluate('JSON.stringify(localStorage)')).not.toContain('Vanisher');
  });

  it('has the account’s controls while the boards are down', async () => {
    const { page } = await claimed('Patient');
    await page.route('**/api/players?*', (route) => route.fulfill(refusal(503, 'unavailable')));
    await page.reload();
    await shows(page, 'The server is busy or restarting.');
    await page.getByLabel('Name', { exact: true }).fill('Impatient');
    await press(page, 'Rename');
    await signedInAs(page, 'Impatient');
  });

  it('is told when a name looks like one that is taken', async () => {
    await arcade.stack.client.createGuest({ name: 'Tara' });
    const { page } = await arcade.open('/players');
    await claim(page, 'T\u0430ra');
    await shows(page, 'That name is taken');
  });

  it('moves to another device by a link, which signs in only when asked', async () => {
    const { link, token } = await claimed('Rover');
    const { page, requests } = await arcade.open(link);
    await shows(page, 'Sign in on this device');
    expect(page.url()).not.toContain(token);
    expect(await page.evaluate('localStorage.length')).toBe(0);

    await press(page, 'Sign in');
    await signedInAs(page, 'Rover');
    expect(requests.filter((request) => request.includes(token))).toEqual([]);
  });

  it('signs in with a pasted link, and is told when a key is wrong', async () => {
    const { link } = await claimed('Paster');
    const { page } = await arcade.open('/players');
    for (const wrong of [link.slice(0, -2), 'my nåme']) {
      await page.getByLabel('Key or link').fill(wrong);
      await press(page, 'Sign in');
      await shows(page, 'That key does not work.');
    }
    await page.getByLabel('Key or link').fill(` ${link.slice(0, 50)} ${link.slice(50)} `);
    await press(page, 'Sign in');
    await signedInAs(page, 'Paster');
  });

  it('whose key was replaced is told so, and never plays anonymously unawares', async () => {
    const { page: first } = await claimed('Moved');
    const { page } = await arcade.open('/surge', {
      storageState: await first.context().storageState(),
    });
    await replaceKey(first);
    await shows(first, 'This is your new link.');

    await page.click('#play');
    await shows(page, 'You have been signed out');
    await signedInAs(page, 'Signed out');
    await page.click('#play');
    await inPhase(page, 'playing');
    await page.goto('/players');
    await shows(page, 'You are no longer signed in.');
    await playAndPost(first);
    await signedInAs(first, 'Moved');
  });

  it('has runs that anyone can page through, and controls that only they see', async () => {
    const player = await arcade.stack.createPlayer({ name: 'Busy' });
    const finish = async (client) =>
      client.finish((await client.openRun()).runId, {
        name: 'Busy',
        log: 'D0L0R0D0L0R0',
        durationMs: 1,
      });
    const { page } = await arcade.visit();
    for (const [client, query] of [
      [player.client, `playerId=${player.playerId}`],
      [arcade.stack.client, 'name=Busy'],
    ]) {
      await Promise.all(Array.from({ length: 22 }, () => finish(client)));
      await page.goto(`/players?${query}`);
      await press(page, 'Older');
      await page.reload();
      await until(page, 'document.querySelectorAll("[aria-label=Runs] .run").length === 2');
      expect(await page.locator('input').count()).toBe(0);
    }
    await page.goto('/players?name=Nobody');
    await shows(page, 'No anonymous player of that name');
  });
});

describe('a server that has no guests and requires a sign-in', () => {
  const SECRET = 'a-secret-that-only-this-test-and-its-server-know';
  const CLAIMS = { iss: 'studio', aud: 'replayboard', sub: 'u1', name: 'Studio Sam' };
  const arcade = useArcade({
    GUEST_ACCOUNTS: 'off',
    REQUIRE_SIGN_IN: 'on',
    AUTH_JWT_SECRET: SECRET,
    AUTH_ISSUER: CLAIMS.iss,
    AUTH_AUDIENCE: CLAIMS.aud,
    AUTH_NAME_CLAIM: 'name',
  });

  function studioToken() {
    const parts = [{ alg: 'HS256' }, { ...CLAIMS, exp: Math.floor(Date.now() / 1000) + 3600 }];
    const body = parts
      .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
      .join('.');
    return `${body}.${createHmac('sha256', SECRET).update(body).digest('base64url')}`;
  }

  it('leads a visitor to sign in, offers no claim, and takes the studio’s token', async () => {
    const { page } = await arcade.open('/surge');
    await page.click('#play');
    await shows(page, 'ranks only players who have signed in');
    await page.getByRole('link', { name: 'Sign in' }).click();
    await shows(page, 'does not give out new names');
    expect(await page.getByRole('button', { name: 'Claim' }).count()).toBe(0);

    await page.getByLabel('Key or link').fill(studioToken());
    await press(page, 'Sign in');
    await signedInAs(page, 'Studio Sam');
    await playAndPost(page);
  });
});
