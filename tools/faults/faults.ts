import { CLOCK_FAULTS } from './kinds/clocks';
import { DISK_FAULTS } from './kinds/disks';
import { FAILOVERS } from './kinds/failovers';
import type { Fault } from './kinds/fault';
import { LINK_FAULTS } from './kinds/links';
import { PROCESS_FAULTS } from './kinds/processes';
import { UPGRADES } from './kinds/upgrades';
import type { Need } from './lab/needs';

export { SABOTAGE } from './kinds/processes';

export const FAULTS: readonly Fault[] = [
  ...PROCESS_FAULTS,
  ...UPGRADES,
  ...LINK_FAULTS,
  ...FAILOVERS,
  ...DISK_FAULTS,
  ...CLOCK_FAULTS,
];

/** Those that this machine can make, and a line for each reason why it cannot make the others. */
export function possibleOf(
  kinds: readonly Fault[],
  lackFor: (need: Need) => string | undefined,
): { kinds: Fault[]; leftOut: string[] } {
  const needs = new Set(kinds.flatMap((kind) => kind.needs ?? []));
  const lacks = new Map([...needs].map((need) => [need, lackFor(need)]));
  const possible: Fault[] = [];
  const byLack = new Map<string, string[]>();
  for (const kind of kinds) {
    const lack = [...new Set(kind.needs?.flatMap((need) => lacks.get(need) ?? []))].join('; ');
    if (lack) byLack.set(lack, [...(byLack.get(lack) ?? []), kind.name]);
    else possible.push(kind);
  }
  const leftOut = [...byLack].map(([lack, names]) => `${names.join(', ')} (needs ${lack})`);
  return { kinds: possible, leftOut };
}
