import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Client } from 'pg';
import { accept, refuse } from '#contracts';
import { BatchedLog, CommandHandler, EventStore, Rows } from '#event-store';
import { Unavailable } from '#messaging';
import { Database } from '#postgres';
import { Throttle, PACKAGE_ROOT } from '#runtime';
import { startRig } from '../../tools/stack/rig';
import { until } from './fixtures/until';

let rig, owner;
const sessions = [];

async function connect(role = 'owner') {
  const session = new Client({ connectionString: rig.databaseUrls[role] });
  session.on('error', () => undefined);
  sessions.push(session);
  await session.connect();
  return session;
}

/** Each decision is a list of `[stream, version, data]`. Gives the first position of each that held. */
async function append(session, decisions) {
  const batch = new Rows();
  decisions.forEach((events, decision) => {
    const candidates = events.map(([stream, version, data]) => ({
      ...{ stream, version, id: randomUUID(), at: new Date(), metadata: {} },
      ...{ type: 'NameClaimed', data: { v: 1, ...data } },
    }));
    const histories = events.map(([stream, version]) => [stream, Array(version - 1).fill({})]);
    batch.add(decision, { histories: new Map(histories), candidates });
  });
  const text = 'SELECT * FROM run_ticket.append_decisions($1, $2)';
  const { rows } = await session.query(text, batch.values());
  return Object.fromEntries(rows.map(({ decision, position }) => [decision, Number(position)]));
}

beforeAll(async () => {
  rig = await startRig({ replicas: { leaderboard: 0, 'replay-verifier': 0 } });
  owner = await connect();
  await append(owner, [[['first', 1]]]);
});
afterAll(async () => {
  await Promise.all(sessions.map((session) => session.end()));
  await rig?.stop();
});

test('a decision is appended whole or not at all, and what is kept is numbered without gaps', async () => {
  const { 0: first } = await append(owner, [[['a', 1]]]);
  const outdated = [
    ['b', 1],
    ['a', 1],
  ];
  const current = [
    ['c', 1],
    ['d', 1],
  ];
  expect(await append(owner, [outdated, current, [['e', 2]], [['f', 1]]])).toEqual({
    1: first + 1,
    3: first + 3,
  });
  expect((await owner.query("SELECT FROM run_ticket.events WHERE stream = 'b'")).rowCount).toBe(0);
});

test.each([
  "UPDATE run_ticket.events SET type = 'Forged'",
  'DELETE FROM run_ticket.events',
  'TRUNCATE run_ticket.events',
  'DELETE FROM run_ticket.moderation_events',
  "SET session_replication_role = replica; UPDATE run_ticket.events SET type = 'Forged'",
  'SET session_replication_role = replica; DELETE FROM run_ticket.events',
])('even its owner cannot %s', async (statement) => {
  await expect(owner.query(statement)).rejects.toThrow('append-only');
});

test.each([
  ['run-ticket', "UPDATE run_ticket.events SET type = 'Forged'"],
  ['run-ticket', "UPDATE run_ticket.personal SET fields = '{}'"],
  ['run-ticket', 'DELETE FROM run_ticket.aliases'],
  ['run-ticket', 'DELETE FROM run_ticket.input_logs'],
  ['leaderboard', `SELECT run_ticket.read_streams('[]')`],
  ['leaderboard', "SELECT run_ticket.append_decisions('{}', '{}')"],
  ['leaderboard', 'SELECT FROM run_ticket.personal'],
])('%s may not %s', async (service, statement) => {
  const session = await connect(service);
  await expect(session.query(statement)).rejects.toThrow('permission denied');
});

test('concurrent writers with conflicting batches leave no gap and lose no event', async () => {
  const acknowledged = new Map();
  let conflicts = 0;
  // On a slow disk a writer gives up waiting for the lock, and has then appended nothing.
  const noneIfLockTimedOut = (error) => (error.code === '55P03' ? {} : Promise.reject(error));
  const write = async (writer) => {
    const session = await connect();
    for (const streams of fc.sample(fc.array(fc.nat(11), { minLength: 4 }), {
      seed: writer,
      numRuns: 50,
    })) {
      const { rows } = await session.query(
        'SELECT stream, max(version) FROM run_ticket.events GROUP BY 1',
      );
      const next = (stream) => 1 + (rows.find((row) => row.stream === stream)?.max ?? 0);
      const batch = [...new Set(streams)].map((n) => [`s${n}`, next(`s${n}`), { v: 1, writer }]);
      const positions = Object.entries(
        await append(
          session,
          batch.map((event) => [event]),
        ).catch(noneIfLockTimedOut),
      );
      conflicts += batch.length - positions.length;
      for (const [decision, position] of positions) {
        expect(acknowledged.has(position)).toBe(false);
        acknowledged.set(position, batch[decision]);
      }
    }
  };
  let writing = true;
  const read = async () => {
    while (writing) {
      const { rows } = await owner.query('SELECT count(*), max(position) FROM run_ticket.events');
      expect(rows[0].count).toBe(rows[0].max);
    }
  };
  await Promise.all([
    read(),
    Promise.all([1, 2, 3, 4, 5, 6].map(write)).finally(() => (writing = false)),
  ]);

  const { rows } = await owner.query("SELECT * FROM run_ticket.events WHERE stream LIKE 's%'");
  expect(
    new Map(rows.map((row) => [Number(row.position), [row.stream, row.version, row.data]])),
  ).toEqual(acknowledged);
  expect(conflicts).toBeGreaterThan(0);
});

