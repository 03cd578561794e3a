import { startRig } from '../../tools/stack/rig';
import { queueInfo } from '../e2e/fixtures/broker';
import { streamIsWhole } from '../e2e/fixtures/feed';
import { expectVerified, prepareRuns, submitAll } from '../e2e/fixtures/pending-runs';
import { underLoad } from '../e2e/fixtures/under-load';
import { until } from '../e2e/fixtures/until';

let rig;
afterAll(() => rig?.stop());

test('killing the queue’s leader in a cluster of three loses nothing, and work goes on', async () => {
  rig = await startRig({ natsNodes: 3 });
  const before = await queueInfo(rig);
  expect(before.config.num_replicas).toBe(3);

  await underLoad(rig, async () => {
    const { leader } = (await queueInfo(rig)).cluster;
    const node = rig.nats.find(({ storeDir }) => storeDir.endsWith(`/${leader}`));
    await node.process.kill();
    await until(async () =>
      expect([undefined, '', leader]).not.toContain((await queueInfo(rig)).cluster.leader),
    );
  });

  expect(rig.nats.filter(({ process }) => process.pid)).toHaveLength(2);
  expect(await rig.playRun({ maxActions: 40 })).toMatchObject({ status: 'verified' });

  // Runs take the queue only when no verifier answers at once.
  const [verifier] = rig.replicas('replay-verifier');
  await verifier.stop();
  const queued = await submitAll(rig, await prepareRuns(rig, 5));
  verifier.start();
  await expectVerified(rig, queued);
  await streamIsWhole(rig);
});
