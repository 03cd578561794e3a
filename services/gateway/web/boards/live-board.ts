import type { Board, BoardWindow, Row } from '#client';
import { el, fill, setText } from '../shell/dom';
import { formatNumber, formatProgress } from '../shell/format';
import { followBoard } from './feed';

const WINDOW_NAMES: Record<BoardWindow, string> = {
  day: 'Day',
  week: 'Week',
  month: 'Month',
  all: 'All time',
};
const PLACES = [1, 2, 3];

/** A game's podium and best runs, kept current while the tab is visible. */
export class LiveBoard {
  private window: BoardWindow = 'all';
  private following = new AbortController();
  private shown: Board | undefined;
  private readonly tabs = el('div', { class: 'windows', role: 'group', 'aria-label': 'Period' });
  private readonly podium = el('ol', { class: 'podium', 'aria-label': 'Podium' });
  private readonly rows = el('ol', { class: 'rows', 'aria-label': 'Best runs' });
  private readonly note = el('p', { class: 'board-note' }, 'Loading…');

  constructor(
    private readonly root: HTMLElement,
    private readonly game: string,
  ) {
    for (const [window, name] of Object.entries(WINDOW_NAMES)) {
      const tab = el('button', { type: 'button', value: window }, name);
      tab.addEventListener('click', () => {
        this.window = window as BoardWindow;
        this.follow();
      });
      this.tabs.append(tab);
    }
    fill(this.podium, ...PLACES.map((place) => step(place)));
    root.append(this.tabs, this.podium, this.rows, this.note);
    document.addEventListener('visibilitychange', () => this.follow());
    this.follow();
  }

  private follow(): void {
    this.following.abort();
    for (const tab of this.tabs.querySelectorAll('button')) {
      tab.setAttribute('aria-pressed', String(tab.value === this.window));
    }
    if (document.hidden) return;
    this.following = new AbortController();
    void followBoard(
      { game: this.game, window: this.window },
      {
        onBoard: (board) => this.show(board),
        onTrouble: (explanation) => {
          this.root.classList.remove('live');
          if (this.shown?.window !== this.window) this.list([], []);
          setText(this.note, `${explanation} Reconnecting…`);
        },
      },
      this.following.signal,
    );
  }

  private show(board: Board): void {
    this.root.classList.add('live');
    setText(this.note, noteFor(board));
    const listing = (of?: Board): string => JSON.stringify([of?.podium, of?.scores]);
    if (listing(board) !== listing(this.shown)) this.list(board.podium, board.scores);
    this.shown = board;
  }

  private list(podium: Row[], scores: Row[]): void {
    const known = this.shown?.window === this.window ? this.shown.scores : scores;
    const isFresh = (row: Row): boolean => !known.some(({ id }) => id === row.id);
    refill(
      this.podium,
      PLACES.map((place) => step(place, podium[place - 1])),
    );
    refill(
      this.rows,
      scores.map((row) => line(row, isFresh(row))),
    );
    this.shown = undefined;
  }
}

/** Keeps the keyboard's focus on the same run through an update. */
function refill(list: HTMLElement, items: HTMLElement[]): void {
  const focused = list.querySelector<HTMLAnchorElement>('a:focus')?.href;
  fill(list, ...items);
  [...list.querySelectorAll('a')]
    .find(({ href }) => href === focused)
    ?.focus({ preventScroll: true });
}

function step(place: number, row?: Row): HTMLElement {
  const plinth = el('span', { class: 'plinth' }, place);
  if (!row) return el('li', {}, el('div', {}, el('span', { class: 'muted' }, 'Open'), plinth));
  return el(
    'li',
    {},
    el(
      'a',
      { href: `/runs/${row.id}` },
      el('bdi', { class: 'name' }, row.name),
      el('strong', {}, formatNumber(row.score)),
      plinth,
    ),
  );
}

function line(row: Row, fresh: boolean): HTMLElement {
  return el(
    'li',
    { class: fresh && 'fresh' },
    el(
      'a',
      { href: `/runs/${row.id}`, title: 'Watch the replay' },
      el('span', { class: 'rank' }, row.rank),
      el(
        'span',
        { class: 'who' },
        el('bdi', { class: 'name' }, row.name),
        el('small', {}, formatProgress(row)),
      ),
      el('strong', {}, formatNumber(row.score)),
    ),
  );
}

function noteFor({ total, resetsAt }: Board): string {
  if (total === 0) return 'No runs yet. The first one takes the podium.';
  const runs = `Live · ${formatNumber(total)} ${total === 1 ? 'run' : 'runs'}`;
  if (resetsAt === null) return runs;
  const when = new Date(resetsAt).toLocaleString(undefined, {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });
  return `${runs} · resets ${when}`;
}
