import { createHmac } from 'node:crypto';
import { join } from 'node:path';
import { Client } from 'pg';
import { SUM_LIMITS } from '#contracts';
import { Random } from '#games';
import { periodsOf } from '../../tools/harness/plain-sort';
import { plainSums } from '../../tools/harness/plain-sums';
import { CLI, succeed } from '../../tools/stack/fixtures/commands';
import { call } from '../e2e/fixtures/gateway-calls';
import { collect, pagedRows } from '../e2e/fixtures/plain-sort';
import { settle } from '../e2e/fixtures/settle';
import { until } from '../e2e/fixtures/until';
import { startJumpRig } from './fixtures/jump-rig';

const SECRET = 'a secret that is long enough for HS256';
const [SERVER, MODERATOR] = ['server', 'moderator'].map((role) => role.padEnd(16, '-'));
const MODES = ['dune', 'ice', 'bog'];
const why = { reason: 'A test' };

let rig, client, admin;
beforeAll(async () => {
  rig = await startJumpRig({
    GAME_MODULES: ['arena', 'rally'].map((game) => join(__dirname, `fixtures/${game}.cjs`)).join(),
    ADMIN_TOKENS: `backend:server:${SERVER},night:moderator:${MODERATOR}`,
    AUTH_JWT_SECRET: SECRET,
    AUTH_TEAM_CLAIM: 'clan',
  });
  ({ client } = rig);
  ({ admin } = client);
});
afterEach(() => rig.reset());
afterAll(() => rig?.stop());

const play = async (who, mode, score, game = 'arena', rulesVersion?) =>
  (await rig.jump(who, score, { game, mode, rulesVersion })).runId;
const cli = (line) =>
  succeed(process.execPath, [CLI, ...line.split(' ')], {
    env: { REPLAYBOARD_URL: rig.url, ADMIN_TOKEN: rig.adminToken },
  });
const lineOf = ({ name, team, score, members }) =>
  `${name ?? team} ${score}${members ? ` of ${members}` : ''}`;
const lines = async (query) => (await client.scores(query)).scores.map(lineOf);
const players = (teams) =>
  Promise.all(Object.entries(teams).map(([name, team]) => rig.createPlayer({ name, team })));

test('each kind adds up the runs that exist, and follows every ruling', async () => {
  const first = await play('Ann', 'dune', 50);
  for (const run of [
    ['Ann', 'dune', 20],
    ['Ann', 'ice', -5],
    ['Bob', 'dune', 30],
    ['Bob', 'ice', 15],
    ['Cy', 'dune', 1],
  ])
    await play(...run);
  for (const score of ['best', 'latest', 'total', 'points']) {
    const points = score === 'points' ? [10, 4] : undefined;
    expect(await admin.boards.create({ slug: score, game: 'arena', score, points })).toMatchObject({
      ...{ slug: score, name: score, modes: MODES, by: 'player', rulesVersion: 1 },
    });
  }
  const all = () =>
    Promise.all(['best', 'latest', 'total', 'points'].map((board) => lines({ board })));
  // Of equal sums, Ann's was complete first.
  const before = [
    ['Ann 45', 'Bob 45', 'Cy 1'],
    ['Bob 45', 'Ann 15', 'Cy 1'],
    ['Ann 65', 'Bob 45', 'Cy 1'],
    ['Ann 14', 'Bob 14'],
  ];
  expect(await all()).toEqual(before);
  expect((await client.scores({ board: 'best' })).scores[0]).toEqual({
    rank: 1,
    name: 'Ann',
    playerId: null,
    score: 45,
  });

  await admin.disqualify(first, why);
  await admin.ban('Bob', why);
  expect(await all()).toEqual([...Array(3).fill(['Ann 15', 'Cy 1']), ['Ann 20', 'Cy 4']]);
  await admin.reinstate(first, why);
  await admin.unban('Bob', why);
  expect(await all()).toEqual(before);

  const page = await client.countedRuns({ board: 'points', name: 'ann', limit: 1 });
  expect(page).toMatchObject({ total: 2, runs: [{ mode: 'ice', score: -5, value: 4 }] });
  expect(
    await client.countedRuns({ board: 'points', name: 'ann', cursor: page.nextCursor }),
  ).toMatchObject({ runs: [{ id: first, value: 10 }], nextCursor: null });
  expect((await client.player('Cy')).sums).toMatchObject(
    ['best', 'latest', 'total'].map((board) => ({ board, rank: 3, total: 3, score: 1 })),
  );

  // A slug is free again, and nothing of its old board is left.
  await admin.boards.remove('best');
  await expect(lines({ board: 'best' })).rejects.toMatchObject({ status: 404 });
  await admin.boards.create({ slug: 'best', game: 'arena', score: 'best', modes: ['ice'] });
  expect(await lines({ board: 'best' })).toEqual(['Bob 15', 'Ann -5']);
  expect((await client.boards()).boards.map(({ slug }) => slug)).toEqual([
    'latest',
    'total',
    'points',
    'best',
  ]);
  await rig.expectCheckToPass();
});

