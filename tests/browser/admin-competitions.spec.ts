import { Webhook } from 'standardwebhooks';
import { surge } from '#games';
import { startReceiver, withStatus } from '../e2e/fixtures/receiver';
import { until } from '../e2e/fixtures/until';
import {
  card,
  column,
  comesUp,
  confirm,
  download,
  fact,
  follow,
  gone,
  press,
  region,
  shows,
  useDashboard,
} from './fixtures/admin';

const PHONE = { viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true };

const dashboard = useDashboard({ WEBHOOK_ALLOW_PRIVATE: 'on' });
const { open } = dashboard;

const admin = () => dashboard.rig.client.admin;
const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
const lastEventOf = async (runId) => (await admin().run(runId)).events.at(-1);

afterEach(() => dashboard.rig.resetClock());

test('a moderator sees a copy for what it is, and works through the queue by keys', async () => {
  const { rig } = dashboard;
  const player = await rig.createPlayer({ name: 'Original' });
  await rig.client.as(player.token).openRun('surge');
  const { ticket, submission } = await rig.prepareRun({ player, seed: 7, maxActions: 200 });
  const original = await rig.client.finish(ticket.runId, submission);
  const { log, durationMs } = submission;
  const copy = await rig.playRun({ name: '<img src=x>', seed: 7, play: { log, durationMs } });
  await until(async () => {
    const { runs } = await admin().review({ game: 'surge' });
    expect(runs.map(({ copiedFrom }) => copiedFrom)).toEqual([undefined, original.runId]);
  });

  const { page, problems } = await open('review?game=surge');
  await comesUp(page, original);
  await shows(page, '2 runs to review.');
  await shows(card(page), `${surge.decodeLog(log).length} inputs`);
  await card(page).locator('.tile').first().waitFor();
  await card(page).getByRole('img', { name: 'Times between inputs' }).locator('canvas').waitFor();
  expect(await fact(card(page), 'Tickets').textContent()).toBe('2 opened, 1 dropped');
  await shows(fact(card(page), 'Pace'), 'no-receipts');

  await page.getByLabel('Reason').pressSequentially('a sound and sad run');
  await card(page).getByRole('heading', { name: 'Times between inputs' }).click();
  await page.keyboard.press('Control+d');
  await page.keyboard.press('a');
  await comesUp(page, copy);
  expect(await lastEventOf(original.runId)).toMatchObject({
    type: 'RunApproved',
    data: { reason: 'a sound and sad run' },
  });
  expect(await fact(card(page), 'Player').textContent()).toBe('<img src=x>');
  const source = fact(card(page), 'Copied from').getByRole('link');
  expect(await source.getAttribute('href')).toBe(`#runs/${original.runId}`);

  await page.keyboard.press('d');
  await shows(page, 'Nothing is waiting for review.');
  expect((await admin().run(copy.runId)).status).toBe('disqualified');
  await press(page, 'Undo');
  await comesUp(page, copy);

  await fact(card(page), 'Run').getByRole('link').click();
  await shows(region(page, 'Events'), 'Its log is the same, or nearly, as that of');
  await page.keyboard.press('d');
  await follow(page, 'History');
  await shows(region(page, 'Acts'), 'a sound and sad run');
  expect((await column(page, 'Action')).slice(0, 3)).toEqual([
    'Reinstated',
    'Disqualified',
    'Approved',
  ]);
  expect(problems).toEqual([]);
});

test('on a phone, runs are skipped and decided by touch', async () => {
  const play = (seed) => dashboard.rig.playRun({ game: 'tidehook', seed, maxActions: 300 * seed });
  await Promise.all([play(1), play(2)]);
  const [first, second] = await until(async () => {
    const { runs } = await admin().review({ game: 'tidehook' });
    expect(runs).toHaveLength(2);
    return runs;
  });

  const { page, problems } = await open('review?game=tidehook', PHONE);
  const tap = (name) => card(page).getByRole('button', { name }).tap();
  await comesUp(page, first);
  await card(page).getByRole('img', { name: 'The shaft' }).waitFor();
  expect(await overflow(page)).toBe(0);
  await tap('Skip');
  await comesUp(page, second);
  await tap('Disqualify');
  await comesUp(page, first);
  await tap('Approve');
  await shows(page, 'Nothing is waiting for review.');
  expect((await lastEventOf(first.runId)).type).toBe('RunApproved');
  expect((await lastEventOf(second.runId)).type).toBe('RunDisqualified');
  expect(problems).toEqual([]);
});

