// Two projectors in this process, on a real Postgres, with a log and broadcasts that the test writes.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';
import { pino } from 'pino';
import { Registry } from 'prom-client';
import { Catalogue } from '#catalogue';
import { accountKey, BOARD_LIMITS } from '#contracts';
import { LogReader, NameFilters } from '#event-store';
import { Random } from '#games';
import { Unavailable } from '#messaging';
import { Database } from '#postgres';
import { Throttle, Lifecycle, readSettings } from '#runtime';
import { History } from '../../services/leaderboard/fixtures/history';
import { catalogue, COURSES, NOW, PERIODS } from '../../services/leaderboard/fixtures/plain-facts';
import { Activity } from '../../services/leaderboard/projections/activity';
import { changesOf } from '../../services/leaderboard/projections/fold';
import { Generations } from '../../services/leaderboard/projections/generations';
import { Snapshotter } from '../../services/leaderboard/projections/snapshotter';
import { Projector } from '../../services/leaderboard/projections/projector';
import { Rebuilder } from '../../services/leaderboard/projections/rebuilder';
import { Store } from '../../services/leaderboard/projections/store';
import { Tables } from '../../services/leaderboard/projections/tables';
import { BoardPages } from '../../services/leaderboard/reads/board-pages';
import { BoardSummaries } from '../../services/leaderboard/reads/board-summaries';
import { PodiumPages } from '../../services/leaderboard/reads/podium-pages';
import { ReviewQueue } from '../../services/leaderboard/reads/review-queue';
import { RunStandings } from '../../services/leaderboard/reads/run-standings';
import { builtFile } from '../../tools/stack/built-file';
import { startPostgres } from '../../tools/stack/rig';
import { until } from './fixtures/until';

const warnings = [];
const log = pino({ level: 'warn' }, { write: (line) => warnings.push(line) });
const clock = { now: () => NOW };
let postgres, server, owner, settings, replicas;
let databases = 0;

beforeAll(async () => {
  postgres = await startPostgres();
  await (server = new Client(postgres.url)).connect();
  const env = { DATABASE_URL: postgres.url };
  execFileSync(process.execPath, [builtFile('tools/cli/main.js'), 'migrate'], { env });
});
afterAll(async () => {
  await server?.end();
  await postgres?.stop();
});

beforeEach(async () => {
  const url = new URL(postgres.url);
  await server.query(`CREATE DATABASE test_${++databases} TEMPLATE ${url.pathname.slice(1)}`);
  url.pathname = `test_${databases}`;
  settings = readSettings({ DATABASE_URL: url.href });
  await (owner = new Client(url.href)).connect();
  replicas = [];
  warnings.length = 0;
});
afterEach(() => Promise.all([owner.end(), ...replicas.map((replica) => replica.stop())]));

/** `fault` may say that a commit is `refused`, or that its reply is `lost`. */
async function startReplica(fault = () => undefined, games = catalogue) {
  const database = new Database(settings, log, { name: 'simulation' });
  const reader = new LogReader(database);
  const store = new Store(database, games, new NameFilters(database, { nameFilter: true }));
  for (const method of ['commit', 'commitRebuild']) {
    const commit = store[method].bind(store);
    store[method] = async (...values) => {
      const befalls = fault(method);
      const reply = befalls === 'refused' || (await commit(...values));
      if (befalls) throw new Unavailable(`the commit was ${befalls}`);
      return reply;
    };
  }
  const [lifecycle, metrics, tables] = [new Lifecycle(log), new Registry(), new Tables(database)];
  const generations = new Generations(database, tables, clock);
  const projector = new Projector(
    reader,
    store,
    tables,
    new Activity(clock, log, new Throttle()),
    log,
    lifecycle,
    metrics,
  );
  const rebuilder = new Rebuilder(
    reader,
    store,
    projector,
    generations,
    lifecycle,
    log,
    new Throttle(),
  );
  await projector.onModuleInit();
  rebuilder.onApplicationBootstrap();
  const stop = async () => {
    lifecycle.stopping = true;
    await Promise.all([projector.onModuleDestroy(), rebuilder.onModuleDestroy()]);
    await database.onApplicationShutdown();
  };
  return {
    projector,
    generations,
    snapshotter: new Snapshotter(database, tables, log, new Throttle()),
    lifecycle,
    metrics,
    pages: new BoardPages(clock, projector),
    standings: new RunStandings(projector, store),
    summaries: new BoardSummaries(clock, projector),
    review: new ReviewQueue(projector, tables),
    podiums: new PodiumPages(catalogue, projector, tables),
    stop,
  };
}

