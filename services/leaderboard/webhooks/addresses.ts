/** Keeps a hook from reaching into the network that the server stands in. */
import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import ipaddr from 'ipaddr.js';
import { WEBHOOK_LIMITS } from '#contracts';

export const PRIVATE_ADDRESS =
  'a private or loopback address, which needs WEBHOOK_ALLOW_PRIVATE=on';

export class PrivateAddress extends Error {}

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

/** Whatever has a special purpose is not public, nor is an IPv6 address that wraps an IPv4 one. */
export function isPublicAddress(address: string): boolean {
  if (!isIP(address) || !ipaddr.isValid(address)) return false;
  const parsed = ipaddr.parse(address);
  return parsed.range() === 'unicast' && (parsed.kind() === 'ipv4' || parsed.match(GLOBAL_IPV6));
}

/** `URL` has by then turned every spelling of an address, such as `0x7f.1`, into the usual one. */
export function namesPrivateAddress(url: URL): boolean {
  return isIP(hostOf(url)) !== 0 && !isPublicAddress(hostOf(url));
}

/** An early answer for the admin. A name that does not resolve now is left to the connection's check. */
export async function leadsToPrivateAddress(url: URL): Promise<boolean> {
  if (isIP(hostOf(url))) return namesPrivateAddress(url);
  const isPrivate = resolve(hostOf(url)).then(
    (found) => !allPublic(found),
    () => false,
  );
  return Promise.race([isPrivate, sleep(WEBHOOK_LIMITS.lookupMs, false, { ref: false })]);
}

/**
 * For a socket, which then connects to the very addresses that were checked: a name cannot give one
 * answer to the check and another to the connection. Node does not call it for an address in a URL.
 */
export function lookupFor(allowPrivate: boolean): LookupFunction {
  return (host, { all }, done) => {
    resolve(host).then(
      (found) => {
        if (!allowPrivate && !allPublic(found)) done(new PrivateAddress(), []);
        else if (all) done(null, found);
        else done(null, found[0].address, found[0].family);
      },
      (error: NodeJS.ErrnoException) => done(error, []),
    );
  };
}

const resolving = new Map<string, Promise<LookupAddress[]>>();

/** Look-ups share a few threads, of which a host whose name servers hang must hold only one. */
function resolve(host: string): Promise<LookupAddress[]> {
  const found =
    resolving.get(host) ?? lookup(host, { all: true }).finally(() => resolving.delete(host));
  resolving.set(host, found);
  return found;
}

function allPublic(found: LookupAddress[]): boolean {
  return found.every(({ address }) => isPublicAddress(address));
}

function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, '');
}
