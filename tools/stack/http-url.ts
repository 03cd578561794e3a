import { isIPv6 } from 'node:net';
import { LOOPBACK } from './ports';

/** Where this machine reaches a server that listens on `host`. */
export function httpUrl(host: string | undefined, port: string | number | undefined): string {
  const at = host?.trim() || LOOPBACK;
  const reachable = { '0.0.0.0': LOOPBACK, '::': '::1' }[at] ?? at;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}
