import { execFile } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { lock } from 'proper-lockfile';
import which from 'which';
import { StartError } from './start-error';

type Apt = (...args: string[]) => Promise<string>;

/** Parts of Postgres's dependencies that only its JIT compiler and Debian's scripts load. */
const UNNEEDED = /llvm|libz3|perl|libgdbm/;

export const isRoot = (): boolean => process.getuid?.() === 0;

export function canDownload(): boolean {
  return ['apt-get', 'dpkg-deb'].every((name) => which.sync(name, { nothrow: true }));
}

/** Where a download is unpacked. Root's is outside its home, which Postgres's user cannot enter. */
export function unpackedAt(name: string): string {
  if (isRoot()) return join('/var/cache/replayboard', name);
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'replayboard', name);
}

/**
 * Unpacks one of the system's own packages, with the libraries that this machine lacks, into the
 * cache. It needs no root and installs nothing, and apt checks the signatures. Any number of
 * stacks may call it at once: the folder appears whole or not at all.
 */
export async function download(name: 'postgresql' | 'nats-server'): Promise<void> {
  const target = unpackedAt(name);
  const work = `${target}.partial`;
  const cache = unpackedAt('');
  if (mkdirSync(cache, { recursive: true })) chmodSync(cache, 0o755);
  const unlock = await lock(target, {
    realpath: false,
    retries: { retries: 2400, factor: 1, minTimeout: 250 },
  });
  try {
    if (existsSync(target)) return;
    rmSync(work, { recursive: true, force: true });
    for (const folder of ['lists/partial', 'cache/archives/partial', 'root']) {
      mkdirSync(join(work, folder), { recursive: true });
    }
    const apt: Apt = (...args) =>
      run(work, 'apt-get', [
        ...['-o', `Dir::State::lists=${work}/lists`, '-o', `Dir::Cache=${work}/cache`],
        ...['-o', 'Debug::NoLocking=1', '-o', 'Acquire::Languages=none', '-q', ...args],
      ]);
    await apt('update');
    await apt('download', ...(await packagesFor(name, apt)));
    for (const file of readdirSync(work).filter((each) => each.endsWith('.deb'))) {
      await run(work, 'dpkg-deb', ['-x', file, 'root']);
    }
    chmodSync(join(work, 'root'), 0o755);
    renameSync(join(work, 'root'), target);
  } finally {
    rmSync(work, { recursive: true, force: true });
    await unlock();
  }
}

/** For LD_LIBRARY_PATH. */
export function librariesIn(root: string): string {
  return ['usr/lib', 'lib']
    .map((folder) => join(root, folder))
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((folder) => /-linux-\w+$/.test(folder))
    .join(':');
}

async function packagesFor(name: string, apt: Apt): Promise<string[]> {
  const plan = async (...options: string[]): Promise<string[]> => {
    const text = await apt(...options, 'install', '--simulate', '--no-install-recommends', name);
    return [...text.matchAll(/^Inst (\S+)/gm)].map(([, each]) => each);
  };
  // The plan for an empty system names the versioned packages, whatever is installed here.
  const programs = (await plan('-o', 'Dir::State::status=/dev/null')).filter((each) =>
    /^(nats-server|postgresql(-client)?-\d+)$/.test(each),
  );
  const libraries = (await plan()).filter((each) => /^lib/.test(each) && !UNNEEDED.test(each));
  return [...programs, ...libraries];
}

async function run(cwd: string, command: string, args: string[]): Promise<string> {
  const running = promisify(execFile)(command, args, { cwd, env: { ...process.env, LC_ALL: 'C' } });
  const abandon = (): boolean => running.child.kill();
  process.on('exit', abandon);
  try {
    return (await running).stdout;
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    throw new StartError(`${command} said "${(stderr?.trim() || message).split('\n').at(-1)}"`);
  } finally {
    process.off('exit', abandon);
  }
}
