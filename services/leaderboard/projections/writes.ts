/** Turns changes into the batches that `leaderboard.write_rows` carries out without knowing any table. */
import type { Change, Entry } from '../boards/changes';

/** With the position of the event that made it. */
export type DatedChange = Change & { asOf: number };

type Row = Record<string, unknown>;
type Write = Omit<DatedChange, 'row'> & { row: Row };

const PRIMARY_KEYS: Record<Change['table'], string[]> = {
  entries: ['generation', 'position'],
  bans: ['generation', 'player'],
  accounts: ['generation', 'player'],
  competition_changes: ['generation', 'position'],
  summed_boards: ['generation', 'slug'],
  records: ['position'],
  erased: ['position'],
  podiums: ['game', 'rulesVersion', 'mode', 'timeWindow', 'period', 'place'],
};

const columnOf = (field: string): string =>
  field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

/** An entry as the last of these changes to store it left it. */
export function lastEntry(changes: Change[], position: number): Entry | undefined {
  for (let n = changes.length - 1; n >= 0; n--) {
    const { table, action, row } = changes[n];
    if (table === 'entries' && action === 'store' && row.position === position) return row;
  }
  return undefined;
}

interface Batch {
  action: Change['action'];
  table: Change['table'];
  key: string[];
  columns: string[];
  rows: Row[];
  dates: number[];
}

/** Null if there are no changes. */
export function toBatches(changes: DatedChange[]): string | null {
  const batches = new Map<string, { batch: Batch; fields: string[]; blank: Row }>();
  for (const { action, table, row, asOf } of lastOfEachRow(changes)) {
    const shape = `${action} ${table} ${Object.keys(row)}`;
    const isDated = table === 'entries' && action !== 'erase';
    if (!batches.has(shape)) {
      // A result stays in the log, as it is a quarter of an entry's size and is seldom read.
      // An entry that was read from the table has its old date.
      const fields = Object.keys(row).filter((field) => field !== 'result' && field !== 'asOf');
      const columns = [...fields.map(columnOf), ...(isDated ? ['as_of'] : [])];
      const key = PRIMARY_KEYS[table].map(columnOf);
      const blank = Object.fromEntries(columns.map((column) => [column, undefined]));
      batches.set(shape, {
        batch: { action, table, key, columns, rows: [], dates: [] },
        fields,
        blank,
      });
    }
    const { batch, fields, blank } = batches.get(shape)!;
    // Adding so many members one by one would make it a slow object.
    const values = { ...blank };
    fields.forEach((field, index) => (values[batch.columns[index]] = row[field]));
    if (isDated) values.as_of = asOf;
    batch.rows.push(values);
    batch.dates.push(asOf);
  }
  return batches.size > 0 ? JSON.stringify([...batches.values()].map(({ batch }) => batch)) : null;
}

/** Merges the changes to each row into one, so that the order of the batches does not matter. */
function lastOfEachRow(changes: DatedChange[]): Iterable<Write> {
  const last = new Map<string, Write>();
  for (const change of changes as Write[]) {
    const { action, table, row, asOf } = change;
    const which = action === 'erase' ? asOf : PRIMARY_KEYS[table].map((field) => row[field]);
    const key = `${table} ${JSON.stringify(which)}`;
    const before = last.get(key);
    if (!before || before.action === 'delete' || action === 'delete') last.set(key, change);
    else {
      const merged = action === 'update' ? before.action : action;
      last.set(key, { action: merged, table, asOf, row: { ...before.row, ...row } });
    }
  }
  return last.values();
}
