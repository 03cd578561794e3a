// The deployment files as their own tools read them, and the image that build-image.mjs made.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { parseEnv } from 'node:util';

export const { WORK } = process.env;
const stages = JSON.parse(readFileSync(join(WORK, 'stages.json'), 'utf8'));
export const { image } = stages;

/** Loads from the build stage, so that the checkout needs no install or build of its own. */
export const fromBuild = createRequire(join(stages.build.cwd, 'package.json'));
export const yaml = fromBuild('yaml');

/** Gives the program's output, and throws it if the program fails. */
export function run(command, args = [], env = {}) {
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    env: { PATH: process.env.PATH, HOME: WORK, ...env },
    encoding: 'utf8',
  });
  assert.equal(status, 0, error ?? `${command} ${args.join(' ')}\n${stdout}${stderr}`);
  return stdout;
}

export const secrets = {
  ...parseEnv(run('deploy/new-env.sh')),
  // NATS would take this for a number unless it is quoted.
  NATS_GATEWAY_PASSWORD: '1234567890',
};

export function compose(env = secrets, files = ['--env-file', '/dev/null']) {
  const options = [...files, '--profile', '*', 'config', '--format', 'json'];
  return JSON.parse(run('docker-compose', options, env));
}

export function manifests() {
  const documents = yaml.parseAllDocuments(run('kustomize', ['build', 'deploy/kubernetes']));
  return documents.map((document) => document.toJS());
}

/** A container's environment as the kubelet makes it, and the names that others were built from. */
export function podEnvironment(objects, container, podName) {
  const dataOf = ({ name }) =>
    objects.find(({ kind, metadata }) => kind === 'ConfigMap' && metadata.name === name).data;
  const env = Object.assign({}, ...(container.envFrom ?? []).map((e) => dataOf(e.configMapRef)));
  const ingredients = new Set();
  const expand = (_, name) => {
    assert.ok(name in env, `$(${name}) is used before it is set`);
    ingredients.add(name);
    return env[name];
  };
  for (const { name, value, valueFrom } of container.env) {
    const { secretKeyRef: secret, configMapKeyRef: config, fieldRef } = valueFrom ?? {};
    if (secret) env[name] = secrets[secret.key] ?? (secret.optional && '');
    else if (config) env[name] = dataOf(config)[config.key];
    else env[name] = fieldRef ? podName : value.replace(/\$\((\w+)\)/g, expand);
    assert.equal(typeof env[name], 'string', `${name} has no source`);
  }
  return { env, ingredients };
}

/** Throws for a value that a service would refuse, and for a name that it would never read. */
export function assertSettings(env, owner) {
  const known = new Set();
  const watched = new Proxy(env, { get: (_, name) => (known.add(name), env[name]) });
  const settings = fromBuild('./dist/libs/runtime/settings.js').readSettings(watched);
  // Most variables of traces are read only if there is a collector.
  const traced = (_, name) => (
    known.add(name),
    name === 'OTEL_EXPORTER_OTLP_ENDPOINT' ? 'http://127.0.0.1' : ''
  );
  fromBuild('./dist/libs/runtime/trace-settings.js').readTraceSettings(
    new Proxy({}, { get: traced }),
  );
  // Node reads this one itself.
  known.add('NODE_EXTRA_CA_CERTS');
  const unknown = Object.keys(env).filter((name) => !known.has(name));
  assert.deepEqual(unknown, [], `${owner} sets what is not a setting`);
  return settings;
}

/** A studio's sign-in secrets reach only the gateway, and the erasure key only the log's writers. */
export function assertOptionalSecrets(owner, env) {
  const expected = {
    gateway: [
      'AUTH_AUDIENCE',
      'AUTH_ISSUER',
      'AUTH_JWKS_URL',
      'AUTH_JWT_SECRET',
      'AUTH_NAME_CLAIM',
      'AUTH_SUBJECT_CLAIM',
      'AUTH_TEAM_CLAIM',
    ],
    'run-ticket': ['AUTH_NAME_CLAIM', 'ERASURE_KEY'],
    migrate: ['ERASURE_KEY'],
  };
  const held = Object.keys(env).filter((name) => /^(AUTH_|ERASURE_KEY)/.test(name));
  assert.deepEqual(held.sort(), expected[owner] ?? [], owner);
}

/** Each service connects as itself, and holds no secret of another's. */
export function assertOwnCredentials(service, env) {
  const prefix = service.toUpperCase().replace('-', '_');
  const stores = ['run-ticket', 'leaderboard'].includes(service);
  assertOptionalSecrets(service, env);
  assert.ok(env.NATS_URL.startsWith(`nats://${service}:`));
  if (stores)
    assert.equal(
      new URL(env.DATABASE_URL).username,
      { RUN_TICKET: 'replayboard_run_ticket', LEADERBOARD: 'replayboard_boards' }[prefix],
    );
  const held = Object.keys(secrets).filter((name) => JSON.stringify(env).includes(secrets[name]));
  const own = [`NATS_${prefix}_PASSWORD`];
  if (stores) own.push(`${prefix}_DB_PASSWORD`);
  if (service === 'gateway') own.push('ADMIN_TOKEN', 'RECEIPT_KEYS');
  assert.deepEqual(held.sort(), own.sort(), service);
}
