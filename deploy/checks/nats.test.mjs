import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { freeAddress, natsServer, openSite, relocate, startNats } from './loopback.mjs';
import { compose, fromBuild, manifests, podEnvironment, run, yaml } from './rendered.mjs';

const objects = manifests();
const containerOf = (name) =>
  objects.find(({ metadata, spec }) => metadata.name === name && spec?.template).spec.template.spec
    .containers[0];
const envOf = (name, pod) => podEnvironment(objects, containerOf(name), pod).env;

test('the NATS users have exactly the rights that the test suite runs with', () => {
  const { natsAccounts } = fromBuild('./dist/tools/stack/nats-config.js');
  const variables = [...fromBuild('#contracts').SERVICES, 'feed'].map((user) => [
    user,
    `$${user.toUpperCase().replace('-', '_')}_PASSWORD`,
  ]);
  assert.deepEqual(yaml.parse(readFileSync('deploy/nats/users.conf', 'utf8')), {
    accounts: natsAccounts(Object.fromEntries(variables)),
  });
});

test('nats-server accepts both configurations, and neither without passwords', () => {
  const single = ['-t', '-c', 'deploy/nats/single.conf'];
  const cluster = ['-t', '-c', 'deploy/nats/cluster.conf'];
  run(natsServer, single, compose().services.nats.environment);
  run(natsServer, cluster, envOf('nats', 'nats-0'));
  for (const args of [single, cluster]) assert.throws(() => run(natsServer, args), /PASSWORD/);
});

test("the StatefulSet's three nodes form a cluster that takes a queue of three replicas", async (t) => {
  const site = await openSite(t);
  const pods = ['nats-0', 'nats-1', 'nats-2'];
  const places = {};
  for (const pod of pods) {
    for (const port of [4222, 6222]) places[`${pod}.nats:${port}`] = await freeAddress(site);
  }
  const nodes = [];
  for (const pod of pods) {
    const own = [4222, 6222].map((port) => [`0.0.0.0:${port}`, places[`${pod}.nats:${port}`]]);
    const addresses = { ...places, ...Object.fromEntries(own) };
    nodes.push(await startNats(site, pod, containerOf('nats').args, envOf('nats', pod), addresses));
  }
  await Promise.all(nodes.map((node) => node.ready()));

  const { natsUrl, natsReplicas } = fromBuild('#runtime').readSettings(envOf('run-ticket'));
  const { serverOptions } = fromBuild('./dist/libs/messaging/connection.js');
  const { JOB_QUEUE, inboxPrefix } = fromBuild('#contracts');
  const connection = await fromBuild('@nats-io/transport-node').connect({
    ...serverOptions(relocate(natsUrl, places)),
    inboxPrefix: inboxPrefix('run-ticket'),
  });
  t.after(() => connection.close());
  // KEDA would take these for the nodes' hosts.
  assert.equal(connection.info.connect_urls, undefined);
  const { streams } = await fromBuild('@nats-io/jetstream').jetstreamManager(connection, {
    checkAPI: false,
  });
  // The leader can place replicas only on nodes that it has heard from.
  const { cluster } = await t.waitFor(
    () => streams.add({ name: JOB_QUEUE.stream, num_replicas: natsReplicas }),
    { timeout: 60_000 },
  );
  assert.deepEqual([cluster.leader, ...cluster.replicas.map(({ name }) => name)].sort(), pods);
});
