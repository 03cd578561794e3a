import assert from 'node:assert/strict';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { freeAddress, openSite, relocateAll, startNats } from './loopback.mjs';
import { labelsIn, metricsIn, queries } from './queries.mjs';
import { assertSettings, compose, fromBuild, image, run, secrets } from './rendered.mjs';

const { SERVICES } = fromBuild('#contracts');
const { Child, answersOk } = fromBuild('./dist/tools/stack/child.js');
const { preparePostgres } = fromBuild('./dist/tools/stack/postgres-server.js');

test('the image has a user other than root, real settings and no development dependency', () => {
  assert.ok(image.uid > 0 && image.gid > 0);
  const { NODE_ENV, ...settings } = image.env;
  assert.equal(NODE_ENV, 'production');
  assertSettings(settings, 'the Dockerfile');
  const installed = (name) => existsSync(join(image.cwd, 'node_modules', name));
  // Fastify needs ajv as well, and Prisma's adapter some type declarations.
  const tools = Object.keys(fromBuild('#package').devDependencies).filter(
    (n) => !/^(ajv|@types)/.test(n),
  );
  assert.deepEqual(tools.filter(installed), []);
});

test("the image has esbuild's program, with which the gateway bundles a game's page", () => {
  const esbuild = JSON.stringify(join(image.cwd, 'node_modules/esbuild'));
  assert.equal(
    run('node', ['-p', `require(${esbuild}).transformSync('1 + a').code`]).trim(),
    '1 + a;',
  );
});

/** Puts games where Compose mounts GAMES_DIR: a `game.js` of each kind of module, and nothing beside it. */
function mountGames() {
  const games = {
    echo: `import { surge } from 'replayboard/games';
      export const game = { ...surge.game, slug: 'echo' };`,
    older: `exports.game = { ...require('replayboard/games').surge.game, slug: 'older' };`,
  };
  return Object.entries(games).map(([slug, source]) => {
    mkdirSync(join(image.cwd, 'games', slug), { recursive: true });
    writeFileSync(join(image.cwd, 'games', slug, 'game.js'), source);
    return `games/${slug}/game.js`;
  });
}

/** Postgres and NATS, and a way to make a process of each Compose service that uses the image. */
async function composeOnLoopback(site) {
  const postgres = await preparePostgres(site);
  const { host, password } = new URL(postgres.url);
  const { services } = compose({
    ...secrets,
    POSTGRES_PASSWORD: password,
    GAME_MODULES: mountGames().join(),
  });
  const places = { 'postgres:5432': host, 'nats:4222': await freeAddress(site) };
  const nats = await startNats(site, 'nats', services.nats.command, services.nats.environment, {
    '0.0.0.0:4222': places['nats:4222'],
  });
  await Promise.all([postgres.process.start().ready(), nats.ready()]);

  const feedUrl = `nats://feed:${secrets.NATS_FEED_PASSWORD}@${places['nats:4222']}`;
  const container = async (service, number = 1) => {
    const { command, environment, healthcheck } = services[service];
    const env = {
      ...relocateAll({ ...image.env, ...environment }, { ...places, '0.0.0.0': '127.0.0.1' }),
      PORT: String(await site.ports.take()),
      METRICS_PORT: String(await site.ports.take()),
      PATH: process.env.PATH,
    };
    const probes = `http://127.0.0.1:${env.METRICS_PORT}`;
    const child = new Child(site, {
      name: `${service}-${number}`,
      command: 'env',
      args: ['--chdir', image.cwd, ...image.entrypoint, ...command],
      env,
      user: { uid: image.uid, gid: image.gid },
      isReady: () => answersOk(`${probes}/ready`),
    });
    const checkHealth = () => run(healthcheck.test[1], healthcheck.test.slice(2), env);
    return Object.assign(child, { url: `http://127.0.0.1:${env.PORT}`, probes, checkHealth });
  };
  return { container, feedUrl };
}

test("the image's files, run as its user with Compose's settings", async (t) => {
  const { container, feedUrl } = await composeOnLoopback(await openSite(t));
  await (await container('migrate')).run();
  const replicas = [];
  for (const service of SERVICES) replicas.push(await container(service));
  replicas.push(await container('replay-verifier', 2));
  await Promise.all(replicas.map((replica) => replica.start().ready()));
  const [gateway] = replicas;
  const client = fromBuild('#client').createClient(gateway.url, {
    adminToken: secrets.ADMIN_TOKEN,
  });

  await t.test('pass their health checks', () => replicas.forEach((each) => each.checkHealth()));

  await t.test('verify and list a run of each game, with two verifiers at work', async () => {
    const { GAMES } = fromBuild('#games');
    for (const game of [...GAMES, { ...GAMES[0], slug: 'echo' }]) {
      const { runId, seed, rulesVersion } = await client.openRun(game.slug);
      const play = game.bots.at(-1).play(seed, { maxActions: 300 });
      const finished = await client.finish(runId, {
        log: play.log,
        durationMs: play.durationMs,
        // A desync, so that its metric has a sample.
        expectedScore: 10 ** 9,
      });
      assert.equal(finished.verifiedScore, game.rules[rulesVersion].replay(seed, play).score);
    }
    assert.equal((await client.admin.runs({ status: 'verified' })).runs.length, 3);
    await t.waitFor(async () => assert.equal((await client.admin.overview()).verifiers.length, 2), {
      timeout: 30_000,
    });
  });

  await t.test('publish the feed to its own user', async () => {
    const { streamedEvents } = fromBuild('./dist/tools/harness/feed.js');
    const isVerdict = ({ type }) => type === 'run.verified';
    await t.waitFor(
      async () => assert.equal((await streamedEvents(feedUrl)).filter(isVerdict).length, 3),
      {
        timeout: 30_000,
      },
    );
  });

  await t.test('serve the pages', async () => {
    for (const path of ['/', '/admin', '/assets/admin.js']) {
      assert.ok(await answersOk(gateway.url + path), path);
    }
  });

  await t.test('export every metric and label that the alerts and the dashboard use', async () => {
    const scrape = async ({ probes }) => (await fetch(`${probes}/metrics`)).text();
    const samples = (await Promise.all(replicas.map(scrape))).join('').split('\n');
    for (const query of queries) {
      for (const metric of metricsIn(query)) {
        const sample = samples.find((line) => line.startsWith(`${metric}{`));
        assert.ok(sample, `no service exports ${metric}`);
        // Prometheus adds `instance`.
        for (const label of labelsIn(query).filter((each) => each !== 'instance')) {
          assert.match(sample, new RegExp(`[{,]${label}=`));
        }
      }
    }
  });

  await t.test('stop cleanly on SIGTERM, and then fail their health checks', async () => {
    for (const replica of replicas) assert.equal((await replica.stop()).code, 0, replica.name);
    assert.throws(gateway.checkHealth);
  });
});
