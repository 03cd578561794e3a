// `npm run pack:client`: writes the tarball of replayboard-client. Arguments go to `npm pack`.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const LIBRARIES = ['client', 'games', 'kit'];

const { version, license, dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
/** Node gets CommonJS. A bundler gets ES modules, of which it keeps only those that are used. */
const entryOf = (name) => ({
  types: `./dist/libs/${name}/index.d.ts`,
  module: `./esm/libs/${name}/index.js`,
  default: `./dist/libs/${name}/index.js`,
});
const [client, games, kit] = LIBRARIES.map(entryOf);
const manifest = {
  name: 'replayboard-client',
  version,
  description:
    'The typed client of Replayboard, its kit for games, and the engines of its own two.',
  license,
  main: client.default,
  types: client.types,
  exports: { '.': client, './games': games, './kit': kit, './package.json': './package.json' },
  imports: { '#client': client },
  typesVersions: { '*': { games: [games.types], kit: [kit.types] } },
  sideEffects: ['./*/libs/kit/index.js', './*/libs/kit/dispatch.js'],
  dependencies: { '@noble/hashes': dependencies['@noble/hashes'] },
};

const folder = mkdtempSync(join(tmpdir(), 'replayboard-client-'));
const copy = (path, filter) => cpSync(path, join(folder, path), { recursive: true, filter });
try {
  for (const name of LIBRARIES) copy(`dist/libs/${name}`);
  // The API's classes need Nest to run, and only their types are used.
  copy('dist/libs/contracts', (path) => !/dto[\\/].*\.js$/.test(path));
  const built = readdirSync(join(folder, 'dist'), { recursive: true }).filter((path) =>
    path.endsWith('.js'),
  );
  await build({
    entryPoints: built.map((path) => path.replace(/js$/, 'ts')),
    outbase: '.',
    outdir: join(folder, 'esm'),
    format: 'esm',
    target: 'es2022',
    logLevel: 'warning',
  });
  copy('LICENSE');
  cpSync('docs/client.md', join(folder, 'README.md'));
  writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  execFileSync('npm', ['pack', folder, '--loglevel=warn', ...process.argv.slice(2)], {
    stdio: 'inherit',
  });
} finally {
  rmSync(folder, { recursive: true });
}