/** From an erasure on, the earlier events of its player and their runs are read as erased. */
async function append(events) {
  await owner.query(
    `WITH given AS (
       SELECT * FROM json_to_recordset($1)
       AS (position bigint, id uuid, stream text, type text, at timestamptz, data jsonb)
     ), erasures AS (
       INSERT INTO run_ticket.personal (position, fields, erased_by)
       SELECT e.position, '{}', erasure.position FROM given erasure, run_ticket.events e
       WHERE erasure.type = 'PlayerErased' AND e.type <> 'PlayerErased'
         AND (e.stream = erasure.stream OR e.stream IN (
           SELECT stream FROM run_ticket.events WHERE position = ANY (ARRAY(
             SELECT jsonb_array_elements_text(erasure.data -> 'positions')::bigint))))
       ON CONFLICT DO NOTHING)
     INSERT INTO run_ticket.events (position, id, stream, version, type, at, data)
     SELECT position, id, stream, position, type, at, data FROM given`,
    [JSON.stringify(events)],
  );
  return events;
}

const rowsOf = async (text) => (await owner.query(text)).rows;
const linesOf = async (text) =>
  (await owner.query({ text, rowMode: 'array' })).rows.map((row) => row.join()).sort();
const podiumLines = () =>
  linesOf(
    'SELECT game, rules_version, mode, period, place, run_id, score FROM leaderboard.podiums',
  );

/** Every replica shows a board as the plain sort has it, in the same bytes. */
async function expectBoard(history, course, narrowing) {
  const { period, country, pace, per } = narrowing;
  const { competition, round } = course;
  const scope = competition ? { competition, round } : { ...course, period: period?.name };
  const query = { ...scope, window: period?.window ?? 'all', country, pace, per, limit: 1000 };
  const replies = await Promise.all(replicas.map(({ pages }) => pages.boards([query])));
  const [first, ...others] = replies.map(([{ value }]) => value.json);
  expect(JSON.parse(first).scores).toMatchObject(history.rows(course, narrowing));
  for (const other of others) expect(other).toBe(first);
}

async function expectRounds(history) {
  const courses = history.rounds.map(({ course }) => course);
  for (const { summaries } of replicas) {
    expect(await summaries.rounds(courses)).toEqual(
      courses.map((course) => ({ asOf: history.events.length, ...history.standings(course) })),
    );
  }
}

async function expectReview(history) {
  const expected = history.toReview();
  for (const { review } of replicas) {
    const { runs, total } = (await review.read({ limit: 1000 })).value;
    const turns = runs.map(({ why }) => ['winner', 'top', 'flagged'].indexOf(why[0]));
    expect(turns).toEqual(turns.toSorted());
    expect(runs.toSorted((a, b) => b.runId.localeCompare(a.runId))).toMatchObject(expected);
    expect(total).toBe(expected.length);
    const tiles = runs.filter(({ game }) => game === 'tiles');
    expect((await review.read({ game: 'tiles', limit: 1000 })).value).toEqual({
      runs: tiles,
      total: tiles.length,
    });
    expect((await review.read({ limit: 3 })).value).toEqual({ runs: runs.slice(0, 3), total });
  }
}

