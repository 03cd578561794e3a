import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { PACKAGE_ROOT } from '../../libs/runtime/package-root';
import { begin, succeed } from '../../tools/stack/fixtures/commands';
import { Ports } from '../../tools/stack/ports';
import { startStack } from '../../tools/stack/testing';
import { itRunsOutsideGames } from './fixtures/outside-games';

const INSTALL_LIMIT_MS = 300_000;
const TSC = join(PACKAGE_ROOT, 'node_modules/typescript/bin/tsc');
const work = fs.mkdtempSync(join(tmpdir(), 'package-'));
const ports = new Ports();

afterAll(() => {
  ports.release();
  fs.rmSync(work, { recursive: true });
});

/** `command` is npm's. */
async function tarball(...command) {
  const folder = fs.mkdtempSync(join(work, 'packed-'));
  await succeed('npm', [...command, '--pack-destination', folder]);
  return join(folder, fs.readdirSync(folder)[0]);
}

/** A repository of the files as they are now, committed or not, and with nothing built. */
async function gitUrl() {
  const repo = join(work, 'repo');
  const listed = await succeed('git', [
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  ]);
  for (const path of listed.split('\0').filter(Boolean)) {
    if (fs.existsSync(join(PACKAGE_ROOT, path)))
      fs.cpSync(join(PACKAGE_ROOT, path), join(repo, path));
  }
  const git = (...args) => succeed('git', args, { cwd: repo });
  await git('init');
  await git('add', '.');
  await git('-c', 'user.name=test', '-c', 'user.email=test@localhost', 'commit', '-m', 'Test');
  return `git+file://${repo}`;
}

/** One program for both module systems. The marked lines fail to compile if a type is `any`. */
const CONSUMER = `
  import { createClient, ReplayboardError } from 'replayboard/client';
  import { findGame, surge, tidehook } from 'replayboard/games';
  import { defineGame } from 'replayboard/kit';
  import { startStack, type TestStack } from 'replayboard/testing';

  export async function misuse(stack: TestStack): Promise<void> {
    // @ts-expect-error
    const score: string = (await stack.playRun()).verifiedScore;
    // @ts-expect-error
    (await createClient('').openTidehook()).observation.nothing;
    // @ts-expect-error
    new surge.Recorder(1).act('sideways');
    const golf = await createClient<{ longest: number }, { left: number }>('').finish('', { log: '' });
    const own: number[] = [golf.entry.longest, golf.podium[0].longest, golf.result.left];
    // @ts-expect-error
    golf.result.longest;
  }

  export const game = defineGame({
    slug: 'darts',
    name: 'Darts',
    inputs: { aim: [0, 9], fire: 'button' },
    init: () => ({ hits: 0 }),
    step(state, input) {
      const known: [number, number, boolean] = [state.hits, input.aim, input.fire];
      // @ts-expect-error
      const fire: number = input.fire;
      // @ts-expect-error
      state.misses;
      if (input.fire) state.hits += input.aim;
    },
    score: (state) => state.hits,
    maxTicks: 20,
  });

  const exported = [createClient, ReplayboardError, findGame, surge.Recorder, tidehook.Recorder, startStack];
  console.log(exported.map((each) => typeof each).join());
`;

/** A folder in which the package will be installed, and nothing else. */
function consumerOf(source) {
  const cwd = fs.mkdtempSync(join(work, 'consumer-'));
  beforeAll(async () => {
    fs.writeFileSync(join(cwd, 'package.json'), '{"private": true}');
    const flags = ['--prefer-offline', '--no-audit', '--no-fund'];
    const env = { SCARF_ANALYTICS: 'false' };
    await succeed('npm', ['install', ...flags, await source()], { cwd, env });
  }, INSTALL_LIMIT_MS);
  return cwd;
}

describe('installed from npm pack', () => {
  const cwd = consumerOf(() => tarball('pack'));
  describe('a game of your own', () => itRunsOutsideGames(cwd, ports));
  itHasEveryEntryPoint(cwd);

  test('deploy/ makes its secrets there', async () => {
    const env = await succeed(join(cwd, 'node_modules/replayboard/deploy/new-env.sh'), []);
    expect(env).toMatch(/^NATS_FEED_PASSWORD='\w{48}'$/m);
  });
});

