import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { servedEvents } from '../../tools/harness/feed';
import { builtFile } from '../../tools/stack/built-file';
import { startPostgres, startRig } from '../../tools/stack/rig';
import { queuedRunIds } from '../e2e/fixtures/broker';
import { streamIsWhole } from '../e2e/fixtures/feed';
import { metric } from '../e2e/fixtures/metric';
import { expectVerified, prepareRuns, submitAll } from '../e2e/fixtures/pending-runs';
import { until } from '../e2e/fixtures/until';

let rig, fresh;
afterAll(() => Promise.all([rig?.stop(), fresh?.stop()]));

function postgresTool(name, ...args) {
  const { bin, env } = rig.postgres.programs;
  execFileSync(join(bin, name), args, { env: { ...process.env, ...env } });
}

/** The steps of a restore in docs/operations.md. The broker is left as it is. */
async function restoreIntoNewCluster(dump) {
  postgresTool(
    'pg_restore',
    '--no-owner',
    '--no-acl',
    '--single-transaction',
    '-d',
    fresh.url,
    dump,
  );
  const password = (service) => new URL(rig.databaseUrls[service]).password;
  execFileSync(process.execPath, [builtFile('tools/cli/main.js'), 'migrate'], {
    env: {
      DATABASE_URL: fresh.url,
      RUN_TICKET_DB_PASSWORD: password('run-ticket'),
      LEADERBOARD_DB_PASSWORD: password('leaderboard'),
    },
  });
  for (const service of ['run-ticket', 'leaderboard']) {
    const url = Object.assign(new URL(rig.databaseUrls[service]), {
      port: new URL(fresh.url).port,
    });
    await rig.addReplica(service, { env: { DATABASE_URL: url.href } });
  }
}

test('a dump restored into a new cluster is whole, and the old queue does it no harm', async () => {
  [rig, fresh] = await Promise.all([startRig(), startPostgres()]);
  const { client } = rig;
  const [verifier] = rig.replicas('replay-verifier');
  const idOf = ({ ticket }) => ticket.runId;

  const [verified, pending, resubmitted, unused] = await prepareRuns(rig, 4);
  await expectVerified(rig, await submitAll(rig, [verified]));
  await verifier.stop();
  await submitAll(rig, [pending]);
  const { events: backedUp } = await client.admin.events();
  const dump = join(rig.dataDir, 'backup.dump');
  postgresTool('pg_dump', '--format=custom', '--file', dump, rig.postgres.url);

  // After the backup: a verdict that it lacks, then jobs that stay in the queue.
  verifier.start();
  await expectVerified(rig, [pending]);
  await verifier.stop();
  const [unknown] = await prepareRuns(rig, 1);
  const oldJobs = await submitAll(rig, [unknown, resubmitted, unused]);
  await until(async () => expect(await queuedRunIds(rig)).toHaveLength(oldJobs.length));
  expect((await client.scores()).total).toBe(2);
  await streamIsWhole(rig);
  const fed = await client.admin.feed.page();

  await Promise.all(['run-ticket', 'leaderboard'].map((name) => rig.replicas(name)[0].stop()));
  await rig.postgres.process.kill();
  await restoreIntoNewCluster(dump);
  expect((await client.admin.events()).events).toEqual(backedUp);
  expect((await client.scores()).scores.map(({ id }) => id)).toEqual([idOf(verified)]);

  // The old job for this ticket is ahead of the new one in the queue, and would score more.
  expect(resubmitted.score).toBeGreaterThan(0);
  const idle = { ...resubmitted, submission: { log: '', durationMs: 0 }, score: 0 };
  await submitAll(rig, [idle]);
  expect(await queuedRunIds(rig)).toEqual(expect.arrayContaining(oldJobs.map(idOf)));
  await verifier.start().ready();

  await expectVerified(rig, [verified, pending, idle]);
  await until(async () => expect(await queuedRunIds(rig)).toEqual([]));
  expect(await metric(verifier, 'replayboard_jobs_total')).toBeGreaterThanOrEqual(5);
  await expect(client.run(idOf(unknown))).rejects.toMatchObject({ status: 404 });
  expect(await client.run(idOf(unused))).toMatchObject({ status: 'open' });
  expect((await client.scores()).scores.map(({ id }) => id).sort()).toEqual(
    [verified, pending].map(idOf).sort(),
  );
  await expectVerified(rig, await submitAll(rig, [unused]));

  // By now other events have the positions that the restore undid.
  expect((await client.admin.overview()).head).toBeGreaterThanOrEqual(parseInt(fed.next));
  await expect(client.admin.feed.page({ after: fed.next })).rejects.toMatchObject({ status: 410 });
  expect((await servedEvents(client))[0]).toEqual(fed.events[0]);
  await streamIsWhole(rig);
});