test.each(['run:raced', 'name:raced'])(
  'a decision on %s that loses its race while it waits for the lock is dropped',
  async (stream) => {
    const [first, second] = [await connect(), await connect()];
    await first.query('BEGIN');
    await append(first, [[[stream, 1]]]);
    const waiting = append(second, [[[stream, 1]], [[`${stream}-not`, 1]]]);
    const WAITERS = "SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted AND pid = $1";
    await until(async () =>
      expect((await owner.query(WAITERS, [second.processID])).rowCount).toBe(1),
    );
    await first.query('COMMIT');
    expect(Object.keys(await waiting)).toEqual(['1']);
  },
);

test('a session that sits on the append lock is ended, and its event with it', async () => {
  const stuck = await connect();
  await stuck.query('BEGIN');
  const { 0: position } = await append(stuck, [[['stuck', 1]]]);

  const { runId } = await rig.client.openRun('surge', { retryForMs: 60_000 });
  await expect(stuck.query('COMMIT')).rejects.toThrow();
  expect((await rig.client.admin.run(runId)).events[0].position).toBeGreaterThanOrEqual(position);
  expect((await owner.query("SELECT FROM run_ticket.events WHERE stream = 'stuck'")).rowCount).toBe(
    0,
  );
});

describe('the command handler', () => {
  /** Moves a coin between two purses, so a lost, doubled or half-stored command shows. */
  const purses = {
    initial: () => ({}),
    evolve: (coins, { stream, data }) => ({
      ...coins,
      [stream]: (coins[stream] ?? 0) + data.coins,
    }),
    decide(coins, { from, to, fault }) {
      if (fault === 'throws') throw new Error('a bug in a decider');
      if ((coins[from] ?? 0) <= -3) return refuse('invalid_request', 'overdrawn');
      const note = fault === 'unstorable' ? '\0' : '';
      const move = (stream, coins) => ({
        stream,
        type: 'NameClaimed',
        data: { v: 1, coins, note },
      });
      return accept([move(from, -1), move(to, 1)]);
    },
  };

  /** A replica on the real Postgres, which loses every fourth append's request or its reply. */
  function replica(database) {
    let appends = 0;
    const query = async (statement, ...values) => {
      const turn = statement.name === 'append' ? ++appends % 8 : undefined;
      const rows = turn === 0 ? [] : await database.query(statement, ...values);
      if (turn % 4 === 0) throw new Unavailable('lost');
      return rows;
    };
    return new CommandHandler(new EventStore(new BatchedLog({ query }, console), new Throttle()));
  }

  test.each([1, 2, 3])(
    'stores each command once through races, stale guesses, lost replies and bugs (seed %i)',
    async (seed) => {
      const database = new Database({ databaseUrl: rig.databaseUrls['run-ticket'] }, console, {
        name: 'test',
      });
      const handlers = [replica(database), replica(database)];
      // Called like accounts' streams, since those are remembered.
      const streams = [0, 1, 2, 3, 4, 5].map((n) => `player:ID-purse-${seed}-${n}`);
      const arbitrary = fc.record({
        pair: fc.shuffledSubarray(streams, { minLength: 2, maxLength: 2 }),
        fault: fc.constantFrom('throws', 'unstorable', ...Array(8).fill(undefined)),
      });
      const commands = fc.sample(arbitrary, { seed, numRuns: 60 });

      const send = async ({ pair: [from, to], fault }, n, tries = 0) => {
        try {
          const how = n % 3 ? 'handleOnAGuess' : 'handle';
          const answer = await handlers[(n + tries) % 2][how](purses, {
            streams: () => [from, to],
            command: () => ({ from, to, fault }),
            metadata: { commandId: String(n) },
            now: 0,
          });
          return answer.ok ? 'stored' : 'refused';
        } catch (error) {
          return error instanceof Unavailable ? send(commands[n], n, tries + 1) : 'failed';
        }
      };
      const outcomes = await Promise.all(commands.map((command, n) => send(command, n)));
      await database.onApplicationShutdown();

      const { rows } = await owner.query(
        'SELECT * FROM run_ticket.events WHERE stream = ANY ($1) ORDER BY position',
        [streams],
      );
      commands.forEach(({ pair, fault }, n) => {
        const own = rows.filter(({ metadata }) => metadata.commandId === String(n));
        expect(own.map(({ stream }) => stream)).toEqual(outcomes[n] === 'stored' ? pair : []);
        expect(outcomes[n]).not.toBe(fault ? 'stored' : 'failed');
      });
      expect(outcomes).toEqual(expect.arrayContaining(['stored', 'failed']));
      let coins = purses.initial();
      for (const row of rows) {
        coins = purses.evolve(coins, row);
        expect(coins[row.stream]).toBeGreaterThanOrEqual(-3);
      }
    },
  );

  describe('on a guess', () => {
    let store, statements;
    const pay = (from, to) =>
      new CommandHandler(store).handleOnAGuess(purses, {
        ...{ streams: () => [from, to], command: () => ({ from, to }) },
        ...{ metadata: {}, now: 0 },
      });
    const newPurses = () => [0, 1].map(() => `player:ID-${randomUUID()}`);

    beforeEach(() => {
      statements = [];
      const query = async ({ name, text }, ...values) => {
        statements.push(name);
        const { rows } = await owner.query(text, values);
        return rows.map((row) => ({ ...row, position: Number(row.position) }));
      };
      store = new EventStore(new BatchedLog({ query }, console), new Throttle());
    });

    test('reads nothing while the guess is right', async () => {
      const [from, to] = newPurses();
      await pay(from, to);
      expect((await pay(from, to)).value.state).toEqual({ [from]: -2, [to]: 2 });
      expect(statements).toEqual(['append', 'append']);
    });

    test('trusts no refusal, and no stream that is as long as the log’s but is another', async () => {
      for (const coins of [-3, 7]) {
        const [from, to] = newPurses();
        const { 0: position } = await append(owner, [[[from, 1, { coins: 1 }]]]);
        // As after a restore: what this replica remembers never happened.
        const lost = { stream: from, version: 1, position, id: randomUUID(), metadata: {} };
        store.recent.noteRead(from, [{ ...lost, type: 'NameClaimed', data: { coins } }]);
        expect((await pay(from, to)).value.state).toEqual({ [from]: 0, [to]: 1 });
      }
    });
  });
});

