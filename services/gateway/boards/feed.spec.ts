import { PassThrough } from 'node:stream';
import { Feed, HEARTBEAT_MS, STALLED_MS } from './feed';

const board = (n) => ({ etag: `"${n}"`, body: Buffer.from(`{"total":${n}}`) });
const event = (n) => `event: board\ndata: {"total":${n}}\n\n`;
const show = (feed, n, now) => feed.update(async () => board(n), now);

function joined(options?) {
  const feed = new Feed();
  const stream = new PassThrough({ encoding: 'utf8', ...options });
  feed.join(stream, board(1), 0);
  return { feed, stream };
}

test('sends the board on joining and when it changes, and a heartbeat when it has been quiet', async () => {
  const { feed, stream } = joined();
  await show(feed, 1, 100);
  await show(feed, 2, 200);
  await show(feed, 2, 199 + HEARTBEAT_MS);
  expect(stream.read()).toBe(event(1) + event(2));
  await feed.update(async () => null, 200 + HEARTBEAT_MS);
  expect(stream.read()).toBe(': heartbeat\n\n');
});

test('a slow reader is held one event, and then gets only the newest', async () => {
  const { feed, stream } = joined({ highWaterMark: 1 });
  for (let n = 2; n <= 100; n++) await show(feed, n, n);
  expect(stream.read()).toBe(event(1));
  await new Promise(setImmediate);
  await show(feed, 100, 101);
  expect(stream.read()).toBe(event(100));
});

test('a reader that takes nothing is cut off', async () => {
  const { feed, stream } = joined({ highWaterMark: 1 });
  await show(feed, 2, STALLED_MS);
  await new Promise(setImmediate);
  expect([stream.destroyed, feed.size]).toEqual([true, 0]);
});

test('one who joins during a look is not sent the older board that it finds', async () => {
  const { feed } = joined();
  const late = new PassThrough({ encoding: 'utf8' });
  await feed.update(async () => {
    feed.join(late, board(3), 0);
    return board(2);
  }, 0);
  expect(late.read()).toBe(event(3));
});
