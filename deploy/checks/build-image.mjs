// Carries out deploy/Dockerfile without an engine. Each stage is a folder under WORK, and this
// machine stands in for the base image. An instruction that it does not know is an error.
import { exec } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, matchesGlob, relative } from 'node:path';
import { promisify } from 'node:util';

const { WORK } = process.env;
const linesOf = (file) =>
  readFileSync(file, 'utf8')
    .replaceAll('\\\n', ' ')
    .split('\n')
    .filter((line) => line.trim() && !line.startsWith('#'));

const ignored = linesOf('.dockerignore');
const inContext = (path) => !ignored.some((glob) => matchesGlob(relative('.', path), glob));

const stages = new Map();
const finished = new Map();

const INSTRUCTIONS = {
  FROM(_stage, text) {
    if (!text.startsWith(`node:${parseInt(process.versions.node)}-`)) {
      throw new Error(`Node ${process.versions.node} cannot stand in for ${text}`);
    }
  },
  WORKDIR(stage, path) {
    stage.cwd = join(stage.root, path);
    mkdirSync(stage.cwd, { recursive: true });
  },
  async COPY(stage, text) {
    const [, from, paths] = /^(?:--from=(\S+) )?(.*)/.exec(text);
    await finished.get(from);
    const sources = paths.split(/\s+/);
    const target = join(stage.cwd, sources.pop());
    for (const source of sources.map((path) => join(from ? stages.get(from).root : '.', path))) {
      if (!from && !inContext(source)) throw new Error(`.dockerignore leaves out ${source}`);
      const intoFolder = target.endsWith('/') && statSync(source).isFile();
      cpSync(source, intoFolder ? join(target, basename(source)) : target, {
        recursive: true,
        verbatimSymlinks: true,
        filter: from ? undefined : inContext,
      });
    }
  },
  async RUN(stage, command) {
    const env = { ...process.env, npm_config_prefer_offline: 'true', ...stage.env };
    await promisify(exec)(command, { cwd: stage.cwd, env });
  },
  ENV(stage, text) {
    Object.assign(stage.env, Object.fromEntries(text.split(/\s+/).map((pair) => pair.split('='))));
  },
  USER: (stage, text) => ([stage.uid, stage.gid] = text.split(':').map(Number)),
  EXPOSE: (stage, text) => (stage.ports = text.split(/\s+/).map(Number)),
  ENTRYPOINT: (stage, text) => (stage.entrypoint = JSON.parse(text)),
  CMD: (stage, text) => (stage.command = JSON.parse(text)),
};

async function build(stage, lines) {
  for (const line of lines) {
    const [, name, text] = /^(\w+)\s+(.*)/.exec(line);
    if (!INSTRUCTIONS[name]) throw new Error(`${name} is not supported without an engine`);
    await INSTRUCTIONS[name](stage, text);
    console.log(`${process.uptime().toFixed(0).padStart(3)} s  ${line}`);
  }
}

// As in BuildKit, stages run side by side until one copies from another.
for (const text of linesOf('deploy/Dockerfile')
  .join('\n')
  .split(/\n(?=FROM )/)) {
  const name = /^FROM \S+ AS (\S+)/.exec(text)?.[1] ?? 'image';
  stages.set(name, { root: join(WORK, name), env: {} });
  finished.set(name, build(stages.get(name), text.split('\n')));
}
await Promise.all(finished.values());
writeFileSync(join(WORK, 'stages.json'), JSON.stringify(Object.fromEntries(stages)));
