import fc from 'fast-check';
import { Feed } from './feed';

const logOf = (length) => Array.from({ length }, (_, index) => ({ position: index + 1 }));
const feedOn = (log) =>
  new Feed(
    0,
    async (after, limit) => log.slice(after, after + limit),
    () => undefined,
  );

test('however broadcasts are lost, repeated or shuffled, the feed gives the log in order', async () => {
  const log = logOf(40);
  const property = fc.asyncProperty(fc.array(fc.nat(39), { size: 'large' }), async (heard) => {
    const feed = feedOn(log);
    const taken = [];
    const take = (count) => {
      taken.push(...feed.peek(count));
      feed.dropThrough(taken.length);
    };
    for (const index of heard) {
      feed.hear([log[index]]);
      take(index % 3);
    }
    await feed.ask();
    take(Infinity);
    expect(taken).toEqual(log);
    expect(feed.hasGap).toBe(false);
  });
  await fc.assert(property, { seed: 5 });
});

test('a feed that nobody takes from stops growing, and later catches up', async () => {
  const log = logOf(35_000);
  const feed = feedOn(log);
  feed.hear(log);
  expect(feed.peek(Infinity).length).toBeLessThan(log.length);

  let taken = 0;
  while (taken < log.length) {
    const events = feed.peek(Infinity);
    expect(events[0].position).toBe(taken + 1);
    feed.dropThrough((taken += events.length));
    await feed.ask();
  }
});
