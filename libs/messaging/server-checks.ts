import { isIP } from 'node:net';
import { checkServerIdentity, type PeerCertificate } from 'node:tls';
import type { NatsConnection, TlsOptions } from '@nats-io/transport-node';
import { PLATFORM_LIMITS } from '#contracts';

const LOOPBACK = /^(127\.|::1$)/;

/**
 * The client gives TLS no name for a server that is listed by its IP address, and Node then checks
 * the certificate against `localhost`. Such a server must instead be one of the listed addresses.
 */
export function tlsOptionsFor(urls: URL[]): TlsOptions {
  const hosts = urls.map(({ hostname }) => hostname.replace(/^\[(.*)\]$/, '$1'));
  const unnamed = hosts.filter((host) => isIP(host) || host === 'localhost');
  if (hosts.some((host) => isIP(host) && LOOPBACK.test(host))) unnamed.push('localhost');
  const check = (name: string, certificate: PeerCertificate): Error | undefined => {
    const names = name === 'localhost' ? unnamed : [name];
    const errors = names.map((each) => checkServerIdentity(each, certificate));
    return errors.includes(undefined) ? undefined : errors[0];
  };
  // The client hands these to Node's TLS as they are, though its type names only a few.
  return { checkServerIdentity: check } as TlsOptions;
}

/** Closes a connection whose server could not carry our largest messages, and throws why. */
export async function refuseIfUnfit(connection: NatsConnection): Promise<void> {
  const needed = PLATFORM_LIMITS.natsPayloadBytes;
  const allowed = connection.info?.max_payload ?? needed;
  if (allowed >= needed) return;
  await connection.close();
  throw new Error(`its max_payload is ${allowed} bytes; raise it to at least ${needed}`);
}
