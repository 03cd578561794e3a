import { Listings } from './listings';

const nth = (n) => ({
  runId: `${n.toString(16).padStart(8, '0')}-0000-4000-8000-0123456789ab`,
  name: `"🦀\\ß ${n}`.repeat(n % 9),
  at: 1_798_200_000_000 + n,
  details: JSON.stringify({ durationMs: n, flags: [] }),
});

test('rows come back as they were set, across many chunks and after an update', () => {
  const listings = new Listings();
  const slots = Array.from({ length: 25_000 }, (_, n) => n + 1);
  for (const slot of slots) listings.set(slot, nth(slot));
  listings.update(7, { ...nth(7), details: '{"durationMs":1}' });

  const rows = slots.map((slot) => JSON.parse(listings.print(slot, slot, 2 ** 53 - 1)));
  expect(
    rows.filter((row, n) => row.id !== nth(n + 1).runId || row.name !== nth(n + 1).name),
  ).toEqual([]);
  expect(rows[6]).toEqual({
    id: '00000007-0000-4000-8000-0123456789ab',
    rank: 7,
    score: 2 ** 53 - 1,
    createdAt: '2026-12-25T12:00:00.007Z',
    name: nth(7).name,
    durationMs: 1,
  });
});
