import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createClient } from '#client';
import { SERVICES } from '#contracts';
import { waitFor } from '../../tools/harness/waiting';
import { begin, CLI, succeed } from '../../tools/stack/fixtures/commands';
import { Ports } from '../../tools/stack/ports';
import { childrenOf, identify, isAlive } from '../../tools/stack/process-table';
import { startRig } from '../../tools/stack/rig';
import { endMembers, readRoster } from '../../tools/stack/roster';
import { SPRINT } from '../e2e/fixtures/games';

const NAMES = [
  'gateway',
  'run-ticket',
  'replay-verifier',
  'leaderboard',
  'nats-server',
  'postgres',
];
const SECRETS = { AUTH_JWT_SECRET: 's'.repeat(32), ERASURE_KEY: 'k'.repeat(32) };
const ports = new Ports();
// Only its owner may enter it, which is the hard case when that is root.
const home = fs.mkdtempSync(join(tmpdir(), 'start-'));
const begun = [];

afterAll(async () => {
  for (const { child } of begun) child.kill();
  // One test makes orphans on purpose.
  const roster = readRoster(join(home, 'main'));
  if (roster) await endMembers(roster);
  await Promise.all(begun.map(({ ended }) => ended));
  ports.release();
  fs.rmSync(home, { recursive: true });
});

async function settings(folder) {
  return { PORT: String(await ports.take()), DATA_DIR: join(home, folder) };
}

async function start(env, command = process.execPath, args = [CLI, 'start']) {
  const program = begin(command, args, { env });
  begun.push(program);
  const [, url] = await program.says(/ready at (\S+)\n/);
  const { owner } = readRoster(env.DATA_DIR);
  const family = () => childrenOf(owner.pid).flatMap((each) => [each, ...childrenOf(each.pid)]);
  return { program, url, client: createClient(url), owner, family };
}

function commandLineOf({ pid }) {
  if (process.platform === 'linux') return fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  return execFileSync('ps', ['-o', 'command=', '-p', String(pid)], { encoding: 'utf8' });
}

function environmentOf({ pid }) {
  if (process.platform === 'linux') return fs.readFileSync(`/proc/${pid}/environ`, 'utf8');
  return execFileSync('ps', ['-E', '-ww', '-p', String(pid)], { encoding: 'utf8' });
}

const namesOf = (id) => NAMES.filter((name) => commandLineOf(id).includes(name));
const childNamed = ({ owner }, name) =>
  childrenOf(owner.pid).find((each) => namesOf(each).includes(name));
const play = ({ url }) => succeed(process.execPath, [CLI, 'play', 'surge', '--url', url]);
function refusal(env, args = ['start'], cwd?) {
  const program = begin(process.execPath, [CLI, ...args], { env, cwd });
  begun.push(program);
  return program.ended;
}

