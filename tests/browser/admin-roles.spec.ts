import { tokenOf } from '../e2e/fixtures/shared-stack';
import { confirm, press, region, shows, useDashboard } from './fixtures/admin';

const ADMIN_TOKENS = [
  `qa:viewer:${tokenOf('viewer')}`,
  `night shift:moderator:${tokenOf('moderator')}`,
  `ops:owner:${tokenOf('owner')}`,
].join();
const dashboard = useDashboard({ ADMIN_TOKENS, WEBHOOK_ALLOW_PRIVATE: 'on' });

const MODERATORS = ['Approve', 'Disqualify', 'Ban player', 'Reset name', 'Select run'];
const OWNERS = [
  ...['Re-verify', 'Erase player', 'New competition', 'Cancel competition', 'New webhook'],
  ...['Remove', 'Send a test', 'Rebuild boards', 'Re-verify all', 'Check boards', 'Watch replay'],
];

let entry, hook;
beforeAll(async () => {
  const { rig } = dashboard;
  const terms = { game: 'surge', opensAt: '2020-01-01', closesAt: '2999-01-01', seed: 'per-run' };
  await rig.client.admin.competitions.create({ slug: 'cup', ...terms });
  const player = await rig.createPlayer({ name: 'Entrant' });
  entry = await rig.playRun({ competition: 'cup', player, maxActions: 50 });
  const url = `${rig.url}/api/health`;
  hook = await rig.client.admin.webhooks.create({ url, events: ['player.erased'] });
});

test.each([
  ['viewer', 'qa', []],
  ['moderator', 'night shift', MODERATORS],
  ['owner', 'ops', [...MODERATORS, ...OWNERS]],
])('the %s is named, and is offered what they may do and no more', async (role, name, acts) => {
  const { page, problems } = await dashboard.open('overview', { token: tokenOf(role) });
  expect(await page.getByLabel('Signed in as').textContent()).toBe(name + role);
  let offered = '';
  for (const [address, sign] of [
    ['review', 'top 25'],
    ['runs', '1 match'],
    [`runs/${entry.runId}`, 'Summary'],
    ['players?name=nobody', 'none: anonymous'],
    ['competitions', 'surge'],
    ['competitions/cup', 'Download CSV'],
    ['webhooks', 'Deliveries'],
    [`webhooks/${hook.id}`, 'Nothing has been sent yet.'],
    ['maintenance', 'is serving'],
  ]) {
    await page.goto(`/admin#${address}`);
    await shows(page, sign);
    offered += await page.locator('main').ariaSnapshot();
  }
  const isOffered = (act) => new RegExp(`((button|link|checkbox) "|group: )${act}`).test(offered);
  expect([...MODERATORS, ...OWNERS].filter(isOffered)).toEqual(acts);
  expect(problems).toEqual([]);
});

test('a named admin is not asked who they are, and the history has their name', async () => {
  const { page } = await dashboard.open(`runs/${entry.runId}`, { token: tokenOf('moderator') });
  await shows(page, 'Seed withheld until the round closes');
  await press(page, 'Disqualify');
  expect(await page.getByLabel('Your name').count()).toBe(0);
  await confirm(page, 'Disqualify', 'Scripted');
  await page.goto('/admin#moderation');
  await shows(region(page, 'Acts'), 'night shift');
});
