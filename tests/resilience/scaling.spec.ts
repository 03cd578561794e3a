import { SERVICES } from '#contracts';
import { startRig } from '../../tools/stack/rig';
import { metric } from '../e2e/fixtures/metric';
import { underLoad } from '../e2e/fixtures/under-load';
import { until } from '../e2e/fixtures/until';

let rig;
beforeAll(async () => {
  rig = await startRig({
    replicas: Object.fromEntries(SERVICES.map((service) => [service, 2])),
    env: { DRAIN_DELAY_MS: '1000' },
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