describe('npm start', () => {
  let env;
  let server;

  beforeAll(async () => {
    env = { ...(await settings('main')), VERIFIERS: '2', ...SECRETS };
  });
  // One test ends the server.
  beforeEach(async () => {
    if (!server || !isAlive(server.owner)) server = await start(env, 'npm', ['start']);
  });

  test('is ready when it says so, and names where the admin token is but not the token', async () => {
    expect(server.url).toBe(`http://127.0.0.1:${env.PORT}`);
    expect((await server.client.ready()).ok).toBe(true);

    await server.program.says(new RegExp(`dashboard is at ${server.url}/admin\n`));
    const [, file] = await server.program.says(/admin token is in (.+)\n/);
    const adminToken = fs.readFileSync(file, 'utf8').trim();
    const { verifiers } = await createClient(server.url, { adminToken }).admin.overview();
    expect(verifiers).toHaveLength(2);
    expect(server.program.stdout + server.program.stderr).not.toContain(adminToken);
    for (const entry of fs.readdirSync(env.DATA_DIR)) {
      expect([entry, fs.statSync(join(env.DATA_DIR, entry)).mode & 0o077]).toEqual([entry, 0]);
    }

    const [, metricsUrl] = await server.program.says(/Metrics of run-ticket: (\S+)\n/);
    expect(await (await fetch(metricsUrl)).text()).toMatch(
      /^replayboard_disk_bytes\{kind="free",service="run-ticket"\} [1-9]/m,
    );
  });

  test('has a process for each part, whose command line names it and no other', () => {
    const named = childrenOf(server.owner.pid).map((each) => namesOf(each).join('+'));
    expect(named.filter(Boolean).sort()).toEqual([...NAMES, 'replay-verifier'].sort());
  });

  test.each([
    ['AUTH_JWT_SECRET', 'gateway'],
    ['ERASURE_KEY', 'run-ticket'],
  ])('gives %s only to %s', (name, holder) => {
    const holds = (part) => environmentOf(childNamed(server, part)).includes(SECRETS[name]);
    expect(SERVICES.filter(holds)).toEqual([holder]);
  });

  test('keeps a key for receipts, and gives it only to the gateway', () => {
    const key = fs.readFileSync(join(env.DATA_DIR, 'receipt-keys'), 'utf8').trim();
    const holds = (part) => environmentOf(childNamed(server, part)).includes(`RECEIPT_KEYS=${key}`);
    expect(SERVICES.filter(holds)).toEqual(['gateway']);
  });

  test('serves npm run demo', async () => {
    const text = await succeed('npm', ['run', 'demo'], { env });
    for (const game of ['surge', 'tidehook']) {
      const { podium } = await server.client.scores({ game });
      expect(podium).toHaveLength(3);
      for (const { score, name } of podium) expect(text).toMatch(new RegExp(`${score} .*${name}`));
    }
  });

  test('starts every child again after kill -9, and loses nothing', async () => {
    const before = (await server.client.scores()).total;
    const victims = NAMES.map((name) => childNamed(server, name));
    for (const { pid } of victims) process.kill(pid, 'SIGKILL');
    await waitFor('their end', () => !victims.some(isAlive));
    await waitFor('readiness', () =>
      server.client.ready().then(
        ({ ok }) => ok,
        () => false,
      ),
    );
    await play(server);
    expect((await server.client.scores()).total).toBe(before + 1);
  });

  test('refuses a second copy on its DATA_DIR', async () => {
    expect(await refusal({ ...env, PORT: String(await ports.take()) })).toEqual({
      code: 78,
      stdout: '',
      stderr: `DATA_DIR ${env.DATA_DIR} is in use by process ${server.owner.pid}\n`,
    });
  });

  test('runs beside another copy, which Ctrl-C stops without disturbing it', async () => {
    const other = await start(await settings('other'));
    expect((await other.client.scores()).total).toBe(0);
    const family = other.family();
    process.kill(-other.program.child.pid, 'SIGINT');
    expect((await other.program.ended).code).toBe(0);
    expect(family.filter(isAlive)).toEqual([]);
    expect((await server.client.ready()).ok).toBe(true);
  });

  test('stops everything on SIGTERM to npm, and starts again with its data', async () => {
    const board = await server.client.scores();
    const family = [server.owner, ...server.family()];
    server.program.child.kill('SIGTERM');
    await server.program.ended;
    await waitFor('their end', () => !family.some(isAlive), { withinMs: 1000 });

    server = await start(env, 'npm', ['start']);
    expect(server.program.stderr).not.toMatch(/Installing|Building/);
    expect(await server.client.scores()).toEqual(board);
  });

  test('clears up the orphans of a start that was killed along with its janitor', async () => {
    const board = await server.client.scores();
    const janitor = childrenOf(server.owner.pid).find((each) => namesOf(each).length === 0);
    const orphans = NAMES.map((name) => childNamed(server, name));
    process.kill(server.owner.pid, 'SIGSTOP');
    process.kill(janitor.pid, 'SIGKILL');
    process.kill(server.owner.pid, 'SIGKILL');
    await waitFor('its end', () => !isAlive(server.owner));
    expect(orphans.every(isAlive)).toBe(true);

    server = await start(env);
    expect(orphans.filter(isAlive)).toEqual([]);
    expect(await server.client.scores()).toEqual(board);
  });

  test('takes its children with it when it is killed', async () => {
    const family = server.family();
    expect(family.length).toBeGreaterThan(NAMES.length);
    process.kill(server.owner.pid, 'SIGKILL');
    await waitFor('their end', () => !family.some(isAlive), { withinMs: 20_000 });
  });
});

test('DATABASE_URL and NATS_URL take the place of local servers', async () => {
  const replicas = { gateway: 0, 'run-ticket': 0, 'replay-verifier': 0, leaderboard: 0 };
  const rig = await startRig({ replicas, migrate: false });
  try {
    const urls = { DATABASE_URL: rig.databaseUrls.owner, NATS_URL: rig.natsUrl };
    const server = await start({ ...(await settings('external')), ...urls });
    expect(await play(server)).toContain('rank 1');
    expect(childNamed(server, 'postgres') ?? childNamed(server, 'nats-server')).toBeUndefined();
    server.program.child.kill();
    await server.program.ended;
    expect(identify(rig.postgres.process.pid)).toBeDefined();
  } finally {
    await rig.stop();
  }
});

