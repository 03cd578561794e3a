// A Kubernetes API server and its etcd, on loopback. No node joins it, so nothing is ever run.
import { spawnSync } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freeAddress } from './loopback.mjs';
import { fromBuild, WORK } from './rendered.mjs';

const { Child, answersOk } = fromBuild('./dist/tools/stack/child.js');

const flags = (values) => Object.entries(values).map(([name, value]) => `--${name}=${value}`);

/** Gives the environment in which `kubectl` talks to the new server, and to no other. */
export async function startApiServer(site) {
  const dir = mkdtempSync(join(WORK, 'kubernetes'));
  const file = (name, text) => (writeFileSync(join(dir, name), text), join(dir, name));
  const [store, peers, address] = [
    `http://${await freeAddress(site)}`,
    `http://${await freeAddress(site)}`,
    await freeAddress(site),
  ];
  const token = randomUUID();
  const cluster = {
    server: `https://${address}`,
    'certificate-authority': join(dir, 'apiserver.crt'),
  };
  const config = {
    clusters: [{ name: 'check', cluster }],
    users: [{ name: 'check', user: { token } }],
    contexts: [{ name: 'check', context: { cluster: 'check', user: 'check' } }],
    'current-context': 'check',
  };
  const env = {
    PATH: process.env.PATH,
    HOME: dir,
    KUBECONFIG: file('config', JSON.stringify(config)),
  };

  const etcd = new Child(site, {
    name: 'etcd',
    command: 'etcd',
    args: flags({
      'data-dir': join(dir, 'etcd'),
      'listen-client-urls': store,
      'advertise-client-urls': store,
      'listen-peer-urls': peers,
      'initial-advertise-peer-urls': peers,
      'initial-cluster': `default=${peers}`,
    }),
    env,
    isReady: () => answersOk(`${store}/health`),
  });
  await etcd.start().ready();

  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const key = file('accounts.key', privateKey.export({ type: 'sec1', format: 'pem' }));
  const server = new Child(site, {
    name: 'kube-apiserver',
    command: 'kube-apiserver',
    args: flags({
      'etcd-servers': store,
      'bind-address': '127.0.0.1',
      'secure-port': address.split(':')[1],
      // It takes a loopback address as its own only if it need not publish it to pods.
      'advertise-address': '127.0.0.1',
      'endpoint-reconciler-type': 'none',
      'cert-dir': dir,
      'token-auth-file': file('tokens.csv', `${token},check,check,system:masters\n`),
      'authorization-mode': 'RBAC',
      'service-account-issuer': `https://${address}`,
      'service-account-key-file': key,
      'service-account-signing-key-file': key,
    }),
    env,
    isReady: async () => {
      if (!(await fetch(`http://${address}`).catch(() => false))) return false;
      return spawnSync('kubectl', ['get', '--raw', '/readyz'], { env }).status === 0;
    },
  });
  await server.start().ready();
  return env;
}
