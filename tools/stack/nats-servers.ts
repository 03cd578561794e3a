import { mkdirSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { SERVICES } from '#contracts';
import { answersOk, Child } from './child';
import { NATS_ADMINS, natsConfig, type NatsPasswords } from './nats-config';
import { LOOPBACK } from './ports';
import { findNats } from './programs';
import { keptSecret, newSecret } from './secrets';
import type { Site } from './site';

export interface NatsServer {
  process: Child;
  storeDir: string;
  /** Of `/varz`, `/jsz` and the like. Only test stacks open this port, which has no password. */
  monitorUrl: string | undefined;
}

export interface Broker {
  nodes: NatsServer[];
  urlFor(user: keyof NatsPasswords): string;
}

/** Nothing that NATS stores depends on them, so each start has new ones. */
export function newNatsPasswords(withAdmin: boolean): NatsPasswords {
  const users = [...SERVICES, 'feed', ...(withAdmin ? NATS_ADMINS : [])];
  return Object.fromEntries(users.map((user) => [user, newSecret()])) as NatsPasswords;
}

export function natsUrls(addresses: string[], passwords: NatsPasswords): Broker['urlFor'] {
  return (user) => addresses.map((at) => `nats://${user}:${passwords[user]}@${at}`).join(',');
}

/** Gives one server, or a cluster of `count`, not yet started. The first listens on `port`. */
export async function prepareNats(
  site: Site,
  count: number,
  forTests: boolean,
  port?: number,
): Promise<Broker> {
  const command = await findNats(site.say);
  // Programs that read the feed are not started with the rest.
  const feed = keptSecret(join(site.dir, 'nats-password-feed'));
  const passwords = { ...newNatsPasswords(forTests), feed };
  const addresses = async (wanted: boolean): Promise<string[]> => {
    const taken: string[] = [];
    while (wanted && taken.length < count) taken.push(`${LOOPBACK}:${await site.ports.take()}`);
    return taken;
  };
  const clients = await addresses(true);
  if (port) clients[0] = `${LOOPBACK}:${port}`;
  const monitors = await addresses(forTests);
  const peers = await addresses(count > 1);
  const routePassword = newSecret();

  const nodes = clients.map((listen, index): NatsServer => {
    const name = index === 0 ? 'nats' : `nats-${index + 1}`;
    const storeDir = join(site.dir, name);
    const monitor: string | undefined = monitors[index];
    const cluster =
      count > 1 ? { listen: peers[index], peers, password: routePassword } : undefined;
    const file = `${storeDir}.conf`;
    writeFileSync(file, natsConfig({ name, listen, monitor, storeDir, passwords, cluster }), {
      mode: 0o600,
    });
    const process = new Child(site, {
      name: name.replace('nats', 'nats-server'),
      command,
      args: ['--config', file],
      // Its heap is tiny and its messages are large, so by default Go collects all the time.
      env: { GOGC: '400' },
      beforeStart: () => mkdirSync(storeDir, { recursive: true, mode: 0o700 }),
      // A node of a cluster takes clients before it has found the others.
      isReady: () => (cluster && monitor ? answersOk(`http://${monitor}/healthz`) : greets(listen)),
    });
    return { process, storeDir, monitorUrl: monitor && `http://${monitor}` };
  });
  return { nodes, urlFor: natsUrls(clients, passwords) };
}

function greets(address: string): Promise<boolean> {
  const [host, port] = address.split(':');
  return new Promise((resolve) => {
    const socket = connect({ host, port: Number(port), timeout: 2000 });
    for (const event of ['data', 'error', 'timeout', 'end']) {
      socket.on(event, () => {
        socket.destroy();
        resolve(event === 'data');
      });
    }
  });
}