describe('replayboard-client', () => {
  const cwd = consumerOf(() => tarball('run', 'pack:client', '--'));
  const node = (...args) => succeed(process.execPath, args, { cwd });

  test('brings one other package', () => {
    const { packages } = JSON.parse(fs.readFileSync(join(cwd, 'package-lock.json'), 'utf8'));
    expect(Object.keys(packages)).toEqual([
      '',
      'node_modules/@noble/hashes',
      'node_modules/replayboard-client',
    ]);
  });

  test('loads and type-checks in every module system, as does the mirror', async () => {
    const program = CONSUMER.replace("'replayboard/client'", "'replayboard-client'")
      .replace(/'replayboard\/(games|kit)'/g, "'replayboard-client/$1'")
      .replace(
        /.*'replayboard\/testing';/,
        'type TestStack = { playRun(): Promise<{ verifiedScore: number }> };',
      )
      .replace(', startStack]', ']');
    await expectToCompileAndLoad(cwd, program, 5);
    fs.cpSync(join(PACKAGE_ROOT, 'examples/mirror.mts'), join(cwd, 'mirror.mts'));
    await node(TSC, '--strict', '--module', 'node16', '--noEmit', 'mirror.mts');
  });

  test.each([
    ['defineGame, play', 'kit', 25_000],
    ['Random', 'kit', 2000],
    ['Random', 'games', 2000],
  ])('a bundle of {%s} from /%s is under %d bytes, gzipped', async (names, entry, bytes) => {
    const stdin = {
      contents: `export { ${names} } from 'replayboard-client/${entry}';`,
      resolveDir: cwd,
    };
    const { outputFiles } = await build({
      stdin,
      bundle: true,
      minify: true,
      format: 'esm',
      write: false,
    });
    expect(gzipSync(outputFiles[0].contents).length).toBeLessThan(bytes);
    // Whatever else is left out, the kit must take over Math before a game's libraries load.
    expect(outputFiles[0].text.includes('replayboard.portable')).toBe(entry === 'kit');
  });

  test('has a kit whose games a server takes', async () => {
    const source = fs.readFileSync(join(PACKAGE_ROOT, 'examples/starter/game.mjs'), 'utf8');
    const file = join(cwd, 'game.mjs');
    fs.writeFileSync(file, source.replace("'replayboard/kit'", "'replayboard-client/kit'"));
    const stack = await startStack({ env: { GAME_MODULES: file } });
    try {
      expect(await stack.playRun({ game: 'starter', maxActions: 600 })).toMatchObject({
        status: 'verified',
      });
      expect((await fetch(`${stack.url}/games/starter/frame.js`)).status).toBe(200);
    } finally {
      await stack.stop();
    }
  });
});

async function expectToCompileAndLoad(cwd, program, functions) {
  const node = (...args) => succeed(process.execPath, args, { cwd });
  const projects = [
    [{ module: 'node16', target: 'es2022' }, ['use.mts', 'use.cts']],
    [{ module: 'commonjs' }, ['use.ts']],
  ];
  for (const [options, files] of projects) {
    for (const name of files) fs.writeFileSync(join(cwd, name), program);
    const compilerOptions = { strict: true, types: [], ...options };
    fs.writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));
    await node(TSC);
  }
  for (const name of ['use.mjs', 'use.cjs', 'use.js']) {
    expect((await node(name)).trim().split(',')).toEqual(Array(functions).fill('function'));
  }
}

test('the kit that a gateway serves is under 25,000 bytes, gzipped', () => {
  expect(gzipSync(fs.readFileSync(join(PACKAGE_ROOT, 'dist/web/kit.js'))).length).toBeLessThan(
    25_000,
  );
});

describe('installed from a git URL', () => itHasEveryEntryPoint(consumerOf(gitUrl)));

function itHasEveryEntryPoint(cwd) {
  const node = (...args) => succeed(process.execPath, args, { cwd, env: { STACK: 'local' } });

  test("replayboard start verifies a bot's run and serves the arcade", async () => {
    const bin = join(cwd, 'node_modules/.bin/replayboard');
    const options = { cwd, env: { PORT: String(await ports.take()) } };
    const server = begin(bin, ['start'], options);
    try {
      const [, url] = await server.says(/ready at (\S+)\n/);
      const run = JSON.parse(await succeed(bin, ['play', 'tidehook', '--json'], options));
      expect(run).toMatchObject({ status: 'verified', rank: 1 });
      expect(await succeed(bin, ['verify', run.runId], options)).toContain(
        `scores ${run.verifiedScore}`,
      );

      const page = await fetch(`${url}/`);
      expect([page.status, page.headers.get('content-type')]).toEqual([
        200,
        expect.stringContaining('html'),
      ]);
      const [, src] = /<script[^>]* src="([^"]+)"/.exec(await page.text());
      const script = await fetch(new URL(src, page.url));
      expect([script.status, script.headers.get('content-type')]).toEqual([
        200,
        expect.stringContaining('javascript'),
      ]);
    } finally {
      server.child.kill();
      await server.ended;
    }
  });

  test('all four entry points load and type-check, from ESM and CommonJS', () =>
    expectToCompileAndLoad(cwd, CONSUMER, 6));

  test.each([
    // The client shares those two files. Were they to import anything, that would show.
    [
      'client',
      [
        '/dist/libs/contracts/limits/live.js',
        '/dist/libs/contracts/score-format.js',
        '/node_modules/@noble/hashes/',
      ],
    ],
    ['games', []],
  ])('replayboard/%s loads only its own files, and %j', async (entry, allowed) => {
    const loaded = await node(
      '-p',
      `require('replayboard/${entry}'), Object.keys(require.cache).join('\\n')`,
    );
    const others = loaded
      .trim()
      .split('\n')
      .filter((path) => ![`/dist/libs/${entry}/`, ...allowed].some((part) => path.includes(part)));
    expect(others).toEqual([]);
  });

  test('the test kit starts a stack', async () => {
    const script = `require('replayboard/testing').startStack().then(async ({ playRun, stop }) => {
      console.log((await playRun()).status);
      await stop();
    })`;
    expect(await node('-e', script)).toBe('verified\n');
  });
}
