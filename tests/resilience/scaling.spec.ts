import { setTimeout as sleep } from 'node:timers/promises';
import { DELIVERY_LIMITS, RUNTIME_LIMITS, SERVICES } from '#contracts';
import { startRig } from '../../tools/stack/rig';
import { PUPPET } from '../e2e/fixtures/games';
import { metric } from '../e2e/fixtures/metric';
import { underLoad } from '../e2e/fixtures/under-load';
import { until } from '../e2e/fixtures/until';

let rig;
beforeAll(async () => {
  rig = await startRig({
    replicas: Object.fromEntries(SERVICES.map((service) => [service, 2])),
    env: { DRAIN_DELAY_MS: '1000', GAME_MODULES: PUPPET, REPLAY_TIME_LIMIT_MS: '20000' },
  });
});
afterAll(() => rig?.stop());

test('a rolling restart of every service loses no request', async () => {
  // What a load balancer does: it sends to the gateways whose probe last said ready.
  const inService = new Set(rig.urls);
  const ledger = await underLoad(
    rig,
    async () => {
      for (const replica of rig.replicas()) {
        const exit = replica.stop();
        if (replica.url) {
          await until(() =>
            expect(
              fetch(`${replica.probeUrl}/ready`).then(
                ({ ok }) => ok,
                () => false,
              ),
            ).resolves.toBe(false),
          );
          inService.delete(replica.url);
        }
        expect(await exit).toEqual({ code: 0, signal: null });
        await replica.start().ready();
        if (replica.url) {
          await rig.ready();
          inService.add(replica.url);
        }
      }
    },
    () => [...inService],
  );

  expect(Object.keys(ledger.answers).filter((answer) => !/ 20\d$/.test(answer))).toEqual([]);
});

test('an added verifier takes a share of the very next jobs', async () => {
  const added = await rig.addReplica('replay-verifier');
  for (let played = 0; played < 30; played++) await rig.playRun({ maxActions: 40 });

  // A fair share is 10. NATS picks at random, and gives none about once in 200,000 times.
  expect(await metric(added, 'replayboard_jobs_total')).toBeGreaterThan(0);
  expect((await rig.client.admin.overview()).verifiers).toHaveLength(3);
});

test('a verifier that is added to a backlog of slow runs shares it, and each run is replayed once', async () => {
  const [first, ...others] = rig.replicas('replay-verifier');
  await Promise.all([first, ...others].map((verifier) => verifier.stop()));
  const total = (service, name, label) =>
    Promise.all(rig.replicas(service).map((each) => metric(each, name, label))).then((counts) =>
      counts.reduce((sum, count) => sum + count),
    );
  const replays = (verifier) => metric(verifier, 'replayboard_jobs_total', 'puppet');
  const reoffered = await total('run-ticket', 'replayboard_jobs_reoffered_total');

  // The last one takes longer than a verifier may stay silent.
  const orders = [...Array(60).fill({ score: 1, ms: 150 }), { score: 2, ms: 8500 }];
  for (const each of orders) {
    const { runId } = await rig.client.openRun('puppet');
    await rig.client.submit(runId, { log: JSON.stringify(each) });
  }
  await first.start().ready();
  await until(async () => expect(await replays(first)).toBeGreaterThan(0));
  await others[0].start().ready();
  await until(async () => expect((await rig.client.scores({ game: 'puppet' })).total).toBe(61));

  expect(await replays(others[0])).toBeGreaterThan(0);
  expect((await replays(first)) + (await replays(others[0]))).toBe(61);
  expect(await total('run-ticket', 'replayboard_jobs_reoffered_total')).toBe(reoffered);
  expect(await total('run-ticket', 'replayboard_verdict_wait_seconds_count', 'puppet')).toBe(61);
});

test('a stopping verifier takes no more jobs, and leaves a long replay to another', async () => {
  const [leaving, staying] = rig.replicas('replay-verifier');
  await staying.stop();
  await leaving.stop();
  await leaving.start().ready();
  const submit = async (order) => {
    const { runId } = await rig.client.openRun('puppet');
    await rig.client.submit(runId, { log: JSON.stringify(order) });
    return runId;
  };
  const long = await submit({ score: 3, ms: RUNTIME_LIMITS.drainMs + 1000 });

  const exit = leaving.stop();
  // A pull that was under way may still bring a job.
  await sleep(2 * DELIVERY_LIMITS.pullMs);
  const short = await submit({ score: 4 });
  expect(await exit).toEqual({ code: 0, signal: null });
  for (const runId of [long, short])
    expect(await rig.client.run(runId)).toMatchObject({ status: 'pending' });

  await staying.start().ready();
  await until(async () => expect(await rig.client.run(long)).toMatchObject({ verifiedScore: 3 }));
});
