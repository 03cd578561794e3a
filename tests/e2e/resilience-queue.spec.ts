import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from 'pg';
import { JOB_QUEUE } from '#contracts';
import { startRig } from '../../tools/stack/rig';
import { queuedRunIds, queueInfo, withJetStream } from './fixtures/broker';
import { metric } from './fixtures/metric';
import { expectVerified, prepareRuns, submitAll } from './fixtures/pending-runs';
import { until } from './fixtures/until';

const { stream, consumer } = JOB_QUEUE;

let rig, verifier, runTicket;
beforeAll(async () => {
  rig = await startRig({ env: { MAX_BACKLOG_TICKETS: '20', MAX_BACKLOG_FINISHES: '40' } });
  [verifier] = rig.replicas('replay-verifier');
  [runTicket] = rig.replicas('run-ticket');
});
afterAll(() => rig?.stop());

const backlogReaches = (runs) =>
  until(async () => expect(await metric(runTicket, 'replayboard_backlog_runs')).toBe(runs));

describe('with no verifier', () => {
  let runs;

  test('runs are still accepted, and the check says what is missing', async () => {
    runs = await prepareRuns(rig, 41);
    await verifier.stop();
    await submitAll(rig, runs.slice(1, 19));
    const { ticket, submission } = runs[0];
    await expect(
      rig.client.finish(ticket.runId, submission, { retryForMs: 0 }),
    ).rejects.toMatchObject({ status: 503, code: 'verification_pending', retryable: true });

    expect(await rig.client.run(ticket.runId)).toMatchObject({ status: 'pending' });
    expect((await rig.client.ready()).parts).toMatchObject({ 'replay-verifier': 'down' });
  });

  test('tickets are refused at one backlog, and finishes only at a higher one', async () => {
    const full = {
      status: 503,
      code: 'unavailable',
      message: expect.stringContaining('backlog'),
      retryAfterMs: expect.any(Number),
    };
    await backlogReaches(19);
    await rig.client.openRun();
    await submitAll(rig, runs.slice(19, 20));
    await backlogReaches(20);
    await expect(rig.client.openRun()).rejects.toMatchObject(full);

    await submitAll(rig, runs.slice(20, 40));
    await backlogReaches(40);
    await expect(submitAll(rig, runs.slice(40))).rejects.toMatchObject(full);
    // A repeat adds nothing to the backlog.
    await submitAll(rig, runs.slice(0, 1));
  });

  test('the backlog stays one job a run, past the time that a lost one would be offered again', async () => {
    await until(async () =>
      expect(await metric(runTicket, 'replayboard_oldest_pending_age_seconds')).toBeGreaterThan(10),
    );
    const runIds = runs.slice(0, 40).map(({ ticket }) => ticket.runId);
    expect((await queuedRunIds(rig)).sort()).toEqual(runIds.sort());
  });

  test('a verifier that returns clears it, and the refused ticket is still good', async () => {
    verifier.start();
    await backlogReaches(0);
    await submitAll(rig, runs.slice(40));
    await expectVerified(rig, runs);
  });
});

test.each([
  ['stream', ({ streams }) => streams.delete(stream)],
  ['consumer', ({ consumers }) => consumers.delete(stream, consumer)],
  ['queue’s content', ({ streams }) => streams.purge(stream)],
])('a lost %s is made good', async (_, lose) => {
  const runs = await prepareRuns(rig, 10);
  await verifier.stop();
  await submitAll(rig, runs.slice(0, 5));
  await until(async () => expect(await queuedRunIds(rig)).toHaveLength(5));
  await withJetStream(rig, lose);
  await submitAll(rig, runs.slice(5));
  verifier.start();
  await expectVerified(rig, runs);
});

test('a consumer that remembers more than its stream does is replaced', async () => {
  const [{ process: nats, storeDir }] = rig.nats;
  await expectVerified(rig, await submitAll(rig, await prepareRuns(rig, 20)));
  await nats.stop();
  rmSync(join(storeDir, 'jetstream/$G/streams', stream, 'msgs'), { recursive: true });
  nats.start();
  await rig.ready();

  await expectVerified(rig, await submitAll(rig, await prepareRuns(rig, 1)));
  await until(async () => expect((await queueInfo(rig)).state.messages).toBe(0));
});

test('a job for rules that the verifier lacks waits for a newer one, as a single copy', async () => {
  const runId = randomUUID();
  const rules = { v: 1, game: 'surge', rulesVersion: 999 };
  const submission = { name: 'new', player: 'new', log: '', durationMs: 0, hash: 'h' };
  const at = new Date().toISOString();
  const database = new Client(rig.databaseUrls.owner);
  await database.connect();
  for (const event of [
    { version: 1, type: 'RunOpened', data: { ...rules, seed: 1, expiresAt: at } },
    { version: 2, type: 'RunSubmitted', data: { ...rules, ...submission, requestId: 'r' } },
  ]) {
    const batch = JSON.stringify([{ stream: `run:${runId}`, at, ...event }]);
    await database.query('SELECT run_ticket.append($1)', [batch]);
  }
  await database.end();

  // Past the queue's own redeliveries, and into the reconciler's next offer.
  let mostCopies = 0;
  await until(async () => {
    mostCopies = Math.max(mostCopies, (await queueInfo(rig)).state.messages);
    expect(await metric(verifier, 'replayboard_jobs_total', 'unknown_rules')).toBeGreaterThan(5);
  });
  expect(mostCopies).toBe(1);
  expect(await rig.client.run(runId)).toMatchObject({ status: 'pending' });
  expect(await rig.playRun({ maxActions: 40 })).toMatchObject({ status: 'verified' });
});
