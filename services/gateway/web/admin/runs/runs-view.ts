import type { AdminRun, RunSearch } from '#client';
import { el, fill, setText } from '../../shell/dom';
import { client } from '../../shell/server';
import { afterActs } from '../acts/outcomes';
import { runsAddress } from '../addresses';
import { playerLink } from '../players/player-labels';
import { admin, may } from '../session';
import { countOf, moment, page } from '../ui/layout';
import { loading } from '../ui/loading';
import { type Columns, PagedTable } from '../ui/table';
import { keepPlace } from './place';
import { flagsOf, gameOf, runLink, scoreOf, statusOf } from './run-labels';
import { searchForm } from './search-form';
import { Selection } from './selection';

const COLUMNS: Columns<AdminRun> = {
  Player: playerLink,
  Game: gameOf,
  Score: ({ score, previousScore }) => scoreOf(score, previousScore),
  Status: statusOf,
  Flags: flagsOf,
  When: ({ createdAt }) => moment(createdAt),
};

export function runsView(query: URLSearchParams, leaving: AbortSignal): HTMLElement {
  const body = loading(async () => {
    const { games } = await client.games();
    const results = el('section', { class: 'panel', 'aria-label': 'Results' });
    const form = searchForm(games, query, () => show(true));
    let latest = new AbortController();

    async function show(isNew: boolean): Promise<void> {
      latest.abort();
      latest = new AbortController();
      const signal = AbortSignal.any([leaving, latest.signal]);
      const search = await form.read();
      if (signal.aborted) return;
      const address = runsAddress(search);
      if (isNew)
        history[address === location.hash ? 'replaceState' : 'pushState'](null, '', address);
      fill(results, ...resultsOf(search, signal));
    }
    void show(false);
    return [form.element, results];
  });
  return page('Runs', body.element);
}

function resultsOf(search: RunSearch, signal: AbortSignal): HTMLElement[] {
  const { sort, ...criteria } = search;
  const selection = new Selection(criteria);
  const tally = el('p', { role: 'status' });
  // Nothing can be done to an unused ticket, and they are not counted.
  const submitted = search.status !== 'open' && search.status !== 'expired';
  const selectable = submitted && may('moderator');
  const columns: Columns<AdminRun> = {
    Run: ({ runId }) =>
      el('span', { class: 'tick' }, selectable && selection.boxFor(runId), runLink(runId)),
    ...COLUMNS,
  };
  const whenEmpty = Object.values(criteria).some(Boolean)
    ? 'No run matches.'
    : 'No run has been submitted yet.';
  const results = new PagedTable(columns, whenEmpty, async (cursor?: string) => {
    const { runs, total, nextCursor } = await admin().runs({ ...criteria, sort, cursor });
    setText(tally, total ? countOf(total, 'match', 'matches') : '');
    selection.count(selectable ? (total ?? 0) : 0);
    return { items: runs, next: nextCursor };
  });
  void keepPlace(results, selection, signal);
  afterActs(signal, () => {
    selection.set({});
    return results.load();
  });
  return [
    el('div', { class: 'actions tally' }, tally, selection.selectAll),
    results.element,
    selection.bar,
  ];
}
