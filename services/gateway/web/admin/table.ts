import { type Child, el, fill } from '../shell/dom';
import { button } from './forms';
import { note } from './layout';
import { explain } from './session';

/** Each column's heading, and its cell for an item. */
export type Columns<Item> = Record<string, (item: Item) => Child>;

export interface Page<Item> {
  items: Item[];
  nextBefore: number | null;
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

export function failure(error: unknown, retry: () => void): HTMLElement {
  return el(
    'div',
    { class: 'problem', role: 'alert' },
    el('p', {}, explain(error)),
    button('Try again', retry),
  );
}

/** A table that loads its first page at once, and each older one on request. */
export function pagedTable<Item>(
  columns: Columns<Item>,
  whenEmpty: string,
  fetchPage: (before: number | undefined) => Promise<Page<Item>>,
): HTMLElement {
  const list = table(columns, []);
  const [body] = list.tBodies;
  const foot = el('div', { class: 'foot' });
  list.hidden = true;

  async function load(before?: number): Promise<void> {
    const hadFocus = foot.contains(document.activeElement);
    fill(foot, note('Loading…'));
    let added: HTMLElement[] = [];
    try {
      const { items, nextBefore } = await fetchPage(before);
      // A search of unused tickets can give an empty page that is not the last.
      const more = items.length > 0 ? 'Show older' : 'None so far. Look further back';
      added = items.map((item) => row(columns, item));
      body.append(...added);
      list.hidden = body.rows.length === 0;
      if (nextBefore === null) fill(foot, list.hidden && note(whenEmpty));
      else
        fill(
          foot,
          button(more, () => void load(nextBefore)),
        );
    } catch (error) {
      fill(
        foot,
        failure(error, () => void load(before)),
      );
    }
    if (hadFocus) (added[0] ?? foot).querySelector<HTMLElement>('a, button')?.focus();
  }

  void load();
  return el('div', {}, list, foot);
}
