/**
 * The run starts itself again in network, mount and process namespaces of its own. Its firewall
 * rules, mounts and servers then touch nothing else on the machine, and vanish however it ends.
 */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, readlinkSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SYSTEM_PATH } from './needs';

const UNSHARE = ['--net', '--mount', '--pid', '--mount-proc', '--fork', '--kill-child'];
// The shell stays as process 1, to collect orphans. Killed programs leave litter in /dev/shm.
const SET_UP = 'ip link set lo up && mount -t tmpfs shm /dev/shm && "$@"; exit $?';
const env = { ...process.env, PATH: SYSTEM_PATH };

const ownNamespaces = (): string[] =>
  ['net', 'mnt'].map((kind) => readlinkSync(`/proc/self/ns/${kind}`));

export function isInOwnNamespaces(): boolean {
  const outer = process.env.FAULTS_OUTER_NAMESPACES?.split(' ');
  return outer !== undefined && ownNamespaces().every((name) => !outer.includes(name));
}

/** Root in a container often may not. */
export function mayMakeNamespaces(): boolean {
  return spawnSync('unshare', [...UNSHARE, 'sh', '-c', SET_UP, 'sh', 'true'], { env }).status === 0;
}

/** Runs this program again, and gives its exit code. */
export async function runInOwnNamespaces(): Promise<number> {
  const TMPDIR = mkdtempSync(join(tmpdir(), 'replayboard-faults-'));
  chmodSync(TMPDIR, 0o711);
  const inner = spawn('unshare', [...UNSHARE, 'sh', '-c', SET_UP, 'sh', ...process.argv], {
    env: { ...env, TMPDIR, FAULTS_OUTER_NAMESPACES: ownNamespaces().join(' ') },
    stdio: 'inherit',
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => inner.kill('SIGKILL'));
  }
  const [code] = await once(inner, 'exit');
  rmSync(TMPDIR, { recursive: true, force: true, maxRetries: 10 });
  return code ?? 1;
}