async function expectEverything(history) {
  for (const course of [...COURSES, ...history.rounds.map((round) => round.course)]) {
    await expectBoard(history, course, { per: 'player' });
    await expectBoard(history, course, { per: 'player', pace: 'live' });
    const [leaders] = await replicas.at(-1).summaries.leaders([course]);
    // No board here is longer than the list of leaders.
    expect(leaders).toEqual(
      history
        .ranked(course, { per: 'run' })
        .map(({ id, position, player }) => ({ runId: id, position, player: player.key })),
    );
  }
  await expectRounds(history);
  await expectReview(history);
  for (const course of COURSES) {
    for (const period of PERIODS) {
      await expectBoard(history, course, { period, per: 'run' });
      await expectBoard(history, course, { period, per: 'player', country: 'SE' });
    }
  }
  for (const course of COURSES) {
    const { value } = await replicas[0].podiums.page({ ...course, window: 'day', limit: 9 });
    const days = PERIODS.filter((period) => period?.window === 'day').reverse();
    const podiumIn = (period) => history.rows(course, { period, per: 'player' }).slice(0, 3);
    const expected = days.map((period) => ({ period: period.name, podium: podiumIn(period) }));
    expect(value.podiums).toMatchObject(expected.filter(({ podium }) => podium.length > 0));
  }
  await until(async () => expect(await podiumLines()).toEqual(history.podiums()));
  await replicas[0].projector.freshTables();
  expect(await linesOf('SELECT run_id, name FROM leaderboard.runs')).toEqual(
    history.runs.map(({ id, player }) => `${id},${player.name}`).sort(),
  );
}

const rebuilt = () =>
  until(async () => {
    const generations = await rowsOf('SELECT id FROM leaderboard.generations');
    for (const { projector } of replicas)
      expect(generations).toEqual([{ id: projector.current.generation }]);
  });

test.each([1, 2, 3])(
  'seed %i: through lost broadcasts, failing commits, restarts and rebuilds, boards equal a plain sort',
  async (seed) => {
    const history = new History(seed);
    // Faults have dice of their own, so that the log is the same however commits happen to fall.
    const dice = new Random(seed);
    let isStormy = true;
    const fault = () => (isStormy ? ['refused', 'lost'][dice.pick(8)] : undefined);
    replicas = [await startReplica(fault), await startReplica(fault)];
    const late = [[], []];

    for (let step = 1; step <= 300; step++) {
      const events = await append(history.step());
      replicas.forEach(({ projector }, n) => {
        const fate = history.pick(['sent', 'sent', 'lost', 'twice', 'late']);
        if (fate === 'late') return late[n].push(events);
        const copies = { sent: [events], lost: [], twice: [events, events] }[fate];
        // As from run-ticket, an erasure is only ever read from the log.
        for (const message of [...copies, ...late[n].splice(0)])
          projector.hear(message.filter(({ type }) => type !== 'PlayerErased'));
      });

      const act = history.random.pick(100);
      if (act < 3) await replicas[0].generations.begin(randomUUID());
      else if (act < 4) await replicas[1].generations.stop(randomUUID());
      else if (act < 5) {
        await replicas.shift().stop();
        replicas.push(await startReplica(fault));
      } else if (act < 30) await expectBoard(history, ...history.pickBoard());
      else if (act < 35) await expectRounds(history);
      else if (act < 45) await sleep(50);
    }

    isStormy = false;
    await replicas[0].generations.begin(randomUUID());
    await rebuilt();
    await expectEverything(history);
    expect(await linesOf('SELECT DISTINCT changed FROM leaderboard.rebuilds')).toEqual(['0']);
    replicas.push(await startReplica());
    await expectEverything(history);
  },
);

async function historyOf(steps, seed = 9) {
  const history = new History(seed);
  for (let step = 0; step < steps; step++) await append(history.step());
  return history;
}

