import type { RunCriteria } from '#client';
import { el, setText } from '../../shell/dom';
import { bulk, type Selected } from '../acts/bulk-acts';
import { moderate } from '../acts/confirm';
import { button, check } from '../ui/forms';
import { countOf } from '../ui/layout';
import { shortId } from './run-labels';

/** The ticked rows of a search, or all of its matches, shown or not. */
export class Selection {
  private readonly ticked = new Set<string>();
  private readonly boxes = new Map<string, HTMLInputElement>();
  private readonly all = el('input', { type: 'checkbox' });
  private readonly summary = el('p', { role: 'status' });
  private total = 0;

  readonly selectAll = check('Select all matches', this.all);
  readonly bar = el(
    'div',
    { class: 'actions selection', role: 'group', 'aria-label': 'Selection' },
    this.summary,
    button('Disqualify', () => moderate(bulk('disqualify', this.selected)), 'danger'),
    button('Ban players', () => moderate(bulk('ban', this.selected)), 'danger'),
  );

  constructor(private readonly criteria: RunCriteria) {
    this.all.onchange = () => this.set(this.all.checked ? { search: criteria } : {});
    this.draw();
  }

  get selected(): Selected {
    return this.all.checked ? { search: this.criteria } : { runIds: [...this.ticked] };
  }

  set({ search, runIds = [] }: Selected): void {
    this.all.checked = search !== undefined;
    this.ticked.clear();
    for (const runId of runIds) this.ticked.add(runId);
    this.draw();
  }

  /** Tells how many runs match. */
  count(total: number): void {
    this.total = total;
    this.draw();
  }

  boxFor(runId: string): HTMLElement {
    const box = el('input', { type: 'checkbox', 'aria-label': `Select run ${shortId(runId)}` });
    box.checked = this.all.checked || this.ticked.has(runId);
    box.onchange = () => {
      const shown = [...this.boxes].filter(([, each]) => each.isConnected && each.checked);
      this.set({ runIds: shown.map(([id]) => id) });
    };
    this.boxes.set(runId, box);
    return box;
  }

  private draw(): void {
    const { checked: all } = this.all;
    for (const [runId, box] of this.boxes) box.checked = all || this.ticked.has(runId);
    // The API refuses to act on a search that is empty, and so matches every run.
    this.selectAll.hidden = this.total === 0 || !Object.values(this.criteria).some(Boolean);
    const size = all ? this.total : this.ticked.size;
    this.bar.hidden = size === 0;
    setText(this.summary, `${countOf(size, 'run')} selected`);
  }
}
