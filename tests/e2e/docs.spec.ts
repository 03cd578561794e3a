import * as fs from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../libs/runtime/package-root';
import { succeed } from '../../tools/stack/fixtures/commands';
import { sharedStack } from './fixtures/shared-stack';

const PAGES = ['client', 'testing', 'adding-a-game'];
const TSC = join(PACKAGE_ROOT, 'node_modules/typescript/bin/tsc');
const read = (path) => fs.readFileSync(join(PACKAGE_ROOT, path), 'utf8');
const node = (args, options?) => succeed(process.execPath, args, options);

test.each(PAGES)('docs/%s.md shows its examples as they are', (page) => {
  const shown = [
    ...read(`docs/${page}.md`).matchAll(/\(\.\.\/(examples\/\S+)\):\n\n```\w+\n(.*?)```/gs),
  ];
  expect(shown).not.toEqual([]);
  for (const [, path, code] of shown) expect(code).toBe(read(path));
});

describe('the examples', () => {
  let stack;
  let env;

  beforeAll(async () => {
    const sources = ['surge-bot', 'client-tour', 'board.test'].map(
      (name) => `examples/${name}.mts`,
    );
    const flags = '--module node20 --strict --skipLibCheck --rootDir examples'.split(' ');
    await node([TSC, ...flags, '--types', 'node', '--outDir', '.cache/examples', ...sources]);
    stack = await sharedStack();
    env = { REPLAYBOARD_URL: stack.url };
  });
  afterAll(() => stack?.stop());

  async function expectListed(name, game, output) {
    const { score } = (await stack.client.player(name)).games[game].all.best;
    expect(output).toContain(`played ${score}, verified ${score}`);
  }

  test('the TypeScript bot is verified at the score that it played', async () => {
    await expectListed('Greedy', 'surge', await node(['.cache/examples/surge-bot.mjs'], { env }));
  });

  test('the Python bot is verified at the score that it played', async () => {
    const output = await succeed('python3', ['-I', '-S', 'examples/tidehook_bot.py'], { env });
    await expectListed('Python', 'tidehook', output);
  });

  test('the tour of the client runs to its end', async () => {
    const output = await node(['.cache/examples/client-tour.mjs'], { env });
    await expectListed('Tourist', 'tidehook', output);
    expect(output).toMatch(/\d Tourist \d+\n(.*\n)*leader: \w+\n404 not_found\n$/);
  });

  test('the suite on the test kit passes', async () => {
    const args = ['--test-reporter=tap', '.cache/examples/board.test.mjs'];
    expect(await node(args, { env: { STACK: process.env.STACK } })).toContain('# pass 2');
  });
});
