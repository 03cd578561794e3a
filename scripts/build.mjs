// Builds dist/: the Prisma clients, the services and tools, and the web pages.
import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const node = (args, options) =>
  execFileSync(process.execPath, args, { stdio: 'inherit', ...options });
const modifiedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

for (const service of ['run-ticket', 'leaderboard']) {
  const schema = `services/${service}/schema.prisma`;
  if (modifiedAt(schema) <= modifiedAt(`services/${service}/generated/client.ts`)) continue;
  node(['node_modules/prisma/build/index.js', 'generate', '--schema', schema], {
    stdio: ['ignore', 'ignore', 'inherit'],
    // `generate` never runs the schema engine, but downloads it unless this names an executable.
    env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' },
  });
}

await import('./build-math.mjs');

// Types are checked by `npm run typecheck`; leaving that out keeps a start after an edit quick.
for (const [name, project] of Object.entries({ build: '.', kit: 'libs/kit' })) {
  node([
    ...['node_modules/typescript/bin/tsc', '--project', project, '--noCheck'],
    ...['--incremental', '--tsBuildInfoFile', `dist/${name}.tsbuildinfo`],
  ]);
}

const { imports, exports } = JSON.parse(readFileSync('package.json', 'utf8'));
const entryPoints = Object.values(exports).map(({ types }) => types);
/** For a project that has not asked for a newer library itself. */
const LIBRARY = '/// <reference lib="es2020" />\n';

/** With `"module": "commonjs"`, TypeScript knows nothing of package.json's `imports`. */
function makePortable(file) {
  const written = readFileSync(file, 'utf8');
  const text = written.replace(/(?<=(?:from |import\()['"])#[\w-]+/g, (name) =>
    `./${relative(dirname(file), imports[name]).replaceAll('\\', '/')}`.replace(/^\.\/(?=\.)/, ''),
  );
  const lead = entryPoints.includes(`./${file}`) && !text.startsWith(LIBRARY) ? LIBRARY : '';
  if (lead + text !== written) writeFileSync(file, lead + text);
}

// tsc leaves the output of a source that is gone, and `events.js` would hide `events/index.js`.
for (const path of readdirSync('dist', { recursive: true })) {
  const [, stem] = /^(.*)\.d\.ts$/.exec(path) ?? [];
  if (!stem) continue;
  if (existsSync(`${stem}.ts`)) makePortable(`dist/${path}`);
  else for (const end of ['.js', '.js.map', '.d.ts']) rmSync(`dist/${stem}${end}`, { force: true });
}

// tsc turns `export *` into getters, and V8 cannot inline a call through those. An `import()` finds
// no names in a copy, so this is only for libraries that are always required.
const AS_VALUES = 'module.exports = { __esModule: true, ...exports };\n';
for (const library of ['contracts', 'domain', 'event-store', 'messaging', 'names', 'runtime']) {
  const file = `dist/libs/${library}/index.js`;
  if (!readFileSync(file, 'utf8').endsWith(AS_VALUES)) appendFileSync(file, AS_VALUES);
}
if (existsSync('dist/tools/cli/main.js')) chmodSync('dist/tools/cli/main.js', 0o755);

await import('./build-web.mjs');
await import('./build-kit.mjs');
