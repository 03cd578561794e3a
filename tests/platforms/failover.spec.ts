import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { LOG_LIMITS } from '#contracts';
import { Unavailable } from '#messaging';
import { succeed } from '../../tools/stack/fixtures/commands';
import { LOOPBACK, Ports } from '../../tools/stack/ports';
import { startPostgres } from '../../tools/stack/rig';
import { until } from '../e2e/fixtures/until';
import { changed, sql } from './fixtures/managed-postgres';
import { closePools, openPool } from './fixtures/pool';

let first, second, url, target;
const sockets = [];

/** An address that leads to the primary, as HAProxy or a floating IP address does. */
const address = createServer((near) => {
  const far = connect(new URL(target.url).port, LOOPBACK);
  for (const socket of [near, far]) sockets.push(socket.on('error', () => undefined));
  near.pipe(far).pipe(near);
});

/** The old connections stay open and say nothing more. */
function failOverSilently() {
  for (const socket of sockets) socket.unpipe().resume();
  target = second;
}

const fill = (ask) =>
  Promise.all(
    Array.from({ length: LOG_LIMITS.poolConnections }, () => ask('SELECT pg_sleep(0.05)')),
  );

beforeAll(async () => {
  [first, second] = await Promise.all([startPostgres(), startPostgres()]);
  await sql(second.url, `ALTER ROLE CURRENT_USER PASSWORD '${new URL(first.url).password}'`);
  second.url = changed(first.url, { port: new URL(second.url).port });
  await once(address.listen(0, LOOPBACK), 'listening');
  url = changed(first.url, { port: address.address().port });
});
beforeEach(() => (target = first));
afterEach(async () => {
  for (const socket of sockets.splice(0)) socket.destroy();
  await closePools();
});
afterAll(async () => {
  address.close();
  await Promise.all([first?.stop(), second?.stop()]);
});

test('one connection that hangs is enough for the pool to leave them all', async () => {
  const { ask } = openPool(url);
  await fill(ask);
  failOverSilently();
  await expect(ask('SELECT')).rejects.toThrow(Unavailable);
  expect(await ask('SELECT inet_server_port() AS port')).toEqual([
    { port: Number(new URL(second.url).port) },
  ]);
});

test('a long read that hangs is given up once another server answers', async () => {
  const { database } = openPool(url);
  const reading = database.inSnapshot((query) => {
    failOverSilently();
    return query('SELECT');
  });
  await expect(reading).rejects.toThrow(Unavailable);
});

test('a long read of a sound server is left to finish', async () => {
  const { database } = openPool(url);
  expect(await database.inSnapshot((query) => query('SELECT pg_sleep(2.5)'))).toHaveLength(1);
});

describe('a read through Prisma', () => {
  // In a process of its own, as jest cannot load Prisma's query compiler.
  const script = `
    const { Database } = require('#postgres');
    const { Tables } = require('./dist/services/run-ticket/log/tables');
    const quiet = { info() {}, warn() {} };
    const outcome = async (databaseUrl, prepare) => {
      const database = new Database({ databaseUrl }, quiet, {});
      await prepare?.(database.pool);
      const error = await new Tables(database).query((client) => client.erasureKey.findFirst()).catch((e) => e);
      return error instanceof require('#messaging').Unavailable ? error.message : 'a bug';
    };
    const failWith = (state) => (pool) => pool.query("SET test.state = '" + state + "'");
    const exhaust = async (pool) => { while (pool.totalCount < pool.options.max) await pool.connect(); };
    (async () => {
      const outcomes = [];
      for (const prepare of [...['53100', '57P01', '25006', '22012'].map(failWith), exhaust]) {
        outcomes.push(await outcome(process.env.URL, prepare));
      }
      outcomes.push(await outcome(process.env.CLOSED_URL));
      process.stdout.write(JSON.stringify(outcomes), () => process.exit());
    })();`;

  test('tells an outage from a bug by the error, also if the server is well again', async () => {
    await sql(
      first.url,
      `CREATE SCHEMA run_ticket;
       CREATE FUNCTION run_ticket.fail() RETURNS text LANGUAGE plpgsql
         AS 'BEGIN RAISE USING errcode = current_setting(''test.state''); END';
       CREATE VIEW run_ticket.erasure_key AS SELECT true AS only_row, run_ticket.fail() AS key`,
    );
    const ports = new Ports();
    const env = { URL: first.url, CLOSED_URL: changed(first.url, { port: await ports.take() }) };
    const output = await succeed(process.execPath, ['-e', script], { env }).finally(() =>
      ports.release(),
    );
    const gone = 'Postgres is out of reach';
    expect(JSON.parse(output)).toEqual([
      'Postgres has a full disk',
      gone,
      'Postgres is read-only',
      'a bug',
      gone,
      gone,
    ]);
  });
});

test('a server that has turned read-only is an outage, and the next write finds the primary', async () => {
  const { ask } = openPool(url);
  await fill(ask);
  await sql(first.url, 'ALTER SYSTEM SET default_transaction_read_only = on');
  await sql(first.url, 'SELECT pg_reload_conf()');
  await until(async () =>
    expect(await ask('SHOW transaction_read_only')).toEqual([{ transaction_read_only: 'on' }]),
  );
  target = second;
  const write = () => ask('CREATE TABLE written ()');
  await expect(write()).rejects.toThrow(/^Postgres is read-only$/);
  await write();
  expect(await sql(second.url, 'TABLE written')).toEqual([]);
});

test('a standby is not even read, until it is promoted', async () => {
  target = second;
  await second.process.stop();
  writeFileSync(join(second.dataDir, 'standby.signal'), '');
  await second.process.start().ready();

  const { ask, database, log } = openPool(url);
  await expect(ask('SELECT')).rejects.toThrow(/^Postgres is read-only$/);
  expect(await database.isUp()).toBe(false);
  expect(log()).toContain('DATABASE_URL must lead to the primary');
  await sql(url, 'SELECT pg_promote()');
  expect(await ask('SELECT')).toHaveLength(1);
});