test('a rebuild mends damaged tables, says how many runs it changed, and the replica goes on', async () => {
  const history = await historyOf(80);
  replicas = [await startReplica()];
  await expectEverything(history);
  const [first, second] = history.runs.map(({ position }) => position);
  await owner.query(`
    DELETE FROM leaderboard.entries WHERE position = ${first};
    UPDATE leaderboard.entries SET disqualified = NOT disqualified WHERE position = ${second};
    UPDATE leaderboard.podiums SET score = 77 WHERE place = 2;
    INSERT INTO leaderboard.podiums (game, rules_version, mode, time_window, period, place, run_id, score, position)
    VALUES ('tiles', 1, '', 'month', '1999-01', 1, gen_random_uuid(), 1, 1)`);

  await replicas[0].generations.begin(randomUUID());
  await rebuilt();
  expect(await rowsOf('SELECT runs, changed FROM leaderboard.rebuilds')).toEqual([
    { runs: history.runs.length, changed: 2 },
  ]);
  await expectEverything(history);
  for (let step = 0; step < 20; step++) await append(history.step());
  await expectEverything(history);
});

test('an erasure reaches a rebuild that has already stored the player, and one that has read them', async () => {
  const history = await historyOf(80);
  replicas = [await startReplica()];
  await expectEverything(history);
  await replicas.pop().stop();
  // A rebuild with some other worker has got half-way, and holds the rest in its hands.
  await owner.query(`
    INSERT INTO leaderboard.generations (state, started_at, checkpoint_position, worker, leased_until)
    VALUES ('building', now(), 40, 'other', 'infinity');
    CREATE TEMPORARY TABLE half AS SELECT * FROM leaderboard.entries WHERE as_of <= 40;
    UPDATE half SET generation = 2;
    INSERT INTO leaderboard.entries SELECT * FROM half`);
  const [{ player: key }] = await rowsOf('SELECT player FROM half');
  const player = history.players.find((each) => each.key === key);
  history.ban(player);
  history.erase(player);
  await append(history.events.slice(-2));

  const database = new Database(settings, log, { name: 'simulation' });
  const store = new Store(database, catalogue);
  const asOf = history.events.length;
  const changes = changesOf(history.events.at(-1)).map((change) => ({ ...change, asOf }));
  await store.commit(1, { after: asOf - 2, through: asOf, changes }, []);
  const refused = await store.commitRebuild(2, 'other', { after: 40, through: 41, changes: [] });
  await database.onApplicationShutdown();

  expect(refused).toBeNull();
  for (const table of ['entries', 'accounts', 'bans'])
    expect(await linesOf(`SELECT player FROM leaderboard.${table}`)).not.toContain(key);
});

describe('when the log goes back in time', () => {
  const TABLES = 'entries bans accounts erased podiums records competition_changes'.split(' ');
  let history, backedUp;

  /** A history, and then runs that the backup lacks. */
  beforeEach(async () => {
    history = await historyOf(60);
    backedUp = history.events.length;
    replicas = [await startReplica()];
    const lost = new History(9);
    for (let step = 0; step < 60; step++) lost.step();
    for (let n = 0; n < 10; n++) lost.play(lost.players[0]);
    await append(lost.events.slice(backedUp));
    await expectEverything(lost);
  });

  /** Nobody sees the log between its going back and its growing by `steps`. */
  async function restore({ steps, withTables }) {
    await owner.query(`
      BEGIN;
      ALTER TABLE run_ticket.events DISABLE TRIGGER append_only;
      DELETE FROM run_ticket.events WHERE position > ${backedUp}`);
    if (withTables) {
      await owner.query('UPDATE leaderboard.generations SET checkpoint_position = 0');
      for (const table of TABLES) await owner.query(`DELETE FROM leaderboard.${table}`);
    }
    for (let step = 0; step < steps; step++) await append(history.step());
    await owner.query('COMMIT');
  }

  /** From the first read on, the boards are either refused or right. */
  async function expectRecovery() {
    const [{ pages, lifecycle }] = replicas;
    const query = { ...COURSES[0], window: 'all', per: 'run', limit: 1000 };
    const [{ value }] = await until(() => pages.boards([query]));
    expect(JSON.parse(value.json).scores).toMatchObject(history.rows(COURSES[0], query));
    await expectEverything(history);
    expect(warnings.join()).toContain('the log has gone back in time');
    for (let step = 0; step < 10; step++) await append(history.step());
    await expectEverything(history);
    expect(lifecycle.obstacle()).toBeUndefined();
  }

  test.each([
    ['with the tables', { steps: 0, withTables: true }],
    ['with the tables, and grows past the replica', { steps: 40, withTables: true }],
    ['without the tables, and grows past them', { steps: 40, withTables: false }],
  ])('%s, the replica drops what was lost, says so and goes on', async (_how, how) => {
    await restore(how);
    await expectRecovery();
  });

  test('without the tables, a replica that starts later rebuilds them', async () => {
    await replicas.pop().stop();
    await restore({ steps: 40, withTables: false });
    replicas = [await startReplica()];
    await expectRecovery();
  });
});

