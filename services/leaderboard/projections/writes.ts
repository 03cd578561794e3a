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
  fields: string[];
  rows: unknown[][];
}

/** A result stays in the log, as it is a quarter of an entry's size and is seldom read. */
const isStored = (field: string): boolean => field !== 'result' && field !== 'asOf';

/** `jsonb` would reorder an object's keys, so that goes as text. */
const cellOf = (value: unknown): unknown =>
  value && typeof value === 'object' && !Array.isArray(value) ? JSON.stringify(value) : value;

/** Null if there are no changes. */
export function toBatches(changes: DatedChange[]): string | null {
  const batches: Batch[] = [];
  for (const { action, table, row, asOf } of lastOfEachRow(changes)) {
    const fields = Object.keys(row).filter(isStored);
    let batch = batches.find(
      (each) =>
        each.action === action &&
        each.table === table &&
        each.fields.length === fields.length &&
        each.fields.every((field, n) => field === fields[n]),
    );
    if (!batch) batches.push((batch = { action, table, fields, rows: [] }));
    const cells = fields.map((field) => cellOf(row[field]));
    cells.push(asOf);
    batch.rows.push(cells);
  }
  return batches.length > 0 ? JSON.stringify(batches.map(withColumns)) : null;
}

function withColumns({ action, table, fields, rows }: Batch): object {
  const columns = fields.map(columnOf);
  // Each row ends with its date, which an entry keeps.
  if (table === 'entries' && action !== 'erase') columns.push('as_of');
  return { action, table, key: PRIMARY_KEYS[table].map(columnOf), columns, rows };
}

/** Merges the changes to each row into one, so that the order of the batches does not matter. */
function lastOfEachRow(changes: DatedChange[]): Iterable<Write> {
  const last = new Map<unknown, Write>();
  for (const change of changes as Write[]) {
    const { action, table, row, asOf } = change;
    const key = keyOf(change);
    const before = last.get(key);
    if (!before || before.action === 'delete' || action === 'delete') last.set(key, change);
    else {
      const merged = action === 'update' ? before.action : action;
      last.set(key, { action: merged, table, asOf, row: { ...before.row, ...row } });
    }
  }
  return last.values();
}

function keyOf({ action, table, row, asOf }: Write): unknown {
  if (action === 'erase') return `${table} ${asOf}`;
  // Nearly all are entries, and a number is the cheapest key.
  if (table === 'entries') return row.position;
  return `${table} ${JSON.stringify(PRIMARY_KEYS[table].map((field) => row[field]))}`;
}
