// `npm run pack:client`: writes the tarball of replayboard-client. Arguments go to `npm pack`.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const { version, license, exports, typesVersions, dependencies } = JSON.parse(
  readFileSync('package.json', 'utf8'),
);
const client = exports['./client'];
const manifest = {
  name: 'replayboard-client',
  version,
  description: 'The typed client of Replayboard, and the engines of its two games.',
  license,
  type: 'commonjs',
  main: client.default,
  types: client.types,
  exports: { '.': client, './games': exports['./games'], './package.json': './package.json' },
  typesVersions: { '*': { games: typesVersions['*'].games } },
  dependencies: { '@noble/hashes': dependencies['@noble/hashes'] },
};

const folder = mkdtempSync(join(tmpdir(), 'replayboard-client-'));
const copy = (path, filter) => cpSync(path, join(folder, path), { recursive: true, filter });
try {
  ['dist/libs/client', 'dist/libs/games', 'LICENSE'].forEach((path) => copy(path));
  // Of the contracts, the client runs only one file of limits.
  copy('dist/libs/contracts', (path) => !path.endsWith('.js'));
  copy('dist/libs/contracts/limits/live.js');
  cpSync('docs/client.md', join(folder, 'README.md'));
  writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  execFileSync('npm', ['pack', folder, '--loglevel=warn', ...process.argv.slice(2)], {
    stdio: 'inherit',
  });
} finally {
  rmSync(folder, { recursive: true });
}