test('a start loads snapshots, and none outlives a change to its entries', async () => {
  const history = await historyOf(80);
  const count = history.events.length;
  // Only a stretch that the log has passed gets a snapshot.
  for (let n = 0; n < 8192; n++) history.append(`name:${n}`, 'NameClaimed', { v: 1 });
  await append(history.events.slice(count));
  replicas = [await startReplica()];
  const [{ projector, snapshotter }] = replicas;
  const snapshots = () => rowsOf('SELECT bytes FROM leaderboard.snapshots WHERE bytes IS NOT NULL');
  const remake = async () => {
    await until(() => projector.freshTables());
    await owner.query(`UPDATE leaderboard.snapshots SET changed_at = '-infinity'`);
    while (await snapshotter.step());
    return (await snapshots())[0].bytes;
  };

  const [best, other] = history.ranked(COURSES[0], { per: 'player' });
  for (const change of [() => history.judge(best), () => history.erase(other.player)]) {
    expect((await remake()).includes(other.player.key)).toBe(true);
    change();
    await append(history.events.slice(-1));
    await projector.freshTables();
    expect(await snapshots()).toEqual([]);
  }
  expect((await remake()).includes(other.player.key)).toBe(false);
  await owner.query('DROP FUNCTION leaderboard.snapshot_entries');
  replicas.push(await startReplica());
  await expectEverything(history);
});

test('a game that is not loaded keeps its runs, even through a rebuild, and its boards return', async () => {
  const history = await historyOf(80);
  replicas = [await startReplica(undefined, new Catalogue([]))];
  // An empty board would have its round's standings amended away.
  expect(await replicas[0].summaries.rounds([history.rounds[0].course])).toEqual([null]);
  await replicas[0].generations.begin(randomUUID());
  await rebuilt();
  await replicas.pop().stop();
  replicas = [await startReplica()];
  await expectEverything(history);
});

test('a run has one standing, from memory or from the tables, and is disqualified once erased', async () => {
  const history = await historyOf(80);
  const [{ id }] = history.rows(COURSES[0], { per: 'run' });
  const { position, player } = history.runs.find((run) => run.id === id);
  const standings = () =>
    Promise.all(
      replicas.map((replica) => replica.standings.of([{ position, latest: position + 1 }], false)),
    );
  replicas = [await startReplica()];
  await replicas[0].projector.freshTables();
  replicas.push(await startReplica());
  const [heard, loaded] = await standings();
  expect(heard.runs).toMatchObject([
    { standing: { rank: 1, wonPodium: true, entry: { id, rank: 1 } } },
  ]);
  expect(loaded).toEqual(heard);

  history.erase(player);
  await append(history.events.slice(-1));
  await replicas[0].projector.freshTables();
  replicas.push(await startReplica());
  expect(await standings()).toEqual(
    Array(3).fill({ runs: [{ status: 'disqualified' }], tops: [] }),
  );
});

