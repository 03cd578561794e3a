import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from 'pg';
import { createClient } from '#client';
import { DUMP } from '../../tools/cli/backups/archive';
import { begin, CLI, succeed } from '../../tools/stack/fixtures/commands';
import { Ports } from '../../tools/stack/ports';
import { findPostgres } from '../../tools/stack/programs';
import { collect } from '../e2e/fixtures/plain-sort';
import { settle } from '../e2e/fixtures/settle';
import { until } from '../e2e/fixtures/until';

const home = fs.mkdtempSync(join(tmpdir(), 'backup-'));
const [original, restored, file] = ['original', 'restored here', 'first.tar'].map((name) =>
  join(home, name),
);
const ports = new Ports();
const why = { reason: 'a test' };
const servers = [];
let first, guest, ticket, POSTGRES_PORT;

const kept = (dir, name) => fs.readFileSync(join(dir, name), 'utf8').trim();
const cli = (DATA_DIR, ...args) =>
  begin(process.execPath, [CLI, ...args], { env: { DATA_DIR } }).ended;

async function start(DATA_DIR) {
  const env = { DATA_DIR, POSTGRES_PORT, PORT: String(await ports.take()), RATE_LIMIT: 'off' };
  const program = begin(process.execPath, [CLI, 'start'], { env });
  servers.push(program);
  const [, url] = await program.says(/ready at (\S+)\n/);
  const [, urlFile] = await program.says(/SQL dashboards connect with the URL in (.+)\n/);
  const client = createClient(url, { adminToken: kept(original, 'admin-token') });
  const stop = () => program.child.kill() && program.ended;
  return { url, client, stop, dashboardUrl: fs.readFileSync(urlFile, 'utf8').trim() };
}

async function sql(url, text) {
  const session = new Client(url);
  await session.connect();
  return (await session.query(text).finally(() => session.end())).rows;
}

const ownerUrlOf = (dir, { dashboardUrl }) =>
  Object.assign(new URL(dashboardUrl), {
    username: 'replayboard',
    password: kept(dir, 'postgres-password'),
  }).href;
const erasureKeyOf = (dir, server) =>
  sql(ownerUrlOf(dir, server), 'SELECT key FROM run_ticket.erasure_key');

beforeAll(async () => {
  POSTGRES_PORT = String(await ports.take());
  first = await start(original);
  guest = await first.client.createGuest({ name: 'Ann', country: 'SE' });
  await succeed(
    process.execPath,
    [CLI, 'play', 'surge', '--max-actions', '100', '--url', first.url],
    {
      env: { REPLAYBOARD_PLAYER_TOKEN: guest.token },
    },
  );
  ticket = await first.client.openRun();
  await settle(first.client);
});

afterAll(async () => {
  for (const { child } of servers) child.kill();
  await Promise.all(servers.map(({ ended }) => ended));
  ports.release();
  fs.rmSync(home, { recursive: true });
});

describe('a SQL dashboard', () => {
  test('sees submitted runs and accounts, also after a rebuild, and no open ticket', async () => {
    const [{ id, score }] = (await first.client.scores()).scores;
    await first.client.admin.rebuild();
    await settle(first.client);
    const player = { player_id: guest.playerId, name: 'Ann', country: 'SE', banned: false };
    const view = (name) => sql(first.dashboardUrl, `TABLE reports.${name}`);
    expect(await view('runs')).toMatchObject([
      { run_id: id, score: String(score), status: 'verified', ...player },
    ]);
    const [{ player_key, submitted_at }] = await view('runs');
    const accounts = await view('accounts');
    expect(accounts).toEqual([{ ...player, player_key, created_at: expect.any(Date) }]);
    expect(+accounts[0].created_at).toBeLessThanOrEqual(+submitted_at);
    await until(async () =>
      expect(await view('podiums')).toMatchObject(Array(4).fill({ run_id: id, place: 1 })),
    );
  });

  test('can reach nothing else, and write nothing', async () => {
    const rights = `
      SELECT n.nspname AS schema, has_schema_privilege(n.oid, 'CREATE') AS creates,
        bool_or(has_table_privilege(c.oid, 'INSERT, UPDATE, DELETE, TRUNCATE')) AS writes
      FROM pg_namespace n JOIN pg_class c ON c.relnamespace = n.oid
      WHERE n.nspname !~ '^(pg_|information_)' AND has_schema_privilege(n.oid, 'USAGE') GROUP BY n.oid`;
    expect(await sql(first.dashboardUrl, rights)).toEqual([
      { schema: 'reports', creates: false, writes: false },
    ]);
  });
});

