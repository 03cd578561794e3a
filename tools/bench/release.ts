/** The last release, for the benchmark and the upgrade test to run beside today's code. */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PACKAGE_ROOT } from '../../libs/runtime/package-root';

export const RELEASED_COMMIT = '3dcfa0f';
export const RELEASE_DIR = join(PACKAGE_ROOT, '.cache/releases', RELEASED_COMMIT);

/** Takes the release out of git, installs it and builds it: a minute at first, and then a moment. */
export function prepareRelease(): void {
  if (!existsSync(RELEASE_DIR)) unpack();
  // Its own launcher installs and builds whatever is missing, also after an interruption.
  execFileSync(process.execPath, ['scripts/launch.mjs', 'dist/tools/cli/main.js', '--version'], {
    cwd: RELEASE_DIR,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}

/** Beside its place and then moved there, so that an interruption leaves no half. */
function unpack(): void {
  const archive = archiveOfRelease();
  mkdirSync(dirname(RELEASE_DIR), { recursive: true });
  const draft = mkdtempSync(`${RELEASE_DIR}.`);
  execFileSync('tar', ['-x', '-C', draft], { input: archive });
  renameSync(draft, RELEASE_DIR);
}

function archiveOfRelease(): Buffer {
  const options = { cwd: PACKAGE_ROOT, maxBuffer: Infinity };
  try {
    return execFileSync('git', ['archive', RELEASED_COMMIT], options);
  } catch (cause) {
    const advice = 'In a shallow clone, run `git fetch --unshallow` first.';
    throw new Error(`git cannot give the released commit ${RELEASED_COMMIT}. ${advice}`, { cause });
  }
}
