import { type Child, el, fill } from '../../shell/dom';
import { button } from './forms';
import { note } from './layout';
import { failure } from './loading';

/** Each column's heading, and its cell for an item. */
export type Columns<Item> = Record<string, (item: Item) => Child>;

export interface Page<Item, Cursor> {
  items: Item[];
  next: Cursor | null;
}

export function table<Item>(columns: Columns<Item>, items: Item[]): HTMLTableElement {
  const headings = Object.keys(columns).map((name) => el('th', { scope: 'col' }, name));
  const body = el('tbody', {}, ...items.map((item) => row(columns, item)));
  return el('table', {}, el('thead', {}, el('tr', {}, ...headings)), body);
}

/** On a phone a row is a card, whose cells take their headings from `data-heading`. */
function row<Item>(columns: Columns<Item>, item: Item): HTMLElement {
  const cells = Object.entries(columns).map(([name, cell]) =>
    el('td', { 'data-heading': name }, cell(item)),
  );
  return el('tr', {}, ...cells);
}

/** A table that grows by a page at a time. */
export class PagedTable<Item, Cursor> {
  readonly element: HTMLElement;
  private readonly list: HTMLTableElement;
  private readonly foot = el('div', { class: 'foot' }, note('Loading…'));
  private items: Item[] = [];
  private loads = 0;

  constructor(
    private readonly columns: Columns<Item>,
    private readonly whenEmpty: string,
    private readonly fetchPage: (cursor?: Cursor) => Promise<Page<Item, Cursor>>,
  ) {
    this.list = table(columns, []);
    this.list.hidden = true;
    this.element = el('div', {}, this.list, this.foot);
  }

  get rows(): HTMLTableRowElement[] {
    return [...this.list.tBodies[0].rows];
  }

  /** Reads from the start until it has `enough`: by default, as many items as it shows now. */
  load(enough = (items: Item[]): boolean => items.length >= this.items.length): Promise<void> {
    return this.read([], undefined, enough);
  }

  private async read(
    kept: Item[],
    cursor: Cursor | undefined,
    enough: (items: Item[]) => boolean,
  ): Promise<void> {
    const load = ++this.loads;
    const hadFocus = this.foot.contains(document.activeElement);
    if (hadFocus) fill(this.foot, note('Loading…'));
    try {
      let { items, next } = await this.fetchPage(cursor);
      while (next !== null && !enough(items)) {
        const more = await this.fetchPage(next);
        [items, next] = [[...items, ...more.items], more.next];
      }
      if (load === this.loads) this.draw(kept, { items, next });
    } catch (error) {
      const retry = (): void => void this.read(kept, cursor, enough);
      if (load === this.loads) fill(this.foot, failure(error, retry));
    }
    if (!hadFocus) return;
    (this.rows[kept.length] ?? this.foot).querySelector<HTMLElement>('a, button')?.focus();
  }

  private draw(kept: Item[], { items, next }: Page<Item, Cursor>): void {
    const added = items.map((item) => row(this.columns, item));
    if (kept.length === 0) fill(this.list.tBodies[0]);
    this.list.tBodies[0].append(...added);
    this.items = [...kept, ...items];
    this.list.hidden = this.items.length === 0;
    if (next === null) return fill(this.foot, this.list.hidden && note(this.whenEmpty));
    // A search of unused tickets can give an empty page that is not the last.
    const label = items.length > 0 ? 'Show more' : 'None so far. Look further back';
    const readOn = (): void => void this.read(this.items, next, () => true);
    fill(this.foot, button(label, readOn));
  }
}
