import type { VNode } from 'preact';
import { showPages } from '../addresses';
import { Button } from './forms';
import { Note, type Children } from './layout';
import { Loaded, type Pages, type Read } from './reads';

/** Each column's heading, and its cell for an item. */
export type Columns<Item> = Record<string, (item: Item) => Children>;

interface TableProps<Item> {
  columns: Columns<Item>;
  /** What to say in place of no rows. */
  empty?: string;
  /** The field that tells rows apart, so that a refresh moves a row and does not refill it. */
  by?: keyof Item;
}

/** On a phone a row is a card, whose cells take their headings from `data-heading`. */
export function Table<Item>(props: TableProps<Item> & { items: readonly Item[] }): VNode {
  const { columns, items, empty, by } = props;
  if (items.length === 0) return <Note>{empty}</Note>;
  const cells = Object.entries(columns);
  return (
    <table>
      <thead>
        <tr>
          {cells.map(([name]) => (
            <th scope="col">{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {items.map((item) => (
          <tr key={by && item[by]} data-id={by && item[by]}>
            {cells.map(([name, cell]) => (
              <td data-heading={name}>{cell(item)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function PagedTable<Item>({
  read,
  ...table
}: TableProps<Item> & { read: Read<Pages<Item>> }): VNode {
  const list = ({ items, next, pages }: Pages<Item>): VNode => (
    <div>
      <Table {...table} items={items} empty={next === null ? table.empty : 'None so far.'} />
      <div class="foot">
        {next !== null && <Button label="Show more" onClick={() => showPages(pages + 1)} />}
      </div>
    </div>
  );
  return <Loaded read={read}>{list}</Loaded>;
}
