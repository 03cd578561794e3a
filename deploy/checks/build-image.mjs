// Carries out deploy/Dockerfile without an engine. Each stage is a folder under WORK, and this
// machine stands in for the base image. An instruction that it does not know is an error.
import { execSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, matchesGlob, relative } from 'node:path';

const { WORK } = process.env;
const linesOf = (file) =>
  readFileSync(file, 'utf8')
    .replaceAll('\\\n', ' ')
    .split('\n')
    .filter((line) => line.trim() && !line.startsWith('#'));

const ignored = linesOf('.dockerignore');
const inContext = (path) => !ignored.some((glob) => matchesGlob(relative('.', path), glob));

const stages = new Map();
let stage;

const INSTRUCTIONS = {
  FROM(text) {
    const [base, , name = 'image'] = text.split(/\s+/);
    if (!base.startsWith(`node:${parseInt(process.versions.node)}-`)) {
      throw new Error(`Node ${process.versions.node} cannot stand in for ${base}`);
    }
    stage = { root: join(WORK, name), env: {} };
    stages.set(name, stage);
  },
  WORKDIR(path) {
    stage.cwd = join(stage.root, path);
    mkdirSync(stage.cwd, { recursive: true });
  },
  COPY(text) {
    const [, from, paths] = /^(?:--from=(\S+) )?(.*)/.exec(text);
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
  RUN(command) {
    const env = { ...process.env, npm_config_prefer_offline: 'true', ...stage.env };
    execSync(command, { cwd: stage.cwd, env, stdio: 'inherit' });
  },
  ENV(text) {
    Object.assign(stage.env, Object.fromEntries(text.split(/\s+/).map((pair) => pair.split('='))));
  },
  USER: (text) => ([stage.uid, stage.gid] = text.split(':').map(Number)),
  EXPOSE: (text) => (stage.ports = text.split(/\s+/).map(Number)),
  ENTRYPOINT: (text) => (stage.entrypoint = JSON.parse(text)),
  CMD: (text) => (stage.command = JSON.parse(text)),
};

for (const line of linesOf('deploy/Dockerfile')) {
  console.log(line);
  const [, name, text] = /^(\w+)\s+(.*)/.exec(line);
  if (!INSTRUCTIONS[name]) throw new Error(`${name} is not supported without an engine`);
  INSTRUCTIONS[name](text);
}
writeFileSync(join(WORK, 'stages.json'), JSON.stringify(Object.fromEntries(stages)));
