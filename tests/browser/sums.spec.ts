import { join } from 'node:path';
import { isCountry } from '#dto';
import { confirm, follow, region, signIn as signInAsAdmin } from './fixtures/admin';
import { cutOff, namesIn, newTab, phone, press, shows, signIn, useArcade } from './fixtures/arcade';

const arcade = useArcade({ GAME_MODULES: join(__dirname, '../studio/fixtures/rally.cjs') });

it('an admin makes boards that add up, and a player finds their sum, team and country there', async () => {
  const { stack } = arcade;
  const ann = await stack.createPlayer({ name: 'Ann' });
  const bob = await stack.createPlayer({ name: 'Bob', team: '<b>Blue' });

  const { page: desk } = await arcade.open('/admin#boards');
  await signInAsAdmin(desk, stack.adminToken);
  await desk.getByText('New board').click();
  await desk.getByLabel('Slug').fill('laps');
  await desk.getByLabel('Game').selectOption('rally');
  await desk.getByLabel('Modes').fill('dune, ice');
  await press(desk, 'Create board');
  await shows(desk, 'rally v2, 2 modes');
  await desk.goto(`/admin#players?playerId=${ann.playerId}`);
  await desk.getByLabel('Team').fill('Red');
  await press(desk, 'Set team');
  await shows(desk, 'from now on');

  const terms = { game: 'rally', score: 'points', points: [1000, 5], by: 'team' };
  await stack.client.admin.boards.create({ slug: 'clans', name: 'Clan cup', ...terms });
  await stack.seedScores(
    [ann, bob].flatMap((player, n) =>
      ['dune', 'ice'].map((mode) => ({ game: 'rally', mode, player, score: 41_000 + n })),
    ),
  );

  const { page, problems } = await arcade.visit(phone(360, 640));
  await signIn(page, ann);
  await page.getByLabel('Country').selectOption('SE');
  await press(page, 'Set country');
  await shows(page, 'that country’s boards');
  await page.goto('/games/rally');
  await follow(page, 'Clan cup');
  await shows(page, 'Among 2 teams.');
  expect(await page.locator('.rows li').allTextContents()).toEqual([
    '1Red1 member2,000',
    '2<b>Blue1 member10',
  ]);

  await page.click('.rows .who');
  await page.waitForSelector('#board-title:text-is("Rally · dune")');
  await page.getByRole('button', { name: 'bog' }).click();
  await shows(page, 'This team has no runs on this board.');

  await follow(page, 'laps');
  await shows(page, '1:22.002');
  const codes = await page
    .locator('option[value]')
    .evaluateAll((all) => all.map(({ value }) => value));
  expect([codes.length, codes.filter((code) => !isCountry(code))]).toEqual([251, ['']]);
  await page.getByLabel('Country').selectOption('SE');
  await shows(page, 'Among 1 player.');
  expect(await namesIn(page, '.rows')).toEqual(['Ann']);
  expect(await cutOff(page)).toEqual([]);

  await page.click('.rows .run');
  await shows(region(page, 'Runs that count'), 'made of 2 runs');
  await shows(region(page, 'Sums'), 'with Red');
  expect(await cutOff(page)).toEqual([]);
  // An account's page asks whether its name has anonymous runs too.
  expect(problems.filter((problem) => !problem.includes('404'))).toEqual([]);

  const record = await newTab(page, `/players?playerId=${bob.playerId}`);
  await stack.client.admin.setTeam({ playerId: bob.playerId }, 'w'.repeat(100));
  await record.reload();
  await shows(record, 'w'.repeat(100));
  expect(await cutOff(record)).toEqual([]);
  await record.close();

  await page.goto('/games/rally?board=laps');
  await shows(page, '1:22.002');
  await desk.goto('/admin#boards');
  await press(desk.locator('[data-id=laps]'), 'Delete');
  await confirm(desk, 'Delete');
  expect((await stack.client.boards()).boards).toMatchObject([{ slug: 'clans' }]);
  await shows(page, 'This board has been deleted');
  expect(await namesIn(page, '.board')).toEqual([]);
  await stack.client.admin.boards.create({ slug: 'laps', ...terms, by: 'player' });
  await page.waitForSelector('.rows .run:has-text("2,000")');
});

it('a sum beyond 2^53 shows its every digit, on a phone too', async () => {
  const { stack } = arcade;
  const score = Number.MAX_SAFE_INTEGER;
  await stack.client.admin.boards.create({ slug: 'vast', game: 'surge', score: 'total' });
  await stack.seedScores([1, 2, 3].map(() => ({ name: 'Croesus', score })));

  const { page } = await arcade.visit(phone(360, 640));
  await page.goto('/games/surge');
  await follow(page, 'vast');
  await shows(page, '27,021,597,764,222,973');
  const name = page.locator('.rows bdi.name');
  expect(await name.evaluate((each) => each.scrollWidth - each.clientWidth)).toBe(0);
  expect(await cutOff(page)).toEqual([]);
  await page.click('.rows .run');
  await shows(region(page, 'Sums'), '27,021,597,764,222,973');
  expect(await cutOff(page)).toEqual([]);
});
