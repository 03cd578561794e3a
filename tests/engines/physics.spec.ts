/** The physics examples in Node, Chromium and JavaScriptCore. PHYSICS_RUNS says how many runs of each. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { chromium } from 'playwright-core';
import which from 'which';
import vectors from '../../docs/vectors.json';

const RUNS = Number(process.env.PHYSICS_RUNS ?? 10);
const folder = mkdtempSync(join(tmpdir(), 'replayboard-physics-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** What a script's `result` is in each engine. */
async function inEachEngine(source) {
  const outfile = join(folder, 'script.js');
  const contents = `${source}; globalThis.printed = JSON.stringify(result);`;
  buildSync({ stdin: { contents, resolveDir: __dirname }, bundle: true, minify: true, outfile });
  const run = (shell, args) => execFileSync(shell, args, { encoding: 'utf8', cwd: folder });
  const browser = await chromium.launch({ executablePath: which.sync('chromium') });
  try {
    const page = await browser.newPage();
    await page.addScriptTag({ path: outfile });
    return {
      chromium: JSON.parse(await page.evaluate('printed')),
      node: JSON.parse(run(process.execPath, ['-p', "require('./script.js'), printed"])),
      jsc: JSON.parse(run('jsc', [outfile, '-e', 'print(printed)'])),
    };
  } finally {
    await browser.close();
  }
}

test.each(['matter', 'planck'])(
  'random runs of the %s example score the same in each',
  async (example) => {
    const { node, ...others } = await inEachEngine(`
      import { game } from '../../examples/${example}/game.mjs';
      const result = Array.from({ length: ${RUNS} }, (_, seed) =>
        game.rules[1].replay(seed, game.bots[0].play(seed)).score)`);
    expect(new Set(node).size).toBeGreaterThan(RUNS / 2);
    expect(others).toEqual({ chromium: node, jsc: node });
  },
  Math.max(240_000, RUNS * 3000),
);

test('each gives the published results of Math', async () => {
  const expected = Object.values(vectors.math).map((cases) => cases.map(({ result }) => result));
  expect(
    await inEachEngine(`
      import { portable } from 'replayboard/kit';
      import { math } from '../../docs/vectors.json';
      const result = portable(() =>
        Object.entries(math).map(([name, cases]) => cases.map(({ args }) => Math[name](...args))))(0)`),
  ).toEqual({ node: expected, chromium: expected, jsc: expected });
});
