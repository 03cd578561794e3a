import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Client } from 'pg';
import { PACKAGE_ROOT } from '#runtime';
import { startRig } from '../../tools/stack/rig';

let rig, owner;
const sessions = [];

async function connect() {
  const session = new Client({ connectionString: rig.databaseUrls.owner });
  session.on('error', () => undefined);
  sessions.push(session);
  await session.connect();
  return session;
}

/** The positions that the candidates got, by their ordinal. */
async function append(session, candidates) {
  const events = candidates.map(([stream, version, data = {}]) => ({
    stream,
    version,
    data,
    type: 'Noted',
    at: new Date(),
  }));
  const { rows } = await session.query('SELECT * FROM run_ticket.append($1)', [
    JSON.stringify(events),
  ]);
  return Object.fromEntries(rows.map(({ ordinal, position }) => [ordinal, Number(position)]));
}

beforeAll(async () => {
  rig = await startRig({ replicas: { leaderboard: 0, 'replay-verifier': 0 } });
  owner = await connect();
});
afterAll(async () => {
  await Promise.all(sessions.map((session) => session.end()));
  await rig?.stop();
});

test("a batch keeps only each stream's next event, and numbers those without gaps", async () => {
  expect(
    await append(owner, [
      ['a', 1],
      ['a', 1],
      ['b', 2],
      ['c', 1],
    ]),
  ).toEqual({ 1: 1, 4: 2 });
  expect(
    await append(owner, [
      ['a', 1],
      ['a', 2],
    ]),
  ).toEqual({ 2: 3 });
});

test.each([
  "UPDATE run_ticket.events SET type = 'Forged'",
  'DELETE FROM run_ticket.events',
  'TRUNCATE run_ticket.events',
  'DELETE FROM run_ticket.moderation_events',
  'SET session_replication_role = replica; DELETE FROM run_ticket.events',
])('even its owner cannot %s', async (statement) => {
  await expect(owner.query(statement)).rejects.toThrow('append-only');
});

test('concurrent writers with conflicting batches leave no gap and lose no event', async () => {
  const acknowledged = new Map();
  let conflicts = 0;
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
      const batch = streams.map((n) => [`s${n}`, next(`s${n}`), { writer }]);
      const positions = Object.entries(await append(session, batch));
      conflicts += new Set(streams).size - positions.length;
      for (const [ordinal, position] of positions) {
        expect(acknowledged.has(position)).toBe(false);
        acknowledged.set(position, batch[ordinal - 1]);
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

test('a session that sits on the append lock is ended, and its event with it', async () => {
  const stuck = await connect();
  await stuck.query('BEGIN');
  const { 1: position } = await append(stuck, [['stuck', 1]]);

  const { runId } = await rig.client.openRun('surge', { retryForMs: 60_000 });
  await expect(stuck.query('COMMIT')).rejects.toThrow();
  expect((await rig.client.admin.run(runId)).events[0].position).toBeGreaterThanOrEqual(position);
  expect((await owner.query("SELECT FROM run_ticket.events WHERE stream = 'stuck'")).rowCount).toBe(
    0,
  );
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
        `SELECT column_name AS name, udt_name AS type, is_nullable = 'YES' AND table_type <> 'VIEW' AS nullable
       FROM information_schema.columns NATURAL JOIN information_schema.tables
       WHERE table_schema = $1 AND table_name = $2 ORDER BY ordinal_position`,
        [/@@schema\("(\w+)"\)/.exec(body)[1], /@@map\("(\w+)"\)/.exec(body)[1]],
      );
      expect(modelled).toEqual(rows);
    }
  },
);