describe('the folder of a running server', () => {
  const pidFile = join(original, 'postgres/postmaster.pid');
  const dumpOf = async (dir) => {
    const { code, stdout, stderr } = await cli(dir, 'backup', join(home, `${randomUUID()}.tar`));
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    const script = 'tar -xOf "$0" "$1" | "$2" --data-only --file -';
    const { bin, env } = await findPostgres(() => undefined);
    return execFileSync('sh', ['-c', script, stdout.trim(), DUMP, join(bin, 'pg_restore')], {
      env: { PATH: process.env.PATH, ...env },
      encoding: 'utf8',
    });
  };

  test('has a copy that is backed up as itself, also without its password', async () => {
    const copy = join(home, 'copy');
    // A file may go while cp runs.
    await until(() => execFileSync('cp', ['-a', `${original}/.`, copy]));
    fs.rmSync(join(copy, 'postgres-password'));
    const later = await first.client.openRun();
    const dump = await dumpOf(copy);
    expect([dump.includes(ticket.runId), dump.includes(later.runId)]).toEqual([true, false]);
    expect((await first.client.ready()).ok).toBe(true);
  });

  test.each([
    ['deleted', (roster) => fs.rmSync(roster)],
    ['full of NULs', (roster) => fs.writeFileSync(roster, Buffer.alloc(300))],
  ])('is backed up, and not started twice, with processes.json %s', async (_, damage) => {
    const lock = fs.readFileSync(pidFile, 'utf8');
    damage(join(original, 'processes.json'));
    expect(await dumpOf(original)).toContain(ticket.runId);
    const env = { DATA_DIR: original, PORT: String(await ports.take()) };
    expect(await begin(process.execPath, [CLI, 'start'], { env }).ended).toMatchObject({
      code: 78,
      stderr: expect.stringMatching(/^DATA_DIR .* is in use by Postgres, which is process \d+\n$/),
    });
    expect(fs.readFileSync(pidFile, 'utf8')).toBe(lock);
  });
});

