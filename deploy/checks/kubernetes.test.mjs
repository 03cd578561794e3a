import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import {
  assertOptionalSecrets,
  assertOwnCredentials,
  assertSettings,
  fromBuild,
  image,
  manifests,
  podEnvironment,
  yaml,
} from './rendered.mjs';

const { SERVICES, JOB_QUEUE, rulesetName } = fromBuild('#contracts');
const objects = manifests();
const find = (kind, name) =>
  objects.find((each) => each.kind === kind && each.metadata.name === name);
const workloads = objects.filter(({ spec }) => spec?.template);

test('every pod has limits and is confined', () => {
  assert.equal(workloads.length, SERVICES.length + 2);
  for (const { metadata, spec } of workloads) {
    const { securityContext, containers } = spec.template.spec;
    assert.equal(securityContext.runAsNonRoot, true, metadata.name);
    assert.equal(containers.length, 1, metadata.name);
    const [{ resources, securityContext: own }] = containers;
    assert.ok(resources.requests.cpu && resources.limits.memory, metadata.name);
    assert.deepEqual(own, {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ['ALL'] },
    });
  }
});

test('every lasting pod has probes on a port that it declares, and a disruption budget', () => {
  for (const { metadata, spec } of workloads.filter(({ kind }) => kind !== 'Job')) {
    const [{ ports, startupProbe, livenessProbe, readinessProbe }] = spec.template.spec.containers;
    for (const { httpGet } of [startupProbe, livenessProbe, readinessProbe]) {
      assert.ok(ports.map(({ name }) => name).includes(httpGet.port), metadata.name);
    }
    const budget = find('PodDisruptionBudget', metadata.name);
    assert.deepEqual(budget.spec.selector.matchLabels, spec.template.metadata.labels);
  }
});

function settingsOf({ metadata, spec }) {
  const { env, ingredients } = podEnvironment(objects, spec.template.spec.containers[0]);
  const direct = Object.entries(env).filter(([name]) => !ingredients.has(name));
  return { env, settings: assertSettings(Object.fromEntries(direct), metadata.name) };
}

test('the manifests set only real settings, which agree with the image and the broker', () => {
  const migration = settingsOf(find('Job', 'migrate'));
  assert.ok(migration.settings.leaderboardDbPassword);
  assertOptionalSecrets('migrate', migration.env);
  for (const service of SERVICES) {
    const deployment = find('Deployment', service);
    const { containers, terminationGracePeriodSeconds } = deployment.spec.template.spec;
    const { env, settings } = settingsOf(deployment);
    assertOwnCredentials(service, env);
    assert.ok('GAME_MODULES' in env, service);
    assert.deepEqual(containers[0].args, ['serve', service]);
    assert.equal(settings.natsReplicas, find('StatefulSet', 'nats').spec.replicas);
    assert.ok(terminationGracePeriodSeconds > settings.drainDelayMs / 1000 + 15);
    for (const { name, containerPort } of containers[0].ports) {
      assert.equal(String(containerPort), image.env[name === 'http' ? 'PORT' : 'METRICS_PORT']);
    }
  }
});

test('each pod of the image can be given a private CA, at the path that the docs name', () => {
  const docs = readFileSync('docs/deployment.md', 'utf8');
  for (const { metadata, spec } of workloads.filter(({ kind }) => kind !== 'StatefulSet')) {
    const { volumes, containers } = spec.template.spec;
    const volume = volumes.find(({ configMap }) => configMap?.name === 'authority');
    assert.equal(volume.configMap.optional, true, metadata.name);
    const { mountPath } = containers[0].volumeMounts.find(({ name }) => name === volume.name);
    assert.ok(docs.includes(`sslrootcert=${mountPath}/ca.pem`), metadata.name);
  }
  const verifier = find('Deployment', 'replay-verifier').spec.template.spec.containers[0];
  assert.ok(verifier.volumeMounts.some(({ mountPath }) => mountPath === '/tmp'));
});

test('KEDA scales the verifiers on the real queue, and nothing else sets their number', () => {
  const { scaleTargetRef, triggers } = find('ScaledObject', 'replay-verifier').spec;
  assert.deepEqual(
    triggers.map(({ metadata }) => [metadata.stream, metadata.consumer]),
    fromBuild('#games').GAMES.map(({ slug, rulesVersion }) => [
      JOB_QUEUE.stream,
      rulesetName({ game: slug, rulesVersion }),
    ]),
  );
  assert.equal(find('Deployment', scaleTargetRef.name).spec.replicas, undefined);
  const { accounts } = yaml.parse(readFileSync('deploy/nats/users.conf', 'utf8'));
  for (const { metadata } of triggers)
    assert.ok(accounts[metadata.account].users.some(({ user }) => user === 'run-ticket'));
});

test("the PodMonitor finds each service's metrics", () => {
  const { metadata, spec } = yaml.parse(readFileSync('deploy/monitoring/pod-monitor.yaml', 'utf8'));
  const [[{ key, values }], [{ port }]] = [
    spec.selector.matchExpressions,
    spec.podMetricsEndpoints,
  ];
  for (const service of SERVICES) {
    const {
      metadata: own,
      spec: { template },
    } = find('Deployment', service);
    assert.equal(own.namespace, metadata.namespace);
    assert.ok(values.includes(template.metadata.labels[key]), service);
    const { containerPort } = template.spec.containers[0].ports.find(({ name }) => name === port);
    assert.equal(String(containerPort), image.env.METRICS_PORT);
  }
});