test('where lower is better, a sum needs every mode, and a team all its best', async () => {
  const [ann, bob, cy] = await players({ Ann: 'Red', Bob: 'Red', Cy: 'Blue' });
  const terms = { game: 'rally', score: 'best', modes: ['dune', 'ice'] };
  await admin.boards.create({ slug: 'laps', ...terms });
  await admin.boards.create({ slug: 'relay', ...terms, by: 'team', teamBest: 2 });
  // The first version shares the boards of "dune" with the second, and not those of "ice".
  for (const [who, lap] of [
    [ann, 30],
    [bob, 20],
    [cy, 10],
  ]) {
    await play(who, 'dune', lap, 'rally', 1);
    await play(who, 'ice', lap, 'rally', who === bob ? 1 : 2);
  }
  expect(await lines({ board: 'laps' })).toEqual(['Cy 20', 'Ann 60']);
  expect(await lines({ board: 'relay' })).toEqual([]);
  await play(bob, 'ice', 0, 'rally');
  expect(await lines({ board: 'relay' })).toEqual(['Red 80 of 2']);
  await rig.expectCheckToPass();
});

test('by default it has the levels that were published by then, and not retired', async () => {
  for (const mode of ['moon', 'mars']) await admin.publishMode('arena', mode, {});
  await admin.retireMode('arena', 'mars');
  const { modes } = await admin.boards.create({ slug: 'all', game: 'arena', score: 'total' });
  expect(modes).toEqual([...MODES, 'moon']);
  await admin.publishMode('arena', 'later', {});
  for (const mode of ['moon', 'later']) await play('Ann', mode, 3);
  expect(await lines({ board: 'all' })).toEqual(['Ann 3']);
  expect(await client.scores({ board: 'all', pace: 'live' })).toMatchObject({
    total: 0,
    liveLimits: { gapMs: 15_000 },
  });
});

test('terms that make no board are refused, and there may be only so many', async () => {
  const create = (terms) =>
    admin.boards.create({ slug: 'a', game: 'rally', score: 'best', ...terms });
  for (const [terms, status, words] of [
    [{ score: 'total' }, 400, 'lower is better'],
    [{ by: 'team' }, 400, 'teamBest is required'],
    [{ teamBest: 2 }, 400, 'teamBest needs'],
    [{ score: 'points' }, 400, 'points is required'],
    [{ points: [1] }, 400, 'points needs'],
    [{ score: 'points', points: [1.5] }, 400, 'points'],
    [{ modes: ['moon'] }, 400, 'moon'],
    [{ modes: ['moon\udb42'] }, 400, 'moon'],
    [{ modes: ['moon\0'] }, 400, 'moon'],
    [{ modes: [] }, 400, 'modes'],
    [{ game: 'surge', modes: ['dune'] }, 400, 'surge'],
    [{ from: '2027-02-01', to: '2027-01-01' }, 400, 'to must be after from'],
    [{ game: 'chess' }, 404, 'chess'],
  ])
    await expect(create(terms)).rejects.toMatchObject({
      status,
      message: expect.stringContaining(words),
    });

  for (let n = 0; n < SUM_LIMITS.boards; n++) await create({ slug: `${n}`, game: 'surge' });
  await expect(create({ slug: '0' })).rejects.toThrow('Another board');
  await expect(create({})).rejects.toThrow(`at most ${SUM_LIMITS.boards}`);
});