test('a backup of a busy server, restored into an empty folder, is that server', async () => {
  const { client } = first;
  const post = async (player, name) => {
    const { runId } = await player.openRun();
    return (await player.finish(runId, { name, log: '', durationMs: 0 })).runId;
  };
  const leaver = await client.createGuest({ name: 'Leaver' });
  const gone = [
    await post(client.as(leaver.token)),
    await post(client, 'Zygomar'),
    await post(client),
  ];
  const staying = [await post(client), await post(client, 'Twice')];
  await client.admin.erase('Twice', why);
  staying[1] = await post(client, 'Twice');
  await client.admin.ban('Quillon', why);

  const acknowledged = [];
  let busy = true;
  const load = (async () => {
    while (busy) acknowledged.push((await first.client.openRun()).runId);
  })();
  await until(() => expect(acknowledged).not.toEqual([]));
  const beforeBackup = [...acknowledged];
  const backup = await cli(original, 'backup', file);
  busy = false;
  await load;
  expect(backup).toEqual({ code: 0, stdout: `${file}\n`, stderr: '' });
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  const events = await collect(first.client.admin.exportEvents());
  const { scores } = await first.client.scores();
  const erasureKey = await erasureKeyOf(original, first);
  await client.as(leaver.token).me.erase();
  for (const player of ['Zygomar', 'Quillon', { runId: gone[2] }])
    await client.admin.erase(player, why);
  const { token } = await client.as(guest.token).me.replaceToken();
  const journal = join(original, 'journal.ndjson');
  expect(kept(original, 'journal.ndjson')).not.toMatch(
    new RegExp(`leaver|zygomar|quillon|twice|${token.split('.')[1]}`, 'i'),
  );
  await first.stop();

  fs.renameSync(journal, `${journal}.moved`);
  expect(await cli(restored, 'restore', file)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(
      /no longer at .*journal.ndjson.*--journal <file>.*--without-journal/,
    ),
  });
  fs.renameSync(`${journal}.moved`, journal);
  // As a crash in the middle of a line leaves it.
  fs.appendFileSync(journal, '{"id":"');

  fs.writeFileSync(`${file}.cut`, fs.readFileSync(file).subarray(0, 20_000));
  expect(await cli(restored, 'restore', `${file}.cut`)).toMatchObject({
    code: 2,
    stderr: `Cannot restore ${file}.cut: it is cut short or damaged\n`,
  });
  expect(await cli(restored, 'restore', file)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Repeated 4 erasures and 1 replacement'),
  });
  // A start does not depend on this file.
  fs.rmSync(join(restored, 'postgres-password'));
  const second = await start(restored);

  const back = await collect(second.client.admin.exportEvents());
  const restoredUntil = back.findLast(({ type }) => type === 'RunOpened').position;
  const unerased = (list) =>
    list
      .slice(0, restoredUntil)
      .filter((_, index) => !back[index].erased && !back[index].stream.startsWith('alias:'));
  expect(unerased(back)).toEqual(unerased(events));
  expect(JSON.stringify(back)).not.toMatch(/leaver|zygomar|quillon/i);
  const statusOf = (runId) =>
    second.client.run(runId).then(
      ({ status }) => status,
      ({ status }) => status,
    );
  expect(await Promise.all([...gone, ...staying].map(statusOf))).toEqual([
    404,
    404,
    404,
    'verified',
    'verified',
  ]);
  await expect(second.client.as(guest.token).me.get()).rejects.toMatchObject({ status: 401 });
  expect(JSON.stringify(back)).toContain(beforeBackup.at(-1));
  expect((await second.client.scores()).scores).toEqual(scores);
  expect(await erasureKeyOf(restored, second)).toEqual(erasureKey);
  expect(kept(restored, 'receipt-keys')).toBe(kept(original, 'receipt-keys'));
  expect(await sql(first.dashboardUrl, 'SELECT name FROM reports.accounts')).toEqual([
    { name: 'Ann' },
  ]);
  expect((await second.client.as(token).openRun()).runId).toEqual(expect.any(String));
  const finished = await second.client.finish(ticket.runId, { name: 'Bo', log: '', durationMs: 0 });
  expect(finished.status).toBe('verified');

  // A run that came after an erasure stays, also where the erasure had not been applied.
  const bo = await second.client.admin.run(ticket.runId);
  const { position, id, at } = bo.events[1];
  const later = await post(second.client, 'Bo');
  const lines = [{ journalId: 'j' }, { id: 'e', act: 'erasure', at, first: { position, id } }];
  const own = join(home, 'own.ndjson');
  fs.writeFileSync(own, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  for (const erasures of [1, 0]) {
    const env = { DATABASE_URL: ownerUrlOf(restored, second) };
    const { stdout } = await begin(process.execPath, [CLI, 'apply-journal', own, '--json'], { env })
      .ended;
    expect(JSON.parse(stdout)).toEqual({ erasures, tokens: 0 });
  }
  expect(await Promise.all([ticket.runId, later].map(statusOf))).toEqual([404, 'verified']);
});

test('a stopped server is backed up too, and a secret that is not in its folder is named', async () => {
  fs.rmSync(join(original, 'receipt-keys'));
  const { stdout } = await cli(original, 'backup', home, '--json');
  expect(JSON.parse(stdout)).toMatchObject({
    file: expect.stringMatching(/\/replayboard-\d{8}T\d{6}Z\.tar$/),
    settingsLeftOut: ['RECEIPT_KEYS'],
  });
  expect(fs.existsSync(join(original, 'postgres/postmaster.pid'))).toBe(false);
});

test.each([
  [original, ['restore', file], 78, /must be an empty folder, but .* holds a database\n$/],
  [original, ['backup', file], 2, /first.tar exists already/],
  [join(home, 'absent'), ['backup', home], 78, /absent holds no database/],
])('nothing is overwritten or made up (%#)', async (dataDir, args, code, message) => {
  expect(await cli(dataDir, ...args)).toMatchObject({
    code,
    stderr: expect.stringMatching(message),
  });
});
