import { toBatches } from './writes';

test('an entry that was read back from its table is stored with its new date, and no result', () => {
  const row = { position: 2, asOf: 3, runId: 'r', result: { moves: 1 } };
  const update = { position: 2, copiedFrom: 'c' };
  const batches = toBatches([
    { action: 'store', table: 'entries', row, asOf: 9 },
    { action: 'update', table: 'entries', row: update, asOf: 9 },
  ]);
  expect(JSON.parse(batches)).toMatchObject([
    {
      columns: ['position', 'run_id', 'copied_from', 'as_of'],
      rows: [[2, 'r', 'c', 9]],
    },
  ]);
});
