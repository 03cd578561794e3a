/** The settings of Patroni and HAProxy. */
import { LOOPBACK } from '../../stack/ports';
import type { Link } from './network';

export interface NodeAddresses {
  name: string;
  dataDir: string;
  /** Where it listens. */
  ports: { postgres: number; api: number };
  /** How the other node reaches those two, and how this one reaches etcd. */
  links: Record<'postgres' | 'api' | 'etcd', Link>;
}

const at = (port: number): string => `${LOOPBACK}:${port}`;

/** Patroni's YAML, as JSON. */
export function patroniConfig(node: NodeAddresses, binDir: string, owner: URL): string {
  const { name, dataDir, ports, links } = node;
  const user = { username: owner.username, password: owner.password };
  return JSON.stringify({
    scope: 'replayboard',
    name,
    restapi: { listen: at(ports.api), connect_address: at(links.api.port) },
    etcd3: { hosts: [at(links.etcd.port)], use_proxies: true },
    watchdog: { mode: 'off' },
    bootstrap: {
      dcs: {
        // In seconds. The default lease of 30 would only make each failover a longer wait.
        ttl: 10,
        loop_wait: 1,
        retry_timeout: 4,
        synchronous_mode: true,
        postgresql: { use_pg_rewind: true, parameters: { max_connections: 200 } },
      },
    },
    postgresql: {
      listen: at(ports.postgres),
      connect_address: at(links.postgres.port),
      data_dir: dataDir,
      bin_dir: binDir,
      pgpass: `${dataDir}.pgpass`,
      authentication: { superuser: user, replication: user },
      pg_hba: ['all', 'replication'].map((db) => `host ${db} all ${LOOPBACK}/32 scram-sha-256`),
      basebackup: { checkpoint: 'fast' },
      remove_data_directory_on_rewind_failure: true,
      parameters: {
        unix_socket_directories: '',
        shared_buffers: '256MB',
        max_wal_size: '256MB',
        wal_keep_size: '256MB',
        wal_retrieve_retry_interval: '500ms',
        jit: 'off',
      },
    },
  });
}

/** One address that leads to whichever node says that it is the primary. */
export function haproxyConfig(port: number, nodes: NodeAddresses[]): string {
  const servers = nodes.map(
    ({ name, ports }) => `server ${name} ${at(ports.postgres)} check port ${ports.api}`,
  );
  return `
    global
      maxconn 500
      nbthread 1
    listen primary
      bind ${at(port)}
      timeout connect 2s
      timeout check 2s
      timeout client 30m
      timeout server 30m
      option httpchk GET /primary
      default-server inter 500 fall 3 rise 1 on-marked-down shutdown-sessions
      ${servers.join('\n')}
`;
}
