// Runs the kubectl commands of docs/deployment.md against a real API server.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { startApiServer } from './api-server.mjs';
import { openSite } from './loopback.mjs';
import { manifests, run, WORK } from './rendered.mjs';

const blocks = readFileSync('docs/deployment.md', 'utf8').match(/(?<=```sh\n)kubectl[^`]*/g);

/** The commands of the page's block that has these words. */
const commandsWith = (words) =>
  blocks
    .find((block) => block.includes(words))
    .trim()
    .split('\n');

/** A copy of the checkout's deploy/, with what the page has its reader make. */
function workspace() {
  const cwd = mkdtempSync(join(WORK, 'checkout'));
  cpSync('deploy', join(cwd, 'deploy'), { recursive: true });
  writeFileSync(join(cwd, '.env'), run('deploy/new-env.sh'));
  writeFileSync(join(cwd, 'ca.pem'), 'The API server does not read this.\n');
  return cwd;
}

function podOf({ metadata, spec }) {
  // A StatefulSet's controller adds a volume for each claim.
  const claims = (spec.volumeClaimTemplates ?? []).map(({ metadata: { name } }) => ({
    name,
    persistentVolumeClaim: { claimName: name },
  }));
  const volumes = [...(spec.template.spec.volumes ?? []), ...claims];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: metadata.name, namespace: metadata.namespace },
    spec: { ...spec.template.spec, volumes },
  };
}

/** Each key of a ConfigMap or Secret without which the pod would not start. */
function needsOf({ spec }) {
  return spec.template.spec.containers
    .flatMap(({ env = [], envFrom = [] }) => [
      ...env.map(({ valueFrom }) => ({ kind: 'ConfigMap', ...valueFrom?.configMapKeyRef })),
      ...env.map(({ valueFrom }) => ({ kind: 'Secret', ...valueFrom?.secretKeyRef })),
      ...envFrom.map(({ configMapRef }) => ({ kind: 'ConfigMap', ...configMapRef })),
    ])
    .filter(({ name, optional }) => name && !optional);
}

test('a Kubernetes API server', async (t) => {
  const env = await startApiServer(await openSite(t));
  const cwd = workspace();
  const shell = (command, input) => {
    const options = { cwd, env, input: JSON.stringify(input), encoding: 'utf8', shell: true };
    const { status, stdout, stderr } = spawnSync(`${command} --warnings-as-errors`, options);
    assert.equal(status, 0, `${command}\n${stderr}`);
    return stdout;
  };
  const tryOut = (object) => shell('kubectl create --dry-run=server -f -', object);
  const stored = (kinds) => JSON.parse(shell(`kubectl -n replayboard get ${kinds} -o json`)).items;
  const assertCanStart = (workloads) => {
    const sources = stored('configmaps,secrets');
    for (const { kind, name, key } of workloads.flatMap(needsOf)) {
      const source = sources.find((each) => each.kind === kind && each.metadata.name === name);
      assert.ok(source && (!key || key in source.data), `${kind} ${name} ${key ?? ''} is missing`);
    }
  };
  const objects = manifests();
  const workloads = objects.filter(({ spec }) => spec?.template);

  shell('kubectl apply -f deploy/checks/scaled-object.yaml');
  shell('kubectl wait --for=condition=established crd/scaledobjects.keda.sh');

  await t.test('takes every manifest, strictly and without a warning', () => {
    for (const command of commandsWith('create secret')) shell(command);
    commandsWith('create configmap').forEach((command) => shell(command));
    const kinds = [...new Set(objects.map(({ kind }) => kind))].filter((k) => k !== 'Namespace');
    const nameOf = ({ kind, metadata }) => `${kind} ${metadata.name}`;
    const names = stored(kinds.join()).map(nameOf);
    const missing = objects.filter((each) => !names.includes(nameOf(each))).map(nameOf);
    assert.deepEqual(missing, ['Namespace replayboard']);
    assertCanStart(workloads);
    assert.match(atob(stored('secrets')[0].data.ADMIN_TOKEN), /^\w{48}$/);
  });

  await t.test('admits every pod at the restricted level, and would refuse one as root', () => {
    // A controller would have made this.
    shell('kubectl -n replayboard create serviceaccount default');
    const pods = workloads.map(podOf);
    pods.forEach(tryOut);
    const asRoot = { ...pods[0], spec: { ...pods[0].spec, securityContext: { runAsUser: 0 } } };
    assert.throws(() => tryOut(asRoot), /violates PodSecurity "restricted/);
  });

  await t.test('would refuse a misspelt field', () => {
    for (const kind of ['Deployment', 'ScaledObject']) {
      const object = objects.find((each) => each.kind === kind);
      const misspelt = { ...object, spec: { ...object.spec, replicaCount: 2 } };
      assert.throws(() => tryOut(misspelt), /unknown field "spec.replicaCount"/);
    }
  });

  await t.test('migrates first in an upgrade, with all that the Job reads', () => {
    // A generated ConfigMap's name follows its contents, so the new Job needs a new one.
    const file = join(cwd, 'deploy/kubernetes/kustomization.yaml');
    const next = readFileSync(file, 'utf8')
      .replace(/newTag: .*/, 'newTag: next')
      .replace('address=postgres:', 'address=moved:');
    writeFileSync(file, next);
    const tagsOf = (kind) =>
      new Set(stored(kind).map(({ spec }) => spec.template.spec.containers[0].image.split(':')[1]));

    const [remove, migrate, wait, rollOut] = commandsWith('-l app=migrate');
    assert.match(wait, /wait .* job\/migrate/);
    shell(remove);
    shell(migrate);
    assert.deepEqual(tagsOf('jobs'), new Set(['next']));
    assert.ok(!tagsOf('deployments').has('next'));
    assertCanStart(stored('jobs,deployments'));

    shell(rollOut);
    assert.deepEqual(tagsOf('deployments'), new Set(['next']));
    assertCanStart(stored('deployments'));
  });
});
