import type { AdminRun, RunSearch, RunStatus } from '#client';
import { RUN_STATUSES } from '#contracts';
import { el, fill } from '../shell/dom';
import { type Choices, field, GAME_CHOICES, onSubmit, select } from './forms';
import { moment, page, usersText } from './layout';
import { flagsOf, runLink, scoreOf, statusOf } from './run-labels';
import { admin } from './session';
import { type Columns, pagedTable } from './table';

/** Found anywhere in the text, so that a replay's address can be pasted too. */
const RUN_ID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;
const FLAGS = ['ahead-of-clock', 'superhuman-pace'];

const COLUMNS: Columns<AdminRun> = {
  Run: ({ runId }) => runLink(runId),
  Player: ({ name }) => (name === null ? '–' : usersText(name)),
  Game: ({ game }) => game,
  Score: ({ score, previousScore }) => scoreOf(score, previousScore),
  Status: statusOf,
  Flags: flagsOf,
  When: ({ createdAt }) => moment(createdAt),
};

const anyOr = (label: string, values: readonly string[]): Choices => [
  ['', label],
  ...values.map((value) => [value, value] as const),
];

export function runsView(query: URLSearchParams): HTMLElement {
  const name = el('input', { type: 'search', value: query.get('name') ?? '' });
  const game = select([['', 'Any'], ...GAME_CHOICES], query.get('game'));
  const status = select(anyOr('Submitted', RUN_STATUSES), query.get('status'));
  const flag = select(anyOr('Any run', FLAGS), query.get('flag'));
  const rescored = el('input', { type: 'checkbox', checked: query.has('rescored') });
  const results = el('section', { class: 'panel', 'aria-label': 'Results' });

  function search(): void {
    const terms: RunSearch = {
      name: name.value.trim() || undefined,
      game: game.value || undefined,
      status: (status.value as RunStatus) || undefined,
      flag: flag.value || undefined,
      rescored: rescored.checked || undefined,
    };
    const given = Object.entries(terms).filter(([, value]) => value);
    // So that Back, from a run, returns to this search.
    history.replaceState(null, '', given.length ? `#runs?${new URLSearchParams(given)}` : '#runs');
    const whenEmpty = given.length ? 'No run matches.' : 'No run has been submitted yet.';
    fill(
      results,
      pagedTable(COLUMNS, whenEmpty, async (before) => {
        const { runs, nextBefore } = await admin().runs({ ...terms, before });
        return { items: runs, nextBefore };
      }),
    );
  }

  const form = el(
    'form',
    { class: 'panel controls', role: 'search' },
    field('Name or run id', name),
    field('Game', game),
    field('Status', status),
    field('Flag', flag),
    el('label', { class: 'check' }, rescored, 'Rescored'),
    el('button', { class: 'primary' }, 'Search'),
  );
  onSubmit(form, () => {
    const runId = RUN_ID.exec(name.value)?.[0];
    if (runId) location.hash = `runs/${runId.toLowerCase()}`;
    else search();
  });
  for (const control of [game, status, flag, rescored]) control.onchange = search;
  search();
  return page('Runs', form, results);
}