test.each(['run-ticket', 'leaderboard'])(
  "%s's Prisma models match the migrated tables",
  async (service) => {
    const SQL_TYPES = {
      BigInt: 'int8',
      Int: 'int4',
      String: 'text',
      'String[]': '_text',
      Boolean: 'bool',
      Bytes: 'bytea',
      Float: 'float8',
      Json: 'jsonb',
    };
    const schema = readFileSync(join(PACKAGE_ROOT, 'services', service, 'schema.prisma'), 'utf8');
    const models = [...schema.matchAll(/^model \w+ \{\n([^}]+)\}/gm)].map(([, body]) => body);
    expect(models.length).toBeGreaterThan(0);

    for (const body of models) {
      const modelled = [...body.matchAll(/^ {2}(\w+) +([\w[\]]+)(\??)(.*)$/gm)].map(
        ([, field, type, optional, rest]) => ({
          name: /@map\("(\w+)"\)/.exec(rest)?.[1] ?? field,
          type: /@db\.(\w+)/.exec(rest)?.[1].toLowerCase() ?? SQL_TYPES[type],
          nullable: optional === '?',
        }),
      );
      // Postgres calls every column of a view nullable.
      const { rows } = await owner.query(
        `SELECT column_name AS name, udt_name AS type,
         CASE WHEN table_type <> 'VIEW' THEN is_nullable = 'YES' END AS nullable
       FROM information_schema.columns NATURAL JOIN information_schema.tables
       WHERE table_schema = $1 AND table_name = $2 ORDER BY ordinal_position`,
        [/@@schema\("(\w+)"\)/.exec(body)[1], /@@map\("(\w+)"\)/.exec(body)[1]],
      );
      expect(modelled).toEqual(
        rows.map((row) => ({ ...row, nullable: row.nullable ?? expect.any(Boolean) })),
      );
    }
  },
);

test('run-ticket stops at an event that it does not know, is not ready, and says why', async () => {
  const own = await startRig({ replicas: { gateway: 0, leaderboard: 0, 'replay-verifier': 0 } });
  const session = new Client({ connectionString: own.databaseUrls.owner });
  try {
    await session.connect();
    await append(session, [[['newer', 1, { v: 9 }]]]);
    const [replica] = own.replicas('run-ticket');
    const untilItNames = (event) =>
      until(async () => {
        const response = await fetch(`${replica.probeUrl}/ready`);
        expect([response.status, await response.text()]).toEqual([
          503,
          expect.stringContaining(event),
        ]);
      });
    await untilItNames('event 1 is NameClaimed v9');
    expect(
      (await session.query('SELECT DISTINCT position FROM run_ticket.followers')).rows,
    ).toEqual([{ position: '0' }]);

    // Newer replicas have gone on, and this one meets their event as it reads the competitions.
    await replica.stop();
    await append(session, [[['competition:newer', 1, { v: 9 }]]]);
    await session.query('UPDATE run_ticket.followers SET position = 2');
    replica.start();
    await untilItNames('event 2 is NameClaimed v9');
  } finally {
    await session.end();
    await own.stop();
  }
});
