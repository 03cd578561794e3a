import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import which from 'which';
import { runs } from '../../libs/games/fixtures/goldens.json';

/** The shells of JavaScriptCore and SpiderMonkey. Plain `js` is left out: it is often Node. */
const SHELLS = ['jsc', 'js102', 'js115', 'js128', 'js140'];

const ENTRY = `
  import { measure, runs } from '../../libs/games/fixtures/goldens';
  print(JSON.stringify(runs.map(measure)));
`;

const folder = mkdtempSync(join(tmpdir(), 'replayboard-engines-'));
afterAll(() => rmSync(folder, { recursive: true }));

it('gives the golden scores and state hashes in each engine on PATH that is not V8', () => {
  const shells = SHELLS.flatMap((name) => which.sync(name, { nothrow: true }) ?? []);
  if (shells.length === 0) {
    throw new Error(
      `None of ${SHELLS.join(', ')} is on PATH. On Debian: apt-get install libjavascriptcoregtk-4.0-bin`,
    );
  }
  const outfile = join(folder, 'goldens.js');
  buildSync({
    stdin: { contents: ENTRY, resolveDir: __dirname },
    bundle: true,
    target: 'es2022',
    outfile,
  });

  const expected = runs.map(({ score, hash }) => ({ score, hash }));
  for (const shell of shells) {
    const printed = execFileSync(shell, [outfile], { encoding: 'utf8' });
    expect({ shell, results: JSON.parse(printed) }).toEqual({ shell, results: expected });
  }
});