test('a summed board is paged, searched, streamed and exported, with sums beyond 2^53 exact', async () => {
  const top = Number.MAX_SAFE_INTEGER;
  for (const [n, name] of ['Zoë', 'Bob', 'Zoey'].entries())
    for (const score of [top, top, top - 2 + n]) await play(name, 'dune', score);
  await admin.boards.create({ slug: 'all', game: 'arena', score: 'total' });
  const query = { board: 'all' };
  const names = (rows) => rows.map(({ rank, name }) => `${rank} ${name}`);
  const order = ['1 Zoey', '2 Bob', '3 Zoë'];
  expect(names(await pagedRows(client, { ...query, limit: 1 }))).toEqual(order);
  expect(names(await collect(client.allScores(query)))).toEqual(order);
  expect(names((await client.scores({ ...query, q: 'zoe' })).scores)).toEqual(['3 Zoë', '1 Zoey']);
  expect(names((await client.around({ ...query, name: 'bob', size: 1 })).scores)).toEqual([
    '2 Bob',
  ]);
  expect((await collect(admin.exportBoard(query))).join('').split('\r\n').slice(1, 3)).toEqual([
    `1,Zoey,${3n * BigInt(top)},`,
    `2,Bob,${3n * BigInt(top) - 1n},`,
  ]);
  const exact = String(3n * BigInt(top));
  const { nextCursor: cursor, scores } = await client.scores({ ...query, limit: 1 });
  expect(scores[0].exactScore).toBe(exact);
  expect(await cli('scores --board all')).toContain(exact);
  expect(await cli('player Zoey')).toContain(exact);
  await expect(client.scores({ ...query, window: 'day', cursor })).rejects.toThrow('another board');

  await expect(client.podiums(query)).rejects.toMatchObject({ status: 400 });

  const stream = client.watchScores(query);
  expect(names((await stream.next()).value.podium)).toEqual(order);
  await play('Bob', 'ice', 2);
  expect(names((await stream.next()).value.podium)[0]).toBe('1 Bob');
  await admin.boards.remove('all');
  await expect(collect(stream)).rejects.toMatchObject({ code: 'not_found' });
  await rig.expectCheckToPass();
});

test('a run stays with the team that it was submitted for, until its player is erased', async () => {
  const [ann, bob] = await players({ Ann: 'Red Secret', Bob: 'Blue' });
  await admin.boards.create({ slug: 'clans', game: 'arena', score: 'best', by: 'team' });
  await play(ann, 'dune', 10);
  await play(bob, 'dune', 7);
  await play('Nobody', 'dune', 99);
  const { runId } = await ann.client.openRun({ game: 'arena', mode: 'dune' });
  const move = (token) =>
    call(`${rig.url}/api/admin/players/team`, {
      headers: { authorization: `Bearer ${token}` },
      body: { playerId: ann.playerId, team: 'Blue' },
    });
  expect((await move(MODERATOR)).status).toBe(403);
  expect((await move(SERVER)).body).toEqual({ playerId: ann.playerId, team: 'Blue' });
  expect(await lines({ board: 'clans' })).toEqual(['Red Secret 10 of 1', 'Blue 7 of 1']);
  await ann.client.finish(runId, { log: '12' });
  await admin.setTeam({ playerId: bob.playerId }, null);
  await play(bob, 'ice', 50);
  expect(await lines({ board: 'clans' })).toEqual(['Blue 19 of 2', 'Red Secret 10 of 1']);

  const dune = { game: 'arena', mode: 'dune' };
  expect(await lines({ ...dune, team: 'Blue' })).toEqual(['Ann 12', 'Bob 7']);
  expect(await lines({ ...dune, team: 'Green' })).toEqual([]);
  const around = async (who) => (await client.around({ board: 'clans', size: 1, ...who })).scores;
  expect(await around({ team: 'Red Secret' })).toEqual([
    { rank: 2, team: 'Red Secret', score: 10, members: 1 },
  ]);
  expect(await around({ playerId: ann.playerId })).toMatchObject([{ team: 'Blue' }]);
  expect(await client.scores({ board: 'clans', players: [bob.playerId] })).toMatchObject({
    scores: [{ team: 'Blue', score: 19, members: 2, globalRank: 1 }],
  });
  expect(await client.player({ playerId: ann.playerId })).toMatchObject({
    team: 'Blue',
    sums: [{ board: 'clans', team: 'Blue', score: 19 }],
  });
  expect(JSON.stringify(await ann.client.me.export())).toContain('Red Secret');
  await rig.expectCheckToPass();

  await admin.erase({ playerId: ann.playerId }, why);
  expect(await lines({ board: 'clans' })).toEqual(['Blue 7 of 1']);
  expect(JSON.stringify(await collect(admin.exportEvents()))).not.toContain('Red Secret');
  const database = new Client(rig.databaseUrls.owner);
  await database.connect();
  await settle(client);
  for (const table of [
    'run_ticket.events',
    'run_ticket.personal',
    'run_ticket.answers',
    'leaderboard.entries',
    'leaderboard.accounts',
  ])
    expect(
      (await database.query(`SELECT * FROM ${table} t WHERE t::text LIKE '%Red Secret%'`)).rows,
    ).toEqual([]);
  await database.end();
});

