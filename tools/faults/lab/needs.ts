import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';

/** What a fault may need beyond the stack. Each needs root and namespaces of the run's own too. */
export type Need = 'network' | 'disks' | 'cluster' | 'clocks';

/** Each program, with the Debian package that has it. */
const FOR_NAMESPACES = { unshare: 'util-linux', mount: 'mount', ip: 'iproute2' };
const PROGRAMS: Record<Need, Record<string, string>> = {
  network: { nft: 'nftables' },
  disks: {},
  cluster: { patroni: 'patroni python3-etcd', etcd: 'etcd-server', haproxy: 'haproxy' },
  clocks: {},
};

/** Debian keeps some of them off a plain user's PATH. */
export const SYSTEM_PATH = `${process.env.PATH}:/usr/sbin:/sbin`;

/** What this machine lacks for a need, as advice. */
export function lackFor(need: Need): string | undefined {
  if (process.platform !== 'linux') return 'Linux';
  const packages = Object.entries({ ...FOR_NAMESPACES, ...PROGRAMS[need] })
    .filter(([program]) => !which.sync(program, { path: SYSTEM_PATH, nothrow: true }))
    .map(([, name]) => name);
  if (need === 'clocks' && !faketimeFolder()) packages.push('libfaketime');
  const lacks = [
    ...(process.getuid?.() === 0 ? [] : ['root']),
    ...(packages.length === 0 ? [] : [`apt-get install ${packages.join(' ')}`]),
  ];
  return lacks.join(' and ') || undefined;
}

export function faketimeFolder(): string | undefined {
  return ['', ...readdirSync('/usr/lib')]
    .map((platform) => join('/usr/lib', platform, 'faketime'))
    .find((folder) => existsSync(join(folder, 'libfaketimeMT.so.1')));
}
