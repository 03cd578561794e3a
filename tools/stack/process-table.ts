import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** One process. Ids are reused, but never with the same time of birth. */
export interface ProcessId {
  pid: number;
  born: string;
}

interface Listed extends ProcessId {
  parent: number;
}

const POLITE_WAIT_MS = 3000;

/** Undefined for a process that has ended, even if nobody has collected its exit status. */
export function identify(pid: number): ProcessId | undefined {
  const [found] = list(pid);
  return found && { pid, born: found.born };
}

export function isAlive({ pid, born }: ProcessId): boolean {
  return identify(pid)?.born === born;
}

/** Postgres gives each backend a session of its own, so no signal to a group reaches them all. */
export function childrenOf(pid: number): ProcessId[] {
  return list().filter(({ parent }) => parent === pid);
}

export function signal(target: ProcessId, name: NodeJS.Signals): void {
  try {
    if (isAlive(target)) process.kill(target.pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

/** Ends a process and its children, paused or not: by `first`, and failing that by SIGKILL. */
export async function endFamily(head: ProcessId, first: NodeJS.Signals): Promise<void> {
  if (!isAlive(head)) return;
  const family = [head, ...childrenOf(head.pid)];
  signal(head, first);
  for (const member of family) signal(member, first === 'SIGKILL' ? first : 'SIGCONT');
  const deadline = performance.now() + POLITE_WAIT_MS;
  while (family.some(isAlive)) {
    if (performance.now() > deadline) for (const member of family) signal(member, 'SIGKILL');
    await sleep(10);
  }
}

function list(only?: number): Listed[] {
  // A slim Linux has no ps, and other systems have no /proc.
  if (process.platform !== 'linux') return listByPs(only);
  const pids = only ? [only] : readdirSync('/proc').map(Number).filter(Boolean);
  return pids.flatMap((pid) => {
    try {
      const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
      const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      // A killed process shows as a zombie while its other threads still hold its ports.
      const hasEnded = fields[0] === 'Z' && Number(fields[17]) <= 1;
      return hasEnded ? [] : [{ pid, parent: Number(fields[1]), born: fields[19] }];
    } catch {
      return [];
    }
  });
}

function listByPs(only?: number): Listed[] {
  const which = only ? ['-p', String(only)] : ['-A'];
  const { stdout } = spawnSync('ps', [...which, '-o', 'pid=,ppid=,state=,lstart='], {
    encoding: 'utf8',
    env: { PATH: process.env.PATH },
  });
  return [...stdout.matchAll(/^\s*(\d+)\s+(\d+)\s+[^Z\s]\S*\s+(.+)$/gm)].map(
    ([, pid, parent, born]) => ({ pid: Number(pid), parent: Number(parent), born: born.trim() }),
  );
}
