/** Earlier releases, for the benchmark and the upgrade test to run beside today's code. */
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { PACKAGE_ROOT } from '../../libs/runtime/package-root';
import type { Bench } from './bench';

export const LAST_RELEASE = '1da84cd';
/** The release that wrote format 1. */
const RELEASED_COMMIT = '3dcfa0f';
export const RELEASE_DIR = folderOf(RELEASED_COMMIT);

/** Takes a release out of git, installs it, builds it and gives its folder: slow only at first. */
export function prepareRelease(commit = RELEASED_COMMIT): string {
  const folder = folderOf(commit);
  if (!existsSync(folder)) unpack(commit);
  // Its own launcher installs and builds whatever is missing, also after an interruption.
  execFileSync(process.execPath, ['scripts/launch.mjs', 'dist/tools/cli/main.js', '--version'], {
    cwd: folder,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  return folder;
}

/** If there is a release to compare with, runs its own copy of a scenario that knows the tables. */
export async function repeatOnRelease(bench: Bench, file: string, scenario: string): Promise<void> {
  if (!bench.release) return;
  console.log(`The same on the release, ${LAST_RELEASE}:`);
  const load = createRequire(join(folderOf(LAST_RELEASE), 'package.json'));
  await load(`./dist/tools/bench/${file}.js`)[scenario]({ ...bench, rig: bench.release });
}

function folderOf(commit: string): string {
  return join(PACKAGE_ROOT, '.cache/releases', commit);
}

/** Beside its place and then moved there, so that an interruption leaves no half. */
function unpack(commit: string): void {
  const [archive, folder] = [archiveOf(commit), folderOf(commit)];
  mkdirSync(dirname(folder), { recursive: true });
  const draft = mkdtempSync(`${folder}.`);
  execFileSync('tar', ['-x', '-C', draft], { input: archive });
  // Hard links spare the install while today's packages include the release's.
  if (process.platform === 'linux')
    spawnSync('cp', ['-al', join(PACKAGE_ROOT, 'node_modules'), draft]);
  renameSync(draft, folder);
}

function archiveOf(commit: string): Buffer {
  const options = { cwd: PACKAGE_ROOT, maxBuffer: Infinity };
  try {
    return execFileSync('git', ['archive', commit], options);
  } catch (cause) {
    const advice = 'In a shallow clone, run `git fetch --unshallow` first.';
    throw new Error(`git cannot give the released commit ${commit}. ${advice}`, { cause });
  }
}
