import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  assertOptionalSecrets,
  assertOwnCredentials,
  assertSettings,
  compose,
  fromBuild,
  run,
  secrets,
  WORK,
} from './rendered.mjs';

const { SERVICES } = fromBuild('#contracts');
const { services, networks } = compose();

test('Compose refuses to start without any one of its secrets', () => {
  const optional = ['NATS_ROUTE_PASSWORD', 'RECEIPT_KEYS', 'DASHBOARD_DB_PASSWORD'];
  for (const name of Object.keys(secrets).filter((each) => !optional.includes(each))) {
    assert.throws(() => compose({ ...secrets, [name]: '' }), new RegExp(`variable ${name}`));
  }
});

test('.env.example and Compose name the same variables', () => {
  const names = (file, pattern) => new Set(readFileSync(file, 'utf8').match(pattern));
  assert.deepEqual(
    names('docker-compose.yml', /(?<=\$\{)\w+/g).add('NATS_ROUTE_PASSWORD'),
    names('.env.example', /(?<=^#?)\w+(?==)/gm),
  );
});

test('Compose sets only real settings, and gives each service its own credentials', () => {
  for (const name of [...SERVICES, 'migrate']) assertSettings(services[name].environment, name);
  for (const name of SERVICES) assertOwnCredentials(name, services[name].environment);
  assertOptionalSecrets('migrate', services.migrate.environment);
});

test('Compose passes on the password of dashboards, and a secret with a $ as .env has room for it', () => {
  const file = join(WORK, 'dollars.env');
  const secret = 'abc$def${ghi}$$0123456789';
  writeFileSync(
    file,
    run('deploy/new-env.sh').replace("#AUTH_JWT_SECRET='", () => `AUTH_JWT_SECRET='${secret}`),
  );
  const { gateway, migrate } = compose({}, ['--env-file', file]).services;
  // `config` doubles each $, so that its output can be read again.
  assert.equal(
    gateway.environment.AUTH_JWT_SECRET.replaceAll('$$', () => '$'),
    secret,
  );
  assert.match(migrate.environment.DASHBOARD_DB_PASSWORD, /^\w{48}$/);
});

test('Compose takes no address from the HOST of the shell', () => {
  assert.deepEqual(
    compose({ ...secrets, HOST: 'localhost' }).services.gateway.ports,
    services.gateway.ports,
  );
});

test('Compose can publish NATS and Postgres for their readers, on loopback', () => {
  const files = ['-f', 'docker-compose.yml', '-f', 'deploy/compose.readers.yml'];
  const shown = compose(secrets, ['--env-file', '/dev/null', ...files]);
  for (const { ports, networks: joined } of [shown.services.nats, shown.services.postgres]) {
    assert.equal(ports[0].host_ip, '127.0.0.1');
    assert.ok(Object.keys(joined).some((name) => !shown.networks[name].internal));
  }
});

test('Compose gives every service the games', () => {
  const given = compose({ ...secrets, GAME_MODULES: 'games/a.js', GAMES_DIR: '/srv/games' });
  for (const name of SERVICES) {
    const { environment, volumes } = given.services[name];
    assert.equal(environment.GAME_MODULES, 'games/a.js');
    const [{ source, target, read_only }] = volumes;
    assert.deepEqual([source, target, read_only], ['/srv/games', '/app/games', true]);
  }
});

test('Compose publishes no database, broker or probe port, and nothing beyond loopback', () => {
  const published = Object.entries(services).flatMap(([name, { ports = [] }]) =>
    ports.map((port) => `${name} ${port.host_ip} ${port.target}`),
  );
  assert.deepEqual(published, ['gateway 127.0.0.1 3000', 'prometheus 127.0.0.1 9090']);
});

test('Compose gives a way out only to the gateway and to the sender of webhooks', () => {
  const hasWayOut = (name) =>
    Object.keys(services[name].networks).some((network) => !networks[network].internal);
  assert.deepEqual(SERVICES.filter(hasWayOut).sort(), ['gateway', 'leaderboard']);
});

test('Compose checks health, keeps data in volumes, migrates first and can scale', () => {
  for (const name of [...SERVICES, 'postgres', 'nats']) assert.ok(services[name].healthcheck, name);
  for (const name of ['postgres', 'nats']) assert.equal(services[name].volumes[0].type, 'volume');
  for (const name of ['run-ticket', 'leaderboard']) {
    assert.equal(services[name].depends_on.migrate.condition, 'service_completed_successfully');
  }
  for (const name of SERVICES) assert.equal(services[name].container_name, undefined);
});

test('Compose rotates every log, and believes a proxy on its machine', () => {
  for (const [name, { logging }] of Object.entries(services)) {
    assert.ok(logging.options['max-size'] && logging.options['max-file'], name);
  }
  assert.equal(services.gateway.environment.TRUSTED_PROXIES, '172.16.0.0/12');
});
