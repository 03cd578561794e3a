import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { JOB_QUEUE, rulesetName } from '#contracts';
import { startRig } from '../../tools/stack/rig';
import { query } from '../../tools/stack/sql';
import { queuedRunIds, queueInfo, withJetStream } from '../e2e/fixtures/broker';
import { metric } from '../e2e/fixtures/metric';
import { expectVerified, prepareRuns, submitAll } from '../e2e/fixtures/pending-runs';
import { until } from '../e2e/fixtures/until';

const { stream } = JOB_QUEUE;
const consumer = rulesetName({ game: 'surge', rulesVersion: 1 });

let rig, verifier, runTicket;
beforeAll(async () => {
  rig = await startRig({ env: { MAX_BACKLOG_TICKETS: '20', MAX_BACKLOG_FINISHES: '40' } });
  [verifier] = rig.replicas('replay-verifier');
  [runTicket] = rig.replicas('run-ticket');
});
afterAll(() => rig?.stop());

const backlogReaches = (runs) =>
  until(async () => expect(await metric(runTicket, 'replayboard_backlog_runs')).toBe(runs));

// Every test begins with a verifier at work and nothing waiting.
beforeEach(async () => {
  await verifier.start().ready();
  await backlogReaches(0);
  await until(async () => expect((await queueInfo(rig)).state.messages).toBe(0));
});

/** Sends runs by way of the queue, which they take only when no verifier answers at once. */
async function verifyThroughQueue(count) {
  const runs = await prepareRuns(rig, count);
  await verifier.stop();
  await submitAll(rig, runs);
  verifier.start();
  await expectVerified(rig, runs);
}

describe('with no verifier', () => {
  test('a run is still accepted, and the check says what is missing', async () => {
    const runs = await prepareRuns(rig, 1);
    const [{ ticket, submission }] = runs;
    await verifier.stop();
    await expect(
      rig.client.finish(ticket.runId, submission, { retryForMs: 0 }),
    ).rejects.toMatchObject({ status: 503, code: 'verification_pending', retryable: true });
    expect(await rig.client.run(ticket.runId)).toMatchObject({ status: 'pending' });
    expect((await rig.client.ready()).parts).toMatchObject({ 'replay-verifier': 'down' });

    verifier.start();
    await expectVerified(rig, runs);
  });

  test('tickets are refused at one backlog, finishes at a higher one, and none is lost', async () => {
    const full = {
      status: 503,
      code: 'unavailable',
      message: expect.stringContaining('backlog'),
      retryAfterMs: expect.any(Number),
    };
    const runs = await prepareRuns(rig, 41);
    await verifier.stop();
    await submitAll(rig, runs.slice(0, 19));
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

    verifier.start();
    await backlogReaches(0);
    await submitAll(rig, runs.slice(40));
    await expectVerified(rig, runs);
  });

  test('the backlog is told by game, and a disqualified run is no part of it', async () => {
    const runs = await prepareRuns(rig, 3);
    const { runId } = runs[0].ticket;
    await verifier.stop();
    await submitAll(rig, runs);
    await backlogReaches(3);
    const backlogOf = (game) => metric(runTicket, 'replayboard_game_backlog_runs', `"${game}"`);
    expect([await backlogOf('surge'), await backlogOf('tidehook')]).toEqual([3, 0]);
    await until(async () => expect((await queueInfo(rig)).state.messages).toBe(3));

    await rig.client.admin.disqualify(runId, { reason: 'Its game has retired' });
    await backlogReaches(2);
    await rig.client.admin.reinstate(runId, { reason: 'It is back' });
    await backlogReaches(3);
  });

  test('the backlog stays one job a run, past the time that a lost one would be offered again', async () => {
    const runs = await prepareRuns(rig, 10);
    await verifier.stop();
    await submitAll(rig, runs);
    await until(async () =>
      expect(await metric(runTicket, 'replayboard_oldest_pending_age_seconds')).toBeGreaterThan(10),
    );
    expect((await queuedRunIds(rig)).sort()).toEqual(runs.map(({ ticket }) => ticket.runId).sort());
  });
});

test.each([
  ['stream', ({ streams }) => streams.delete(stream)],
  ['consumer', ({ consumers }) => consumers.delete(stream, consumer)],
  ['queue’s content', ({ streams }) => streams.purge(stream)],
  [
    'job that was offered while Postgres’s clock was ahead',
    async ({ streams }) => {
      const postdate = "UPDATE run_ticket.pending SET offered_at = now() + '1 day' RETURNING 1";
      await backlogReaches(5);
      await streams.purge(stream);
      expect(await query(rig.databaseUrls.owner, postdate)).toHaveLength(5);
    },
  ],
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
  await verifyThroughQueue(15);
  await nats.stop();
  rmSync(join(storeDir, 'jetstream/REPLAYBOARD/streams', stream, 'msgs'), { recursive: true });
  nats.start();
  await rig.ready();

  await verifyThroughQueue(1);
  await until(async () => expect((await queueInfo(rig)).state.messages).toBe(0));
});

describe('a queue that takes no jobs, as on a full disk,', () => {
  test('is gone round, and made anew if it goes on refusing', async () => {
    await withJetStream(rig, ({ streams }) => streams.update(stream, { max_msg_size: 1 }));
    const [first, ...others] = await prepareRuns(rig, 4);
    verifier.pause();
    // The verifier will wake to this finish. After its silence, the others reach it only as jobs.
    await submitAll(rig, [first]);
    await submitAll(rig, others).finally(() => verifier.resume());
    await expectVerified(rig, [first, ...others]);
    await until(async () => expect((await queueInfo(rig)).config.max_msg_size).toBe(-1));
    await rig.ready();
  });

  test('is gone round if it cannot be made anew, and the check says so', async () => {
    await withJetStream(rig, async ({ streams }) => {
      await streams.update(stream, { subjects: ['elsewhere'] });
      await streams.add({ name: 'IN_THE_WAY', subjects: [JOB_QUEUE.subjects], storage: 'memory' });
      await streams.delete(stream);
    });
    try {
      await verifyThroughQueue(3);
      expect(await rig.client.ready()).toMatchObject({
        ok: false,
        parts: { nats: 'down' },
        reasons: { nats: expect.stringContaining('Its job queue fails') },
      });
    } finally {
      await withJetStream(rig, ({ streams }) => streams.delete('IN_THE_WAY'));
    }
  });
});