test('a signal during start-up leaves nothing running', async () => {
  const env = await settings('interrupted');
  const program = begin(process.execPath, [CLI, 'start'], { env });
  await program.says(/Starting the services/);
  const children = childrenOf(program.child.pid);
  program.child.kill();
  expect(await program.ended).toMatchObject({ code: 0, stderr: '' });
  expect(children.filter(isAlive)).toEqual([]);
});

test.each([
  ['PORT', 'eighty'],
  ['VERIFIERS', '-1'],
  ['NATS_REPLICAS', '3'],
  ['DATA_DIR', __filename],
])('a bad %s gets one line that names it', async (name, value) => {
  const { code, stdout, stderr } = await refusal({ ...(await settings('bad')), [name]: value });
  expect({ code, stdout }).toEqual({ code: 78, stdout: '' });
  expect(stderr).toMatch(new RegExp(`^${name} must be .*\n$`));
});

const manifest = (command) =>
  JSON.stringify({ slug: 'g', name: 'G', rulesVersion: 1, rules: { 1: { command } } });

test.each([
  ['broken.mjs', 'export const game = {', /broken\.mjs cannot be loaded: SyntaxError/],
  ['quits.cjs', 'process.exit(3)', /quits\.cjs ended its process/],
  ['game.json', manifest(['no-such-engine']), /g-v1 cannot start: .*no-such-engine/],
])('a game like %s gets one line, before any server starts', async (name, text, cause) => {
  const env = { ...(await settings('bad-game')), GAME_MODULES: join(home, name) };
  fs.writeFileSync(env.GAME_MODULES, text);
  const { code, stdout, stderr } = await refusal(env);
  expect({ code, stdout }).toEqual({ code: 78, stdout: '' });
  expect(stderr).toMatch(/^GAME_MODULES: .*\n$/);
  expect(stderr).toMatch(cause);
  expect(fs.existsSync(env.DATA_DIR)).toBe(false);
});

test('a game may be a package of the working directory, even one only for `import`', async () => {
  const folder = join(home, 'node_modules/@studio/golf');
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(join(folder, 'package.json'), '{"exports": {"import": "./game.mjs"}}');
  fs.copyFileSync(SPRINT, join(folder, 'game.mjs'));
  // The second entry clashes only if the first was found and loaded.
  const env = { ...(await settings('package')), GAME_MODULES: `@studio/golf, ${SPRINT}` };
  const { stderr } = await refusal(env, ['start'], home);
  expect(stderr).toMatch(/"sprint" is used twice: .*@studio\/golf\/game\.mjs/);
});

test.each(SERVICES)('%s by itself refuses a broken game with one line', async (service) => {
  const nowhere = `127.0.0.1:${await ports.take()}`;
  const env = {
    ...(await settings('alone')),
    GAME_MODULES: './nowhere.js',
    NATS_URL: nowhere,
    DATABASE_URL: `postgres://${nowhere}/replayboard`,
    ADMIN_TOKEN: 'a-token-of-full-length',
  };
  const { code, stdout, stderr } = await refusal(env, ['serve', service]);
  expect(code).toBe(78);
  expect(stderr).toMatch(/^GAME_MODULES: \.\/nowhere\.js .*\n$/);
  expect(stdout).not.toContain('GAME_MODULES');
});

test.each(['dist/tools/cli/main.js', 'scripts/launch.mjs'])(
  '%s refuses a Node that cannot require ES modules',
  async (file) => {
    const args = ['--no-experimental-require-module', file, '--version'];
    expect(await begin(process.execPath, args).ended).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^Replayboard needs Node 22\.12 or later .*\n$/),
    });
  },
);

test('a port in use gets one line that names it', async () => {
  const env = await settings('busy');
  const squatter = createServer().listen(Number(env.PORT), '127.0.0.1');
  await once(squatter, 'listening');
  const result = await refusal(env);
  squatter.close();
  const stderr = `PORT ${env.PORT} is already in use on 127.0.0.1\n`;
  expect(result).toEqual({ code: 78, stdout: '', stderr });
});
