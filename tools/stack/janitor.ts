/**
 * A process that outlives a stack's owner to clear up after it. Its input is a pipe from the
 * owner, which the system closes however the owner ends, SIGKILL included.
 */
import { rmSync } from 'node:fs';
import { endMembers, readRoster } from './roster';

export interface JanitorOrders {
  dir: string;
  ownerPid: number;
  removeDir: boolean;
}

async function clearUp({ dir, ownerPid, removeDir }: JanitorOrders): Promise<void> {
  const roster = readRoster(dir);
  // A successor may have taken the folder over by now.
  if (roster?.owner.pid === ownerPid) await endMembers(roster);
  if (removeDir) rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
}

const orders = JSON.parse(process.env.ORDERS as string) as JanitorOrders;
process.stdin.on('close', () => void clearUp(orders)).resume();
