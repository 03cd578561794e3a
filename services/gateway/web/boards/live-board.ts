import type { Board, BoardFilter, Per, Row } from '#client';
import { onVisitorChange } from '../account/visitor';
import { button, el, setText } from '../shell/dom';
import { formatCount, formatMoment, formatNumber } from '../shell/format';
import { client, explain, patiently } from '../shell/server';
import { choices, WINDOW_NAMES } from './choices';
import { followBoard } from './follow-board';
import { PaceChoice } from './pace-choice';
import { legend, podiumSteps, refill, rowLine } from './rows';
import { findPlayers, SEARCHED_ROWS } from './search';
import { YourPlace } from './your-place';

const PER_NAMES: Record<Per, string> = { player: 'Players', run: 'All runs' };

/** What the visitor has chosen to see. With neither `cursor` nor `search`, it is the top. */
interface View {
  filter: BoardFilter;
  per: Per;
  cursor?: string;
  search?: string;
}

/** A board with its podium, pages and search. Its first page is kept current while the tab is visible. */
export class LiveBoard {
  private view: View;
  private loading = new AbortController();
  private shown: Board | undefined;
  private readonly podium = el('ol', { class: 'podium', 'aria-label': 'Podium' });
  private readonly rows = el('ol', { class: 'rows', 'aria-label': 'Best runs' });
  private readonly note = el('p', { class: 'board-note' });
  private readonly searchField = el('input', {
    type: 'search',
    placeholder: 'Find a player',
    'aria-label': 'Find a player',
  });
  private readonly previous = button('Previous', () => this.turnTo(this.shown?.prevCursor));
  private readonly next = button('Next', () => this.turnTo(this.shown?.nextCursor));
  private readonly pager = el('div', { class: 'pager' }, this.previous, this.next);
  private readonly yourPlace = new YourPlace();
  private readonly pace = new PaceChoice(() => this.narrow({}));

  constructor(
    private readonly root: HTMLElement,
    filter: Pick<BoardFilter, 'game' | 'mode'>,
  ) {
    this.view = { filter: { ...filter, window: 'all' }, per: 'player' };
    root.append(
      this.pace.element,
      choices('Period', WINDOW_NAMES, 'all', (window) => this.narrow({ window })),
      this.podium,
      choices('Rows', PER_NAMES, 'player', (per) => {
        this.searchField.value = '';
        this.choose({ per, search: undefined });
      }),
      this.searchForm(),
      this.rows,
      this.pager,
      this.note,
      this.yourPlace.element,
      legend(),
    );
    document.addEventListener('visibilitychange', () => this.load());
    onVisitorChange(() => this.load());
    this.narrow({});
  }

  /** Shows another board of the same game. */
  narrow(change: Pick<BoardFilter, 'mode' | 'window'>): void {
    refill(this.podium, podiumSteps([]));
    this.choose({ filter: { ...this.view.filter, ...change } });
  }

  private searchForm(): HTMLElement {
    const field = this.searchField;
    const form = el(
      'form',
      { class: 'board-search', role: 'search' },
      field,
      el('button', {}, 'Find'),
    );
    const search = (): void => this.choose({ search: field.value.trim() || undefined });
    field.addEventListener('input', () => field.value === '' && this.view.search && search());
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      search();
    });
    return form;
  }

  private turnTo(cursor: string | null | undefined): void {
    if (cursor) this.choose({ cursor });
  }

  /** The old rows go at once, so that they never stand under the new choice. */
  private choose(change: Partial<View>): void {
    this.view = { ...this.view, cursor: undefined, ...change };
    this.shown = undefined;
    this.pager.hidden = this.view.cursor === undefined;
    refill(this.rows, []);
    this.yourPlace.clear();
    this.load();
  }

  private load(): void {
    this.loading.abort();
    this.say('Loading…');
    if (document.hidden) return;
    this.loading = new AbortController();
    const { signal } = this.loading;
    this.loadRows(signal).catch((error: unknown) => {
      if (!signal.aborted) this.say(explain(error), 'troubled');
    });
  }

  private async loadRows(signal: AbortSignal): Promise<void> {
    const { filter, per, cursor, search } = this.view;
    // A cursor belongs to one board, so a later page keeps the pace of the first.
    if (cursor === undefined) {
      const pace = await this.pace.decide(filter, signal);
      signal.throwIfAborted();
      filter.pace = pace === 'live' ? pace : undefined;
    }
    void this.yourPlace.follow({ ...filter }, signal);
    const options = { signal, ...patiently((reason) => this.say(reason, 'troubled')) };
    if (search !== undefined) {
      const board = await client.scores({ ...filter, per: 'player', limit: 1 }, options);
      const found = await findPlayers(filter, search, signal);
      if (!signal.aborted) this.showFound(board, found);
      return;
    }
    if (cursor !== undefined) {
      const page = await client.scores({ ...filter, per, cursor }, options);
      if (signal.aborted) return;
      if (page.prevCursor !== null) return this.show(page, false);
      this.view.cursor = undefined;
    }
    await followBoard(
      { ...filter, per },
      {
        onBoard: (board) => signal.aborted || this.show(board, true),
        onTrouble: (explanation) => this.say(`${explanation} Reconnecting…`, 'troubled'),
      },
      signal,
    );
  }

  private show(board: Board, followed: boolean): void {
    const known = this.shown?.scores ?? board.scores;
    const lineOf = (row: Row): HTMLElement => {
      const line = rowLine(row);
      line.classList.toggle('fresh', !known.some(({ id }) => id === row.id));
      return line;
    };
    refill(this.podium, podiumSteps(board.podium));
    refill(this.rows, board.scores.map(lineOf));
    this.shown = board;
    this.previous.disabled = board.prevCursor === null;
    this.next.disabled = board.nextCursor === null;
    this.pager.hidden = this.previous.disabled && this.next.disabled;
    // Beside the choice of pace, "Live" would be read as that.
    this.say(noteFor(board, followed && !this.pace.offered), followed ? 'live' : undefined);
  }

  private showFound({ podium, total }: Board, found: Row[]): void {
    refill(this.podium, podiumSteps(podium));
    refill(this.rows, found.map(rowLine));
    const outcome =
      found.length === 0
        ? 'Nobody on this board has that name.'
        : `Found ${formatCount(found.length, 'player')}.`;
    const limit = ` Below rank ${formatNumber(SEARCHED_ROWS)}, only an anonymous player’s whole name is found.`;
    this.say(total > SEARCHED_ROWS ? outcome + limit : outcome);
  }

  private say(words: string, state?: 'live' | 'troubled'): void {
    setText(this.note, words);
    for (const each of ['live', 'troubled']) this.root.classList.toggle(each, each === state);
  }
}

function noteFor({ total, per, pace, resetsAt }: Board, saysLive: boolean): string {
  if (total === 0) return `No ${pace ? 'live ' : ''}runs yet. The first one takes the podium.`;
  return [
    saysLive && 'Live',
    formatCount(total, per),
    resetsAt && `resets ${formatMoment(resetsAt)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
