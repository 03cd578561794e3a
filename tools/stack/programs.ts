import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import which from 'which';
import { canDownload, download, librariesIn, unpackedAt } from './debian-packages';
import { StartError } from './start-error';

type Say = (line: string) => void;

export interface PostgresPrograms {
  /** The folder of postgres, initdb, psql, pg_dump, pg_restore and pgbench. */
  bin: string;
  /** What they need in their environment. */
  env: Record<string, string>;
}

/** `major` is that of an existing data folder, which no other version can open. */
export async function findPostgres(say: Say, major?: string): Promise<PostgresPrograms> {
  const look = (): PostgresPrograms | undefined =>
    postgresCandidates().find((each) => !major || majorOf(each) === major);
  const found = look() ?? (await obtain('postgresql', say).then(look));
  if (found) return found;
  throw new StartError(`The data in DATA_DIR needs Postgres ${major}, which is not installed`);
}

export async function findNats(say: Say): Promise<string> {
  const downloaded = join(unpackedAt('nats-server'), 'usr/sbin/nats-server');
  const found = [...onPath('nats-server'), '/usr/sbin/nats-server', downloaded].find(existsSync);
  if (!found) await obtain('nats-server', say);
  return found ?? downloaded;
}

function postgresCandidates(): PostgresPrograms[] {
  const cache = unpackedAt('postgresql');
  const installed = [
    ...versionsIn('/usr/lib/postgresql', /^\d+$/),
    ...onPath('postgres').map((path) => dirname(realpathSync(path))),
    // Homebrew keeps its versioned formulas off the PATH.
    ...['/opt/homebrew/opt', '/usr/local/opt'].flatMap((opt) => versionsIn(opt, /^postgresql/)),
  ];
  return [
    ...installed.map((bin) => ({ bin, env: {} })),
    ...versionsIn(join(cache, 'usr/lib/postgresql'), /^\d+$/).map((bin) => ({
      bin,
      env: { LD_LIBRARY_PATH: librariesIn(cache) },
    })),
  ].filter(({ bin }) => ['postgres', 'initdb'].every((name) => existsSync(join(bin, name))));
}

/** The bin folders, newest version first. */
function versionsIn(parent: string, pattern: RegExp): string[] {
  return (existsSync(parent) ? readdirSync(parent) : [])
    .filter((name) => pattern.test(name))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => join(parent, name, 'bin'));
}

export function majorOf({ bin, env }: PostgresPrograms): string | undefined {
  return /\d+/.exec(execFileSync(join(bin, 'postgres'), ['-V'], { env, encoding: 'utf8' }))?.[0];
}

function onPath(name: string): readonly string[] {
  return which.sync(name, { all: true, nothrow: true }) ?? [];
}

async function obtain(name: 'postgresql' | 'nats-server', say: Say): Promise<void> {
  const advice = (command: string): string =>
    `Run \`${command} install postgresql nats-server\`, or use \`docker compose up\`.`;
  if (!canDownload()) throw new StartError(`${name} is not installed. ${advice('brew')}`);
  say(`${name} is not installed; downloading it into ${unpackedAt(name)}`);
  await download(name).catch((error: Error) => {
    throw new StartError(`Cannot download ${name}: ${error.message}. ${advice('sudo apt-get')}`);
  });
}
