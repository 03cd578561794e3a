import type { BoardFilter } from '#client';
import { visitor } from '../account/visitor';
import { el, setText } from '../shell/dom';
import { formatCount } from '../shell/format';
import { playerQuery } from '../shell/links';
import { client, explain, ifFound } from '../shell/server';
import { refill, rowLine } from './rows';

const NEIGHBOURHOOD_ROWS = 5;
/** A stream tells only of a board's top, so a place further down has to be asked for. */
const REFRESH_MS = 10_000;

/** The visitor's row among its neighbours, however far down the board it is. */
export class YourPlace {
  private readonly rows = el('ol', { class: 'neighbours' });
  private readonly note = el('p', { class: 'muted' });
  readonly element = el(
    'section',
    { class: 'your-place', hidden: true },
    el('h3', { class: 'label' }, 'Your place'),
    this.rows,
    this.note,
  );

  clear(): void {
    refill(this.rows, []);
    setText(this.note, 'Loading…');
  }

  /** Keeps it current until `signal` ends that. */
  async follow(filter: BoardFilter, signal: AbortSignal): Promise<void> {
    const you = visitor();
    this.element.hidden = !you;
    this.clear();
    while (you && !signal.aborted) {
      try {
        const query = { ...filter, ...playerQuery(you), size: NEIGHBOURHOOD_ROWS };
        const around = await ifFound(client.around(query, { signal }));
        if (signal.aborted) return;
        refill(this.rows, around?.scores.map(rowLine) ?? []);
        setText(
          this.note,
          around
            ? `Among ${formatCount(around.total, 'player')}.`
            : 'You have no run on this board yet.',
        );
      } catch (error) {
        if (!signal.aborted) setText(this.note, explain(error));
      }
      await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
    }
  }
}
