import fc from 'fast-check';
import { Order } from './order';
import { PlayerIds } from './player-ids';
import { RankIndex } from './rank-index';
import { RunTable } from './run-table';

test('after any inserts and removals, ranks and slices equal those of a sorted list', () => {
  const step = fc.record({
    score: fc.nat(5),
    tieBreak: fc.nat(1),
    remove: fc.option(fc.nat(), { freq: 2 }),
    at: fc.nat(),
  });
  const property = fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
    const table = new RunTable();
    // Tiny blocks, so that they split and empty all the time.
    const index = new RankIndex(new Order(table), 4);
    const list = [];
    steps.forEach(({ score, tieBreak, remove, at }, position) => {
      const slot = table.add({ score, tieBreak, position, runId: '', name: '', details: '' }, 1, 0);
      index.insert(slot);
      list.push({ slot, score, tieBreak, position });
      list.sort((a, b) => b.score - a.score || b.tieBreak - a.tieBreak || a.position - b.position);
      if (remove !== null) index.remove(list.splice(remove % list.length, 1)[0].slot);

      const start = at % (list.length + 2);
      expect(index.slice(start, start + 6)).toEqual(
        list.slice(start, start + 6).map((run) => run.slot),
      );
      if (list[start]) expect(index.countAhead(list[start])).toBe(start);
    });
    expect(index.slice(0, Infinity)).toEqual(list.map((run) => run.slot));
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});

test('player keys keep their own ids as the table grows', () => {
  const ids = new PlayerIds();
  const keys = Array.from({ length: 5000 }, (_, n) => ['a', 'ß', '🦀'][n % 3].repeat(n % 40) + n);
  const expected = keys.map((_, n) => n + 1);
  expect(keys.map((key) => ids.intern(key))).toEqual(expected);
  expect(ids.find('nobody')).toBe(0);
  expect(keys.map((key) => ids.find(key))).toEqual(expected);
  expect(keys.map((key) => ids.intern(key))).toEqual(expected);
});
