import { EventEmitter } from 'node:events';
import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { COSTS, MIB } from '#contracts';
import { BodyReader, costOfBody } from './body-reader';
import { NO_LIMITS, Share } from './share';

const ONE_MIB = Buffer.alloc(MIB);
const OPEN_QUEUE = { enter: async () => {}, isRunning: () => true, leave() {}, leaveAfter() {} };
let reader, evicted;

beforeEach(() => ([reader, evicted] = [new BodyReader(OPEN_QUEUE), []]));

const client = (name) => new Share(name, NO_LIMITS);

/** Sends so much of a body that declares no length. */
async function upload(share, mib, { name = share.client, use = ({ length }) => length } = {}) {
  const links = { request: { share }, response: new EventEmitter() };
  const message = Object.assign(new PassThrough(), { headers: {} }, links);
  const read = reader.read(message, Infinity, use).catch(() => evicted.push(name));
  for (let sent = 0; sent < mib; sent++) message.write(ONE_MIB);
  await nextTurn();
  return { message, read };
}

test.each(['another client', 'the staller'])(
  'twenty stalled uploads of 15 MiB do not evict an older half-sent finish of %s',
  async (sender) => {
    const staller = client('stalled');
    await upload(sender === 'the staller' ? staller : client(sender), 1, { name: 'the finish' });
    for (let each = 0; each < 20; each++) await upload(staller, 15);
    expect(evicted).toEqual(Array(3).fill('stalled'));
  },
);

test('the client that holds the most loses an upload, even if another’s is larger', async () => {
  await upload(client('player'), 9);
  const staller = client('staller');
  for (let each = 0; each < 248; each++) await upload(staller, 1);
  expect([evicted, staller.bytesInFlight]).toEqual([['staller'], 247 * MIB]);
});

test('a body that has arrived is kept, and its bytes are free once it has been used', async () => {
  let used;
  const { message, read } = await upload(client('a'), 130, {
    use: () => new Promise((resolve) => (used = resolve)),
  });
  message.end();
  await nextTurn();
  await upload(client('b'), 127);
  used();
  await read;
  await upload(client('c'), 250);
  expect(evicted).toEqual(['b']);
});

test('a body of unknown length pays a deposit, and in all only its arrival more than any other', async () => {
  const share = client('a');
  let paidMs = 0;
  share.work.charge = (ms) => (paidMs += ms);
  const { message, read } = await upload(share, 2);
  expect(paidMs).toBe(costOfBody(MIB));
  message.end();
  expect(await read).toBe(2 * MIB);
  expect([paidMs, share.bytesInFlight]).toEqual([
    costOfBody(2 * MIB) + 2 * COSTS.arrivalMsPerMib,
    0,
  ]);
});
