import fc from 'fast-check';
import { BoardWalk } from './board-walk';
import { compareTops } from './places';

const BOARD = { game: 'golf', version: 1, mode: '', kind: 'all', title: 'all' };
const rowsOf = (ids) => [...ids].map((id) => ({ runId: id, player: id, name: id, score: 1 }));

/** Pages of two rows. It learns of each moved run only once a page has been read. */
async function walk(log, served, moved = '', firstRank = 1) {
  let known = '';
  const movements = {
    get isEmpty() {
      return known === '';
    },
    on: () => (row) => known.includes(row.runId),
    catchUp: async () => void (known = moved),
  };
  async function page(_board, _per, cursor = '0') {
    const rows = rowsOf(served).map((row, at) => ({ ...row, rank: firstRank + at }));
    const end = Number(cursor) + 2;
    const nextCursor = end < rows.length ? String(end) : null;
    return { rows: rows.slice(end - 2, end), total: rows.length, nextCursor };
  }
  const walker = new BoardWalk({ page }, movements, BOARD, 'run');
  for (const row of [...rowsOf(log), undefined]) await walker.expect(row);
  const { place, expected, found, board } = walker.difference ?? {};
  return place && [place, expected?.runId, found?.runId, board];
}

test.each([
  ['a missing row', 'abcde', 'abde', [3, 'c', 'd']],
  ['a row too many at the end', 'ab', 'abc', [3, undefined, 'c']],
  ['a board that ends early', 'abc', 'ab', [3, 'c', undefined]],
  ['two rows swapped across pages', 'abcd', 'acbd', [2, 'b', 'c']],
])('a walk finds %s', async (_, log, served, difference) => {
  expect(await walk(log, served)).toEqual([...difference, 'golf v1, all time, per run']);
});

test('a walk finds wrong ranks on the right rows', async () => {
  expect((await walk('ab', 'ab', '', 2))[3]).toMatch('whose rank is given as 2');
});

test('moved rows make no difference wherever they are, and hide none among the others', async () => {
  const order = fc.shuffledSubarray([...'abcdXYZ']).map((ids) => ids.join(''));
  const settled = (ids) => ids.replace(/[XYZ]/g, '');
  const property = fc.asyncProperty(order, order, async (log, other) => {
    const alike = [...settled(log)];
    const reordered = other.replace(/[a-d]/g, () => alike.shift() ?? '') + alike.join('');
    expect(await walk(log, reordered, 'XYZ')).toBeUndefined();
    expect(!(await walk(log, other, 'XYZ'))).toBe(settled(log) === settled(other));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each([
  ['a newcomer pushes the third off', 'abc', 'Xab', undefined],
  ['a banned player lets a fourth on', 'Xab', 'abc', undefined],
  ['a vacant place should be filled', 'abc', 'ab', 3],
  ['a place should be vacant', 'aX', 'abX', 2],
])('podiums where %s', (_, log, table, place) => {
  const [expected, found] = [log, table].map((ids) => ({ rows: rowsOf(ids), cut: ids.length > 2 }));
  expect(compareTops('', expected, found, ({ runId }) => runId === 'X')?.place).toBe(place);
});
