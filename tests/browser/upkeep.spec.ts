import { join } from 'node:path';
import { confirm, press, region, shows, useDashboard } from './fixtures/admin';

const dashboard = useDashboard({
  GAME_MODULES: join(__dirname, '../studio/fixtures/asked-scores.cjs'),
});

async function jump(name, log) {
  const { client } = dashboard.rig;
  return client.finish((await client.openRun('jump')).runId, { name, log });
}

test('a moderator allows a hidden name, and refuses a word', async () => {
  await jump('Dick Smith', '1250');
  const { page, problems } = await dashboard.open('names');
  await shows(region(page, 'Hidden names'), /^Player [\da-f]{8}$/);
  await press(region(page, 'Hidden names'), 'Allow');
  await confirm(page, 'Allow', 'A real name');
  await shows(page, 'No name is hidden.');
  await page.getByLabel('Words, with commas between').fill('griefer, spammer');
  await press(page, 'Add');
  await confirm(page, 'Refuse', 'A test');
  await shows(region(page, 'Words'), 'spammer');
  expect(problems).toEqual([]);
});

test('an owner prunes, and the pages say that the run has no replay', async () => {
  const { runId } = await jump('Ann', '-5');
  const best = await jump('Ann', '300');
  await dashboard.rig.advanceClock(31 * 86_400_000);
  const { page } = await dashboard.open('maintenance');
  await shows(region(page, 'Disk'), /^input logs$/);
  await page.getByLabel('Keep each board’s top').fill('0');
  await press(page, 'Prune logs');
  await shows(page, 'This deletes 1 input log');
  await page.getByLabel('I know that this cannot be undone').check();
  await press(page.getByRole('dialog'), 'Prune');
  await shows(page, 'Pruned 1 input log');

  await dashboard.rig.client.admin.disqualify(best.runId, { reason: 'A test' });
  await page.goto('/admin#review');
  await shows(page, '-0.05 m');
  await shows(page, 'no replay');
  await page.goto(`/runs/${runId}`);
  await shows(page, 'This run has no replay');
});
