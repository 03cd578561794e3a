/** The commands for a game's author, none of which needs a server. */
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../libs/runtime/package-root';
import { begin, CLI, succeed } from '../../tools/stack/fixtures/commands';

const cwd = fs.mkdtempSync(join(tmpdir(), 'cli-games-'));
beforeAll(() => {
  fs.mkdirSync(join(cwd, 'node_modules'));
  fs.symlinkSync(PACKAGE_ROOT, join(cwd, 'node_modules/replayboard'));
});
afterAll(() => fs.rmSync(cwd, { recursive: true }));

const cli = (args, env = {}) => begin(process.execPath, [CLI, ...args], { cwd, env }).ended;
const write = (name, text) => fs.writeFileSync(join(cwd, name), text);
const read = (name) => fs.readFileSync(join(cwd, name), 'utf8');

/** A sound game, in which each letter scores 1, with some of its rules replaced. */
function writeGame(slug, rules = '') {
  write(
    `${slug}.cjs`,
    `let calls = 0;
    exports.game = {
      slug: '${slug}', name: 'Test', rulesVersion: 1,
      bots: [{ name: 'short', play: () => ({ log: 'aaa', durationMs: 0 }) }],
      rules: { 1: {
        parse: ({ log }) => typeof log === 'string' && /^a{0,500}$/.test(log)
          ? { ok: true, value: { log, durationMs: 0 } }
          : { ok: false, code: 'invalid_log', reason: 'log must be up to 500 of a.' },
        replay: (seed, { log }) => ({ score: log.length }),
        ${rules}
      } },
    };`,
  );
  return `${slug}.cjs`;
}

const replayOf = (game, more = {}) => ({
  game,
  rulesVersion: 1,
  seed: 1,
  log: 'aa',
  durationMs: 0,
  verifiedScore: 2,
  ...more,
});

test('new-game writes a game that passes its own test and every check, and overwrites nothing', async () => {
  const made = await cli(['new-game', 'games/Crème Rush 2', '--json']);
  const { slug, entry } = JSON.parse(made.stdout);
  expect([slug, entry]).toEqual(['creme-rush-2', 'games/Crème Rush 2/game.mjs']);

  const options = { cwd: join(cwd, entry, '..') };
  expect(await succeed(process.execPath, ['--test', '--test-reporter=tap'], options)).toContain(
    '# pass 2',
  );
  const checked = await cli(['check-game', entry]);
  expect(checked.stdout).toContain('ok    golden runs: 4 runs compared');
  expect(checked.code).toBe(0);

  write(entry, 'my work');
  for (const [dir, cause] of [
    ['games/Crème Rush 2', 'exists already'],
    ['Surge', 'built-in'],
    ['遊戯', 'needs a Latin letter'],
  ]) {
    expect(await cli(['new-game', dir])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(cause),
    });
  }
  expect(read(entry)).toBe('my work');
});

