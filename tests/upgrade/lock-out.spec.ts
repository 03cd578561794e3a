/**
 * The release would misread today's events, so `migrate` must leave it unable to work.
 * @jest-environment <rootDir>/tests/upgrade/fixtures/environment.cjs
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { dumpLines } from '../../tools/faults/dump';
import { answersOk } from '../../tools/stack/child';
import { CLI, succeed } from '../../tools/stack/fixtures/commands';
import { collect } from '../e2e/fixtures/plain-sort';
import { settle } from '../e2e/fixtures/settle';
import { until } from '../e2e/fixtures/until';
import { loadRelease } from './fixtures/released';

/** Several turns of every loop in which a released service retries, sweeps or polls. */
const WATCH_MS = 3000;
const SERVICES = ['run-ticket', 'leaderboard'];
const release = loadRelease();
let rig, unsent, finished, dumpAfterMigration;

/** Without the key that pg_dump makes up anew for each dump. */
const dump = async () =>
  (await collect(dumpLines(rig.postgres))).filter((line) => !/^\\(un)?restrict /.test(line));

beforeAll(async () => {
  rig = await release.startRig();
  finished = await rig.playRun({ maxActions: 40 });
  unsent = await rig.prepareRun({ maxActions: 40 });
  await settle(rig.client);

  // The worst case: an operator migrates under services that still run.
  const password = (service) => new URL(rig.databaseUrls[service]).password;
  await succeed(process.execPath, [CLI, 'migrate'], {
    env: {
      DATABASE_URL: rig.databaseUrls.owner,
      RUN_TICKET_DB_PASSWORD: password('run-ticket'),
      LEADERBOARD_DB_PASSWORD: password('leaderboard'),
    },
  });
  dumpAfterMigration = await dump();
});

afterAll(() => rig?.stop());

test('released services that were left running acknowledge nothing and write nothing', async () => {
  const { client } = rig;
  const grounds = { reason: 'too late' };
  const outcomes = await Promise.allSettled([
    client.openRun(),
    client.submit(unsent.ticket.runId, unsent.submission, { retryForMs: 0 }),
    client.admin.ban('anon', grounds),
    client.admin.disqualify(finished.runId, grounds),
    client.admin.reverifyGame('surge', grounds),
    client.admin.rebuild(),
  ]);
  expect(outcomes.map(({ reason }) => reason?.status)).toEqual(Array(6).fill(503));
  expect(await dump()).toEqual(dumpAfterMigration);
});

// A deployment may give every service the owner's URL, against which no grant protects.
test.each(['its own role', 'the owner'])(
  'a released service that starts as %s is never ready and writes nothing',
  async (role) => {
    const env = role === 'the owner' ? { DATABASE_URL: rig.databaseUrls.owner } : {};
    const replicas = [];
    for (const service of SERVICES)
      replicas.push(await rig.addReplica(service, { env, wait: false }));
    for (const replica of replicas) {
      await until(() =>
        expect(replica.logs().join('\n')).toMatch(/does not exist|permission denied/),
      );
    }
    for (const end = performance.now() + WATCH_MS; performance.now() < end; await sleep(100)) {
      for (const { name, probeUrl } of replicas) {
        expect([name, await answersOk(`${probeUrl}/ready`)]).toEqual([name, false]);
      }
    }
    await Promise.all(replicas.map((replica) => replica.kill()));
    expect(await dump()).toEqual(dumpAfterMigration);
  },
);