test('a token’s claim sets the team when it changes, and an older token does not undo that', async () => {
  const teamWith = async (iat, claims) => {
    const signed = [{ alg: 'HS256' }, { sub: 'ann', exp: 4e9, iat, ...claims }]
      .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
      .join('.');
    const token = `${signed}.${createHmac('sha256', SECRET).update(signed).digest('base64url')}`;
    return (await client.as(token).me.get()).team;
  };
  // A team may come before the account, but leaving one makes none.
  await expect(admin.setTeam({ subject: 'ann' }, null)).rejects.toMatchObject({ status: 404 });
  const first = await admin.setTeam({ subject: 'ann' }, 'Early', { idempotencyKey: 'k' });
  expect(await teamWith(0, {})).toBe('Early');
  expect(await teamWith(1, { clan: 7 })).toBe('7');
  expect(await teamWith(3, { clan: 'Red' })).toBe('Red');
  expect(await teamWith(2, { clan: 'Old' })).toBe('Red');
  await admin.setTeam({ subject: 'ann' }, 'Blue');
  expect(await teamWith(4, { clan: 'Red' })).toBe('Blue');
  expect(await teamWith(5, {})).toBe('Blue');
  expect(await teamWith(6, { clan: ['no team'] })).toBe('Blue');
  expect(await teamWith(7, { clan: null })).toBeUndefined();

  await admin.erase({ subject: 'ann' }, why);
  expect(await admin.setTeam({ subject: 'ann' }, 'Early', { idempotencyKey: 'k' })).toEqual(first);
  expect((await admin.resolve(['ann'])).players).toMatchObject([{ playerId: null }]);
});

test('a search that races a ban finds the row as it was, or none', async () => {
  await rig.seedScores(
    Array.from({ length: 6000 }, (_, n) => ({
      game: 'arena',
      mode: 'dune',
      name: `p ${n}`,
      score: 1,
    })),
  );
  await play('Zoe', 'dune', 7);
  await admin.boards.create({ slug: 'all', game: 'arena', score: 'total' });
  const found = new Set();
  let isOver = false;
  const reading = [{ q: 'zoe' }, { q: 'zo' }, { limit: 1 }].map(async (query) => {
    while (!isOver) for (const line of await lines({ board: 'all', ...query })) found.add(line);
  });
  for (let bans = 0; bans < 100; bans++) {
    await admin.ban('Zoe', why);
    await admin.unban('Zoe', why);
  }
  isOver = true;
  await Promise.all(reading);
  expect([...found].filter((line) => !line.startsWith('p '))).toEqual(['Zoe 7']);
});

test('a reset forgets published modes, at the gateway too', async () => {
  await admin.publishMode('arena', 'moor', {});
  const read = () => client.scores({ game: 'arena', mode: 'moor' });
  expect((await read()).total).toBe(0);
  await rig.reset();
  await expect(read()).rejects.toMatchObject({ status: 400 });
});