test('an entry on a shared seed stands in its round, and shows a flag that came after its verdict', async () => {
  const history = await historyOf(7);
  history.organise('cup');
  for (let n = 0; n < 60; n++) history.play(history.pick(history.players));
  const { course } = history.rounds[0];
  const [leader] = history.ranked(course, { per: 'run' });
  history.flag(leader);
  await append(history.events.slice((await rowsOf('SELECT FROM run_ticket.events')).length));
  replicas = [await startReplica()];
  await replicas[0].projector.freshTables();
  replicas.push(await startReplica());

  const asked = [{ position: leader.position, latest: history.events.length }];
  const rows = history.rows(course, { per: 'player' });
  for (const { standings } of replicas) {
    const { runs, tops } = await standings.of(asked, false);
    const standing = {
      rank: 1,
      playerRank: 1,
      wonPodium: true,
      flags: leader.flags,
      entry: rows[0],
    };
    expect(runs).toMatchObject([{ standing, top: 0 }]);
    expect(JSON.parse(`{${tops}}`)).toMatchObject({ scores: rows, podium: rows.slice(0, 3) });
  }
});

test('a flag reaches a run whose verdict only the tables hold, and a rebuild gives the same', async () => {
  const history = await historyOf(80);
  replicas = [await startReplica()];
  await replicas[0].projector.freshTables();
  await replicas.pop().stop();
  replicas = [await startReplica()];
  const count = history.events.length;
  // So many that a rebuild stores the verdicts before it reads the flags.
  for (let n = 0; n < BOARD_LIMITS.rebuildEvents; n++)
    history.append(`name:${n}`, 'NameClaimed', { v: 1 });
  for (const run of history.runs) history.flag(run);
  await append(history.events.slice(count));
  await expectEverything(history);

  await replicas[0].generations.begin(randomUUID());
  await rebuilt();
  await expectEverything(history);
  expect(await linesOf('SELECT changed FROM leaderboard.rebuilds')).toEqual(['0']);
});

test('a rebuild’s lease ends when Postgres’s clock has gone back', async () => {
  await historyOf(20);
  await owner.query(`
    INSERT INTO leaderboard.generations (state, started_at, worker, leased_until)
    VALUES ('building', now(), 'other', now() + interval '1 hour')`);
  replicas = [await startReplica()];
  await rebuilt();
  expect(replicas[0].projector.current.generation).toBe(2);
});

test('a competition’s board is its latest round’s, and a cursor stays in the round where it began', async () => {
  const history = await historyOf(7);
  history.organise('rally');
  for (let n = 0; n < 60; n++) history.play(history.pick(history.players));
  await append(history.events.slice((await rowsOf('SELECT FROM run_ticket.events')).length));
  replicas = [await startReplica()];
  const rally = { competition: 'rally', window: 'day', per: 'run', limit: 2 };
  const read = async (query) => {
    const [answer] = await replicas[0].pages.boards([{ ...rally, ...query }]);
    return answer.ok ? JSON.parse(answer.value.json) : answer.code;
  };
  const rows = history.rows(history.rounds[0].course, { per: 'player' });
  const { nextCursor: cursor, ...first } = await read();
  expect(first).toMatchObject({
    game: 'race',
    mode: 'dune',
    round: 1,
    per: 'player',
    window: 'all',
  });
  expect(await read({ round: 2 })).toMatchObject({ mode: 'ice', rulesVersion: 2, total: 0 });

  history.organise('rally');
  await append(history.events.slice(-2));
  expect(await read()).toMatchObject({ competition: 'rally', round: 2, rulesVersion: 1, total: 0 });
  expect(await read({ round: 2 })).toMatchObject({ rulesVersion: 1 });
  expect(await read({ cursor })).toMatchObject({ round: 1, scores: rows.slice(2, 4) });
  expect(await read({ cursor, round: 2 })).toBe('invalid_request');
  expect(await read({ competition: 'unheard-of' })).toBe('not_found');

  const [last] = rows.filter(({ playerId }) => playerId).slice(-1);
  expect((await read({ round: 1, players: [last.playerId] })).scores).toMatchObject([
    { id: last.id, rank: 1, globalRank: last.rank },
  ]);
  const around = { ...rally, round: 1, player: accountKey(last.playerId), size: 1 };
  const [{ value }] = await replicas[0].pages.around([around]);
  expect(JSON.parse(value.json)).toMatchObject({ scores: [last], total: rows.length });
});

