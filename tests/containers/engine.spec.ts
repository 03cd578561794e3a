// All that needs a container engine. It uses a Compose project of its own, and removes it afterwards.
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createClient } from '#client';
import { GAMES } from '#games';
import { PACKAGE_ROOT } from '../../libs/runtime/package-root';
import { servedEvents } from '../../tools/harness/feed';
import { CLI, succeed } from '../../tools/stack/fixtures/commands';
import { Ports } from '../../tools/stack/ports';
import { startStack } from '../../tools/stack/testing';
import { until } from '../e2e/fixtures/until';

const BUILD_LIMIT_MS = 1_200_000;
const VERIFIERS = 4;
const RUNS = 10;

const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => name.startsWith('DOCKER_')),
);
const compose = (...args) => succeed('docker', ['compose', ...args], { env });

// If this throws, every test fails with its message, and none is run.
let hasEngine = false;
beforeAll(async () => {
  await succeed('docker', ['version'], { env }).catch(({ message }) => {
    throw new Error(`test:containers needs Docker, and no container engine answers.\n${message}`);
  });
  hasEngine = true;
});

describe('Compose', () => {
  const ports = new Ports();
  let work, url, client;

  beforeAll(async () => {
    if (!hasEngine) return;
    work = fs.mkdtempSync(join(tmpdir(), 'replayboard-compose-'));
    const secrets = await succeed('deploy/new-env.sh', []);
    fs.writeFileSync(join(work, '.env'), secrets, { mode: 0o600 });
    // As the docs have it: an ES module called game.js, with no package.json.
    fs.cpSync(join(PACKAGE_ROOT, 'examples/golf/game.mjs'), join(work, 'games/golf/game.js'));
    Object.assign(env, {
      COMPOSE_PROJECT_NAME: `replayboard-test-${process.pid}`,
      COMPOSE_ENV_FILES: join(work, '.env'),
      GAMES_DIR: join(work, 'games'),
      GAME_MODULES: 'games/golf/game.js',
      PORT: String(await ports.take()),
    });
    url = `http://127.0.0.1:${env.PORT}`;
    client = createClient(url, { adminToken: /^ADMIN_TOKEN='(.*)'$/m.exec(secrets)[1] });
    await compose('up', '--build', '--wait', '--scale', `replay-verifier=${VERIFIERS}`);
  }, BUILD_LIMIT_MS);

  afterAll(async () => {
    if (env.COMPOSE_PROJECT_NAME) await compose('down', '--volumes', '--rmi', 'local');
    if (work) fs.rmSync(work, { recursive: true });
    ports.release();
  });

  const play = (game, name, runs = 1) =>
    succeed(process.execPath, [
      CLI,
      '--url',
      url,
      'play',
      game,
      '--name',
      name,
      '--runs',
      String(runs),
    ]);

  test('verifies both games with four verifiers, and loads a game of your own', async () => {
    await until(async () =>
      expect((await client.admin.overview()).verifiers).toHaveLength(VERIFIERS),
    );
    await Promise.all(GAMES.map(({ slug }) => play(slug, 'Bot', RUNS)));
    const verdicts = (await servedEvents(client)).filter(({ type }) => type === 'run.verified');
    for (const { slug } of GAMES)
      expect(verdicts.filter(({ data }) => data.game === slug)).toHaveLength(RUNS);
    expect((await client.games()).games.map(({ slug }) => slug)).toContain('golf');
  });

  test('is backed up and restored as the docs say, and an erased player stays so', async () => {
    await play('surge', 'Erased');
    const dump = join(work, 'replayboard.dump');
    const docs = fs.readFileSync(join(PACKAGE_ROOT, 'docs/deployment.md'), 'utf8');
    const [backUp] = /^.*docker compose exec .* pg_dump .*$/m.exec(docs);
    await succeed('sh', ['-c', backUp.replace('replayboard.dump', dump)], { env });
    await client.admin.erase('Erased', { reason: 'They asked' });
    await play('surge', 'Later');

    await succeed('deploy/restore.sh', [dump], { env });
    const { scores } = await client.scores({ per: 'player' }, { retryForMs: 30_000 });
    expect(scores.map(({ name }) => name)).toEqual(['Bot']);
  });
});

test(
  'the test kit runs on testcontainers',
  async () => {
    process.env.STACK = 'containers';
    const stack = await startStack();
    try {
      expect(await stack.playRun()).toMatchObject({ status: 'verified', rank: 1 });
      await stack.reset();
      expect((await stack.client.scores()).total).toBe(0);
    } finally {
      await stack.stop();
    }
  },
  BUILD_LIMIT_MS,
);