describe('check-game', () => {
  /** The problems of each check that failed. */
  async function problemsOf(entry, env?) {
    const { code, stdout } = await cli(['check-game', entry, '--json'], env);
    expect(code).toBe(1);
    const failed = JSON.parse(stdout).checks.filter(({ problems }) => problems.length > 0);
    return Object.fromEntries(failed.map(({ name, problems }) => [name, problems.join('\n')]));
  }

  test.each([
    [
      'state that one run leaves for the next',
      'replay: () => ({ score: calls++ })',
      'determinism',
      /when it is replayed again/,
    ],
    [
      'a result that only another process changes',
      'replay: () => ({ score: new Date(0).getHours() })',
      'determinism',
      /^(?!.*replayed again).*in a second process/s,
    ],
    [
      'a replay that reaches what engines disagree on',
      'replay: () => (Math.sin(1), Math.random(), Date.now(), new Date(), performance.now(), { score: 1 })',
      'portability',
      /own Math.sin, at faulty.cjs:\d+.*Math.random.*Date.now.*new Date.*performance.now/s,
    ],
    [
      'a parse that throws on garbage',
      'parse: ({ log }) => ({ ok: true, value: { log: log.slice(0, 9), durationMs: 0 } })',
      'parse',
      /parse\(\{\}\): TypeError/,
    ],
    [
      'a fraction',
      'replay: (seed, { log }) => ({ score: log.length / 2 })',
      'outcomes',
      /score must be a safe integer.*not 1\.5/,
    ],
    [
      'a score that only a long log makes unsafe',
      'replay: (seed, { log }) => ({ score: 2 ** log.length })',
      'worst case',
      /score must be a safe integer/,
    ],
  ])('finds %s', async (_, rules, check, problem) => {
    expect(await problemsOf(writeGame('faulty', rules))).toEqual({
      [check]: expect.stringMatching(problem),
    });
  });

  test('finds a function that was kept before the kit had loaded, and passes one kept after', async () => {
    const [keep, load] = [
      'const { sin } = Math;',
      "const { portable } = require('replayboard/kit');",
    ];
    const rules = 'replay: portable(() => ({ score: Math.round(99 * (sin(1) + Math.random())) }))';
    const source = read(writeGame('order', rules));
    write('order.cjs', keep + load + source);
    expect(await problemsOf('order.cjs')).toEqual({
      portability: expect.stringMatching(/own Math.sin.*import replayboard.kit first/s),
    });
    write('order.cjs', load + keep + source);
    expect(await cli(['check-game', 'order.cjs'])).toMatchObject({ code: 0 });
  });

  test('only warns of **, and of what an older version reaches', async () => {
    const source = read(
      writeGame('older', 'replay: () => ({ score: Math.ceil(Math.cos(1)) ** 2 })'),
    );
    const patch = `const { game } = exports;
      game.rulesVersion = 2;
      game.rules[2] = { ...game.rules[1], replay: () => ({ score: 1 }) };`;
    write('older.cjs', source + patch);
    write('old-run.json', JSON.stringify(replayOf('older', { verifiedScore: 1 })));
    const { code, stdout } = await cli(['check-game', 'older.cjs', 'old-run.json']);
    expect(stdout).toMatch(/warn {2}portability.*Rules 1 reach.*Math\.cos.*older\.cjs uses \*\*/s);
    expect(code).toBe(0);
  });

  test('finds a replay that only the longest log makes too slow', async () => {
    const rules = 'replay(seed, { log }) { while (log.length > 400); return { score: 1 }; }';
    expect(await problemsOf(writeGame('slow', rules), { REPLAY_TIME_LIMIT_MS: '1500' })).toEqual({
      'worst case': expect.stringContaining('did not finish within 1500 ms'),
    });
  });

  test('records golden runs, and then finds that a score has changed', async () => {
    write('saved.json', JSON.stringify(replayOf('patched')));
    const recorded = await cli(['check-game', writeGame('patched'), 'saved.json', '--record']);
    expect(recorded).toMatchObject({ code: 0, stderr: 'patched.golden.json now holds 5 runs.\n' });

    const golden = read('patched.golden.json');
    writeGame('patched', 'replay: (seed, { log }) => ({ score: log.length + (seed === 1) })');
    const { code, stdout } = await cli(['check-game', 'patched.cjs', '--record']);
    expect(stdout).toMatch(
      /FAIL {2}golden runs.*\n.*seed 1, log "aa" scored 2, and now gives 3\..*\n$/,
    );
    expect(code).toBe(1);
    expect(read('patched.golden.json')).toBe(golden);
  });

  test('finds a program that crashes on garbage, and shows its last words', async () => {
    const script = `import json, sys
for line in sys.stdin:
    job = json.loads(line)
    print(json.dumps({"id": job["id"], "score": 1 // (job["log"] != "0")}), flush=True)`;
    const rules = { 1: { command: ['python3', '-c', script] } };
    write('crash.json', JSON.stringify({ slug: 'crash', name: 'Crash', rulesVersion: 1, rules }));
    expect(await problemsOf('crash.json')).toEqual({
      outcomes: expect.stringMatching(
        /log "0" fails: the program exited with code 1.*ZeroDivisionError/s,
      ),
    });
  });

  test('names an entry that cannot be loaded', async () => {
    expect(await cli(['check-game', 'absent.mjs'])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^absent.mjs cannot be loaded: there is no such file.*\n$/),
    });
  });
});

test("verify takes a game whose finish has fields of its own, and a program's manifest", async () => {
  const parse = "parse: () => ({ ok: false, code: 'invalid_request', reason: 'Send moves.' })";
  write('own.json', JSON.stringify(replayOf('own')));
  expect((await cli(['verify', 'own.json', writeGame('own', parse)])).stdout).toContain(
    'scores 2, as claimed',
  );

  write('pig.json', JSON.stringify(replayOf('pig', { log: 'RX', verifiedScore: null })));
  const GAME_MODULES = join(PACKAGE_ROOT, 'examples/python/game.json');
  expect(await cli(['verify', 'pig.json'], { GAME_MODULES })).toMatchObject({
    code: 1,
    stdout: 'Rejected: pig with seed 1: Move 2 is neither R nor B.\n',
  });
});