test('each broken record is stored once, also when a rebuild takes over ahead of the live tables', async () => {
  const history = new History(5);
  let isFailing = false;
  replicas = [
    await startReplica((method) => (isFailing && method === 'commit' ? 'refused' : undefined)),
  ];
  const [{ projector, generations }] = replicas;
  const advance = async (steps) => {
    while (steps--) {
      await append(history.step());
      await projector.fresh();
    }
  };
  await advance(100);
  const { stored } = await projector.freshTables();
  isFailing = true;
  await advance(120);
  await generations.begin(randomUUID());
  await rebuilt();

  const positions = history.records.map(({ position }) => position);
  expect([positions[0] <= stored, positions.at(-1) > stored]).toEqual([true, true]);
  expect(
    await linesOf(
      'SELECT position, run_id, previous_run_id, previous_score FROM leaderboard.records',
    ),
  ).toEqual(
    history.records
      .map(({ position, run, previous, previousScore }) =>
        [position, run.id, previous.id, previousScore].join(),
      )
      .sort(),
  );
});

test('memory that a bug has left half changed is neither served nor stored', async () => {
  const history = await historyOf(30);
  replicas = [await startReplica()];
  const [{ projector, lifecycle }] = replicas;
  const { rankings, position } = await projector.freshTables();
  const apply = rankings.apply.bind(rankings);
  jest.spyOn(rankings, 'apply').mockImplementationOnce(async (change) => {
    await apply(change);
    throw new Error('a bug');
  });
  history.ban(history.players[0]);
  await append(history.events.slice(position));

  await until(() => expect(lifecycle.obstacle()).toContain(`event ${position + 1}`));
  await sleep(2 * BOARD_LIMITS.watchMs);
  await expect(projector.fresh()).rejects.toThrow(Unavailable);
  expect(await linesOf('SELECT checkpoint FROM leaderboard.live_generation')).toEqual([
    `${position}`,
  ]);
});

test('an event that throws stops the replica just before it, which says why', async () => {
  const history = await historyOf(30);
  const last = history.events.length;
  history.append('run:broken', 'RunVerified', { v: 2 });
  history.ban(history.players[0]);
  await append(history.events.slice(last));
  replicas = [await startReplica()];
  const [{ projector, lifecycle, metrics }] = replicas;

  await until(() => expect(lifecycle.obstacle()).toContain(`event ${last + 1}, a RunVerified`));
  expect(await metrics.metrics()).toContain('replayboard_projection_stopped 1');
  await expect(projector.fresh()).rejects.toThrow(Unavailable);
  await projector.current.flush();
  expect([projector.current.position, projector.current.stored]).toEqual([last, last]);
});

test('while commits fail, memory runs ahead only so far, and then the replica is not ready', async () => {
  const count = 2 * BOARD_LIMITS.trailingEvents;
  const history = new History(1);
  for (let n = 0; n < count; n++) history.append(`name:${n}`, 'NameClaimed', { v: 1 });
  await append(history.events);
  let fault = 'refused';
  replicas = [await startReplica(() => fault)];
  const [{ projector, lifecycle }] = replicas;

  await until(() => expect(lifecycle.obstacle()).toBe('the commit was refused'));
  await sleep(BOARD_LIMITS.watchMs);
  expect(projector.current).toMatchObject({ position: BOARD_LIMITS.trailingEvents, stored: 0 });
  fault = undefined;
  await until(() => expect(projector.current.stored).toBe(count));
  expect(lifecycle.obstacle()).toBeUndefined();
});
