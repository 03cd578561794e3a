import { setImmediate as nextTurn } from 'node:timers/promises';
import { accept, DELIVERY_LIMITS, refuse } from '#contracts';
import { FairQueue } from '../../admission/fair-queue';
import { NO_LIMITS, Share } from '../../admission/share';
import { Replays } from './replays';

let replays, run, reads;

beforeEach(() => {
  run = accept({ hash: 'h', verifiedScore: 5, restricted: false });
  reads = { count: 0, inFlight: 0, most: 0, options: undefined };
  const request = async (_, { withoutLog }, options) => {
    if (withoutLog) return run;
    Object.assign(reads, { count: reads.count + 1, options });
    reads.most = Math.max(reads.most, ++reads.inFlight);
    await nextTurn();
    reads.inFlight--;
    return accept({ ...run.value, log: 'SH1F1E' });
  };
  replays = new Replays({ request }, new FairQueue(), {});
});

const read = (runId, client = 'a') =>
  replays.forVisitor(runId, { share: new Share(client, NO_LIMITS) });
const sixty = (each) => Promise.all(Array.from({ length: 60 }, (_, index) => each(index)));

test('a replay that is read sixty times a second has its log read once, in one try', async () => {
  await sixty(() => read('run'));
  await sixty(() => read('run'));
  expect(reads).toMatchObject({ count: 1, options: { attemptMs: DELIVERY_LIMITS.requestMs } });
});

test('sixty clients’ different replays are read four at a time', async () => {
  await sixty((index) => read(`run ${index}`, `client ${index}`));
  expect(reads).toMatchObject({ count: 60, most: 4 });
});

test('a copy outlives neither a new score nor a ban', async () => {
  await read('run');
  run.value.verifiedScore = 6;
  await read('run');
  expect(reads.count).toBe(2);
  run = refuse('not_found', 'Withdrawn');
  await expect(read('run')).rejects.toMatchObject({ code: 'not_found' });
});
