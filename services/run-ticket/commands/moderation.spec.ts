import { accept, JOB_LIMITS } from '#contracts';
import { Unavailable } from '#messaging';
import { Moderation } from './moderation';

const UNDO = { action: 'undo-bulk', bulkId: 'b', reason: 'r' };
const BULK = { action: 'bulk', act: 'ban', runIds: [], reason: 'r' };

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('bulk acts that wait too long behind a slow one are refused unread, and a single act does not wait', async () => {
  const done = accept({ value: {}, position: 1 });
  let endSlowAct;
  const handle = jest
    .fn(async () => done)
    .mockImplementationOnce(() => new Promise((resolve) => (endSlowAct = () => resolve(done))));
  const unused = new Array(6).fill(undefined);
  const moderation = new Moderation({ once: handle }, ...unused, { now: () => 0 });

  const outcomes = Promise.allSettled([UNDO, UNDO, BULK].map((act) => moderation.carryOut(act)));
  await jest.advanceTimersByTimeAsync(JOB_LIMITS.bulkWaitMs + 1);
  expect((await moderation.carryOut({ action: 'disqualify', runId: 'r' })).ok).toBe(true);
  endSlowAct();
  await jest.runAllTimersAsync();

  const refused = { status: 'rejected', reason: expect.any(Unavailable) };
  expect(await outcomes).toMatchObject([{ status: 'fulfilled' }, refused, refused]);
  expect(handle).toHaveBeenCalledTimes(2);
});
