import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { endFamily, type ProcessId } from './process-table';

export interface Member extends ProcessId {
  /** The quickest signal that ends it without litter. */
  abortSignal: NodeJS.Signals;
}

/** Who uses a data folder and what they have started, for whoever must clear up after them. */
export interface Roster {
  owner: ProcessId;
  members: Member[];
}

export const rosterPath = (dir: string): string => join(dir, 'processes.json');

export function readRoster(dir: string): Roster | undefined {
  const text = existsSync(rosterPath(dir)) && readFileSync(rosterPath(dir), 'utf8');
  // A power cut can leave the file empty.
  return text ? (JSON.parse(text) as Roster) : undefined;
}

export function writeRoster(dir: string, roster: Roster): void {
  writeFileSync(`${rosterPath(dir)}.new`, JSON.stringify(roster), { mode: 0o600 });
  renameSync(`${rosterPath(dir)}.new`, rosterPath(dir));
}

export async function endMembers({ members }: Roster): Promise<void> {
  await Promise.all(members.map((member) => endFamily(member, member.abortSignal)));
}
