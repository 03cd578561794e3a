import { readFile } from 'node:fs/promises';
import pidusage from 'pidusage';
import { ENGINE_LIMITS } from '#contracts';
import { MIB } from '../../contracts/limits/units';

export const overMemory = (limitMiB: number): string =>
  `used more than its maxMemoryMiB of ${limitMiB}`;

/** Whether a process and those that it started have more than this resident. False once it has ended. */
export async function holdsOver(limitMiB: number, pid: number): Promise<boolean> {
  const usages = await pidusage(await familyOf(pid)).catch(() => ({}));
  // Whatever its types say, it gives null for one of several that has ended.
  const bytes = Object.values(usages).reduce((sum, usage) => sum + (usage?.memory ?? 0), 0);
  return bytes > limitMiB * MIB;
}

/** Calls `expire` once that is so. Gives the function that cancels it. */
export function afterHolding(limitMiB: number, pid: number, expire: () => void): () => void {
  let isOver = false;
  const timer = setInterval(async () => {
    if ((await holdsOver(limitMiB, pid)) && !isOver) expire();
  }, ENGINE_LIMITS.tickMs);
  return () => {
    isOver = true;
    clearInterval(timer);
  };
}

/** A command is often a script that starts the real program. Only Linux lists children so. */
async function familyOf(pid: number): Promise<number[]> {
  const listed = await readFile(`/proc/${pid}/task/${pid}/children`, 'utf8').catch(() => '');
  const children = listed.split(' ').filter(Boolean).map(Number);
  return [pid, ...(await Promise.all(children.map(familyOf))).flat()];
}
