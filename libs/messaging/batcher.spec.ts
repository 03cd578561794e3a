import { setImmediate as turn } from 'node:timers/promises';
import { Batcher, cutIntoBatches } from './batcher';

/** A batcher whose batches end when the test says so. */
function held(options = {}) {
  const sent = [];
  const batcher = new Batcher(
    (items) =>
      new Promise((resolve, reject) => {
        sent.push({ items, reject, answer: () => resolve(items.map((item) => `${item}!`)) });
      }),
    options,
  );
  return { batcher, sent };
}

test('what arrives during a batch goes in the next, and each caller gets its own reply', async () => {
  const { batcher, sent } = held();
  const first = batcher.add('a');
  await turn();
  const rest = Promise.all([batcher.add('b'), batcher.add('c')]);
  await turn();
  expect(sent.map(({ items }) => items)).toEqual([['a']]);

  sent[0].answer();
  expect(await first).toBe('a!');
  await turn();
  sent[1].answer();
  expect(await rest).toEqual(['b!', 'c!']);
});

test('the next batch leaves before the last one’s callers get their replies', async () => {
  const { batcher, sent } = held();
  const batchesAtReply = batcher.add('a').then(() => sent.length);
  await turn();
  void batcher.add('b');
  sent[0].answer();
  expect(await batchesAtReply).toBe(2);
});

test('a failed batch fails its own callers and no others', async () => {
  const { batcher, sent } = held();
  const failed = batcher.add('a');
  await turn();
  const later = batcher.add('b');
  sent[0].reject(new Error('lost'));
  await expect(failed).rejects.toThrow('lost');
  await turn();
  sent[1].answer();
  expect(await later).toBe('b!');
});

test('an error in place of a reply fails that caller alone', async () => {
  const batcher = new Batcher(async (items) => items.map((n) => (n < 0 ? new Error('no') : n)));
  expect(await Promise.allSettled([1, -1, 2].map((n) => batcher.add(n)))).toMatchObject([
    { value: 1 },
    { reason: { message: 'no' } },
    { value: 2 },
  ]);
});

test('with patience, a batch that never ends does not hold up the next', async () => {
  const { batcher, sent } = held({ patienceMs: 1 });
  void batcher.add('frozen');
  await turn();
  const next = batcher.add('b');
  while (sent.length < 2) await turn();
  sent[1].answer();
  expect(await next).toBe('b!');
});

test('batches are cut by count and by bytes, and an oversized item goes alone', () => {
  expect(cutIntoBatches([1, 2, 3, 4, 5], { maxItems: 2 })).toEqual([[1, 2], [3, 4], [5]]);
  const byWeight = { maxBytes: 10, weigh: (item) => item };
  expect(cutIntoBatches([4, 6, 1, 25, 10], byWeight)).toEqual([[4, 6], [1], [25], [10]]);
  expect(cutIntoBatches([], byWeight)).toEqual([]);
});
