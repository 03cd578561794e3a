import type { BoardWindow, GameSummary, Placing, PlayerPage } from '#client';
import { LIMITS } from '#contracts';
import { type Account, asAccount } from '../account/visitor';
import { WINDOW_NAMES } from '../boards/choices';
import { modePicker } from '../boards/mode-picker';
import { runLink } from '../boards/rows';
import { button, type Child, el, fill } from '../shell/dom';
import { formatMoment, formatNumber } from '../shell/format';
import { boardUrl, playerQuery } from '../shell/links';
import { client, explain, hasCode } from '../shell/server';

type Placings = Record<BoardWindow, Placing | null>;
type RecentRun = PlayerPage['recentRuns'][number];

/** A player's ranks and bests in each game, and their runs. Their `own` account sees all its runs. */
export function record(page: PlayerPage, games: GameSummary[], own?: Account): HTMLElement[] {
  const { recentRuns } = page;
  // A game with modes has no placings until one is named, so only the runs tell that it was played.
  const mayHavePlayed = (slug: string): boolean =>
    recentRuns.length >= LIMITS.recentRuns || recentRuns.some(({ game }) => game === slug);
  const ranked = games.filter(({ slug, modes }) =>
    modes.length > 0 ? mayHavePlayed(slug) : page.games[slug]?.all,
  );
  return [...ranked.map((game) => gamePanel(page, game)), runsPanel(page, games, own)];
}

function gamePanel(page: PlayerPage, { slug, name, modes, pageUrl }: GameSummary): HTMLElement {
  const title = el('h2', {}, el('a', { href: pageUrl ?? boardUrl(slug) }, name));
  const panel = el('section', { class: 'panel', 'aria-label': name }, title);
  if (modes.length === 0) {
    panel.append(placingsTable(page.games[slug]));
    return panel;
  }

  const placings = el('div');
  let loading = new AbortController();
  const showMode = async (mode: string): Promise<void> => {
    loading.abort();
    const { signal } = (loading = new AbortController());
    fill(placings, 'Loading…');
    try {
      const inMode = await client.player({ ...playerQuery(page), game: slug, mode }, { signal });
      fill(placings, placingsTable(inMode.games[slug], mode));
    } catch (error) {
      if (!signal.aborted)
        fill(placings, hasCode(error, 'not_found') ? `No run in ${mode}.` : explain(error));
    }
  };
  const played = page.recentRuns.flatMap(({ game, mode }) =>
    game === slug && mode && modes.includes(mode) ? mode : [],
  );
  const playedFirst = [...new Set([...played, ...modes])];
  panel.append(
    modePicker(playedFirst, playedFirst[0], (mode) => void showMode(mode)),
    placings,
  );
  void showMode(playedFirst[0]);
  return panel;
}

function placingsTable(placings: Placings, mode = 'Board'): HTMLElement {
  const rows = Object.entries(WINDOW_NAMES).map(([window, name]) => {
    const placing = placings[window as BoardWindow];
    if (!placing) return tableRow(name, '–', '–');
    const rank = `#${formatNumber(placing.rank)} of ${formatNumber(placing.total)}`;
    return tableRow(name, rank, runLink(placing.best));
  });
  return table([mode, 'Rank', 'Best'], el('tbody', {}, ...rows));
}

function runsPanel({ recentRuns }: PlayerPage, games: GameSummary[], own?: Account): HTMLElement {
  const runRow = (run: RecentRun): HTMLElement => {
    const game = games.find(({ slug }) => slug === run.game)?.name ?? run.game;
    const what = el(
      'span',
      {},
      run.mode ? `${game} · ${run.mode}` : game,
      el('br'),
      el('small', { class: 'muted' }, formatMoment(run.createdAt)),
    );
    return tableRow(what, run.rank === null ? '–' : `#${formatNumber(run.rank)}`, runLink(run));
  };
  const body = el('tbody', {}, ...recentRuns.map(runRow));
  const panel = el(
    'section',
    { class: 'panel', 'aria-label': 'Runs' },
    el('h2', {}, 'Latest runs'),
    table(['Game', 'Rank', 'Score'], body),
  );
  if (!own || recentRuns.length < LIMITS.recentRuns) return panel;

  let cursor: string | undefined;
  const trouble = el('p', { class: 'bad', role: 'status' });
  const older = button('Show older runs', async () => {
    older.disabled = true;
    try {
      const { runs, nextCursor } = await asAccount(own, ({ me }) =>
        me.runs({ limit: LIMITS.pageRows, cursor }),
      );
      // The first page begins with the runs that are already shown.
      if (cursor === undefined) fill(body);
      body.append(...runs.map(runRow));
      cursor = nextCursor ?? undefined;
      older.hidden = nextCursor === null;
      fill(trouble);
    } catch (error) {
      fill(trouble, explain(error));
    }
    older.disabled = false;
  });
  panel.append(older, trouble);
  return panel;
}

function table(headings: string[], body: HTMLElement): HTMLElement {
  const head = el('tr', {}, ...headings.map((heading) => el('th', { scope: 'col' }, heading)));
  return el('table', {}, el('thead', {}, head), body);
}

function tableRow(heading: Child, ...cells: Child[]): HTMLElement {
  return el(
    'tr',
    {},
    el('th', { scope: 'row' }, heading),
    ...cells.map((cell) => el('td', {}, cell)),
  );
}