test('a competition is set up in a zone, changed, reviewed, finalized, exported and cancelled', async () => {
  const { rig } = dashboard;
  await rig.setClock('2031-03-01T00:00:00Z');
  const { page, problems } = await open('competitions', { timezoneId: 'Asia/Tokyo' });
  await page.getByText('New competition').click();
  await page.getByLabel('Slug').fill('spring-cup');
  await page.getByLabel('Game').selectOption('dial');
  await page.getByLabel('Time zone').fill('America/New York');
  await page.getByLabel('Opens').fill('2031-03-09T02:30');
  await page.getByLabel('Closes').fill('2031-03-09T17:00');
  await press(page, 'Create competition');
  await shows(page, '“Opens” is a time that daylight saving skips in America/New_York.');
  await page.getByLabel('Opens').fill('2031-03-08T18:00');
  await page.getByLabel('Closes').fill('2031-03-08T17:00');
  await page.getByLabel('Repeats').selectOption('day');
  await page.getByLabel('Attempts').fill('3');
  await page.getByLabel('Hold for review').check();
  await press(page, 'Create competition');
  await shows(page, '“Closes” must be after “Opens”.');
  await page.getByLabel('Closes').fill('2031-03-08T20:00');
  await press(page, 'Create competition');
  await shows(region(page, 'All competitions'), '2031-03-08 18:00 EST');

  await follow(page, 'spring-cup');
  await page.getByText('Change it').click();
  await page.getByLabel('Name').fill('Spring Cup');
  await page.getByLabel('Attempts').clear();
  await press(page, 'Save changes');
  await shows(region(page, 'Terms'), 'Spring Cup');
  expect(await rig.client.competition('spring-cup')).toMatchObject({
    opensAt: '2031-03-08T23:00:00.000Z',
    closesAt: '2031-03-09T01:00:00.000Z',
    timeZone: 'America/New_York',
    attempts: null,
    finalize: 'manual',
  });

  await rig.setClock('2031-03-08T23:30:00Z');
  const entry = { name: 'Winner', log: 'D0D0', durationMs: 900 };
  const runId = await dashboard.play({ competition: 'spring-cup' }, entry);
  await rig.setClock('2031-03-09T12:00:00Z');
  await until(async () => expect((await admin().review({ game: 'dial' })).total).toBe(1));
  await follow(page, 'Competitions');
  await shows(region(page, 'All competitions'), 'round 1 held');
  await follow(page, 'spring-cup');
  await shows(region(page, 'Rounds'), 'provisional');
  expect(await column(page, 'Opens')).toEqual(['2031-03-09 18:00 EDT', '2031-03-08 18:00 EST']);
  expect(await page.getByText('Change it').count()).toBe(0);

  await follow(region(page, 'Rounds'), 'Review');
  await comesUp(page, { runId });
  await shows(card(page), 'provisional winner');
  await shows(card(page), 'This page cannot read this game’s log');
  expect((await download(page, 'Download the log')).text).toBe(entry.log);
  await follow(page, 'spring-cup, round 1');
  await press(page, 'Finalize');
  await confirm(page, 'Finalize');
  await shows(region(page, 'Rounds'), `${runId.slice(0, 8)} with 900`);
  expect((await download(page, 'Download CSV')).text).toContain(runId);

  await press(page, 'Cancel competition');
  await confirm(page, 'Call off', 'No prizes left');
  await gone(page, 'Cancel competition');
  expect((await rig.client.competition('spring-cup')).status).toBe('cancelled');
  expect(problems).toEqual(Array(2).fill(expect.stringContaining('400')));
});

test('a webhook’s secret is shown once, and signs a test and its repeat', async () => {
  const receiver = await startReceiver();
  receiver.answer = withStatus(204);
  const received = receiver.requests;
  try {
    const { host } = new URL(receiver.url);
    const { page, problems } = await open('webhooks', PHONE);
    await page.getByText('New webhook').click();
    await page.getByLabel('URL').fill(`http://${host}/private-path`);
    await page.getByLabel('player.erased').check();
    await press(page, 'Create webhook');
    const secret = await region(page, 'Signing secret').locator('pre').textContent();
    await shows(region(page, 'All webhooks'), host);
    expect(await overflow(page)).toBe(0);

    await follow(page, 'Deliveries');
    await press(page, 'Send a test');
    await shows(region(page, 'Deliveries'), 'delivered');
    expect(await column(page, 'Answer')).toEqual(['204']);
    await press(page, 'Send again');
    await until(() => expect(received).toHaveLength(2));
    for (const { body, headers } of received) {
      expect(new Webhook(secret).verify(body, headers)).toMatchObject({ type: 'webhook.test' });
      expect(headers['webhook-id']).toBe(received[0].headers['webhook-id']);
    }

    await page.goBack();
    await shows(region(page, 'All webhooks'), host);
    expect(await page.content()).not.toMatch(/whsec_|private-path/);
    await press(page, 'Rotate secret');
    await confirm(page, 'Rotate');
    const rotated = await region(page, 'Signing secret').locator('pre').textContent();
    expect(rotated).toMatch(/^whsec_/);
    expect(rotated).not.toBe(secret);
    await press(page, 'Remove');
    await confirm(page, 'Remove');
    await shows(page, 'There are none yet.');
    expect(problems).toEqual([]);
  } finally {
    receiver.stop();
  }
});