test('the command line makes, shows and deletes them', async () => {
  const [ann] = await players({ Ann: undefined });
  await cli(`admin team --player-id ${ann.playerId} --join Red`);
  await play(ann, 'dune', 83_456, 'rally');
  await cli(
    'admin boards create cup --game rally --score best --modes dune --by team --team-best 1',
  );
  const [list, board, sum] = await Promise.all(
    [
      'boards',
      'scores --board cup --around-team Red',
      `sum --board cup --player-id ${ann.playerId}`,
    ].map(cli),
  );
  expect(list).toMatch(/cup +rally +1 +best +team's best 1/);
  expect(board).toMatch(/1 +1:23.456 +1 +Red/);
  expect(sum).toMatch(/1:23.456 .* dune +Red/);
  expect(await cli('admin boards delete cup')).toContain('deleted');
});

// SUMS_SEED chooses another run.
test('every kind equals a plain sum after random runs, rulings, rebuilds and restarts', async () => {
  const random = new Random(Number(process.env.SUMS_SEED ?? 1));
  const pick = (items) => items[random.pick(items.length)];
  const days = ['2027-01-30', '2027-01-31', '2027-02-01'].map((day) => `${day}T12:00:00.000Z`);
  await rig.setClock(days[2]);
  const people = await Promise.all(
    ['SE', 'SE', 'JP', 'JP', undefined, 'SE'].map(async (country, n) => ({
      country,
      ...(await rig.createPlayer({ name: `Person ${n}`, country })),
    })),
  );
  const kinds = ['arena', 'rally'].flatMap((game) =>
    ['best', 'latest', 'points', ...(game === 'arena' ? ['total'] : [])].flatMap((score) =>
      ['player', 'team'].map((by) => ({
        ...{ slug: `${game}-${score}-${by}`, game, score, by, modes: MODES.slice(0, 2) },
        points: score === 'points' ? [9, 5, 5, 0, 1] : undefined,
        teamBest: by === 'team' ? pick([2, game === 'arena' ? undefined : 1]) : undefined,
        ...pick([{}, { from: days[1] }, { to: days[2] }]),
      })),
    ),
  );
  const [runs, boards] = [[], []];
  const plain = (terms, { window, period, country, team }) => {
    const { game, modes, from = '', to = '9', by } = terms;
    const field = runs
      .filter(
        (run) => run.game === game && modes.includes(run.mode) && run.at >= from && run.at < to,
      )
      .filter(
        (run) => !run.out && !run.who.banned && !run.who.erased && (run.score || game === 'rally'),
      )
      .filter(({ at }) => periodsOf(at)[window] === period);
    const shows = (run) =>
      (!country || run.who.country === country) && (!team || by === 'team' || run.team === team);
    return plainSums(terms, game === 'rally', field, shows).map(({ owner, score, members }) =>
      lineOf({ name: owner, score, members }),
    );
  };

  for (let round = 0; round < 7; round++) {
    const living = people.filter(({ erased }) => !erased);
    for (const who of [pick(living), pick(living), pick(living)])
      await admin.setTeam(
        { playerId: who.playerId },
        (who.team = pick(['Red', 'Red', 'Blue', null])),
      );
    for (let n = 0; n < 16; n++) {
      const who = pick(living.filter(({ banned }) => !banned));
      const seeded = {
        game: pick(['arena', 'rally']),
        mode: pick(MODES),
        at: pick(days),
        score: pick([-4, 0, 1, 2, 3, 5]),
        tieBreak: pick([0, 1]),
      };
      const [{ runId }] = await rig.seedScores([{ player: who, ...seeded }]);
      runs.push({ runId, who, player: who.name, team: who.team, position: runs.length, ...seeded });
    }
    for (const run of [pick(runs), pick(runs), pick(runs)].filter(({ who }) => !who.erased)) {
      run.out = !run.out;
      await admin[run.out ? 'disqualify' : 'reinstate'](run.runId, why);
    }
    const [suspect, mover] = [living.find(({ banned }) => banned) ?? pick(living), pick(living)];
    suspect.banned = !suspect.banned;
    await admin[suspect.banned ? 'ban' : 'unban']({ playerId: suspect.playerId }, why);
    if (!mover.banned)
      await mover.client.me.update({ country: (mover.country = pick(['SE', 'JP'])) });
    if (round === 4) mover.erased = await admin.erase({ playerId: mover.playerId }, why);
    for (const terms of kinds.splice(0, 4)) boards.push(await admin.boards.create(terms));
    if (round === 3) await admin.rebuild().then(() => settle(client));
    if (round === 5) for (const count of [0, 1]) await rig.setReplicas('leaderboard', count);

    for (const terms of boards) {
      const window = pick(['day', 'week', 'month']);
      const dated = { window, period: periodsOf(pick(days))[window] };
      for (const filter of [{}, dated, { country: 'SE' }, { team: 'Red', ...pick([{}, dated]) }]) {
        const query = { board: terms.slug, window: 'all', ...filter };
        expect({ query, rows: await lines(query) }).toEqual({ query, rows: plain(terms, query) });
      }
    }
  }

  // The check compares every row while runs go on arriving.
  let isChecking = true;
  const playing = (async () => {
    while (isChecking) await play(`Extra ${random.pick(5)}`, pick(MODES), random.pick(9));
  })();
  await rig.expectCheckToPass().finally(() => (isChecking = false));
  await playing;
});

test('the check finds a sum that the log does not have', async () => {
  await play('Ann', 'dune', 5);
  await admin.boards.create({ slug: 'all', game: 'arena', score: 'total' });
  await settle(client);
  await rig.setReplicas('leaderboard', 0);
  const database = new Client(rig.databaseUrls.owner);
  await database.connect();
  await database.query(
    `UPDATE leaderboard.summed_boards SET definition = definition::jsonb || '{"modes": ["ice"]}'`,
  );
  await database.end();
  await rig.setReplicas('leaderboard', 1);
  await until(() => admin.check());
  await until(async () =>
    expect((await admin.checks()).checks[0].differences[0]).toMatchObject({
      board: 'board all, all time',
      expected: { score: 5 },
      found: null,
    }),
  );
});
