/** Where a moderator was in a search, kept in its history entry so that Back returns there. */
import type { AdminRun } from '#client';
import type { Selected } from '../acts/bulk-acts';
import type { PagedTable } from '../ui/table';
import type { Selection } from './selection';

/** How many rows further down to look for the place, since new runs push it there. */
const DRIFT_ROWS = 500;

interface Place {
  /** The first row in view, and its distance from the top of the window in pixels. */
  runId: string | undefined;
  top: number;
  /** How many rows were loaded above that one, and from it on. */
  above: number;
  below: number;
  selected: Selected;
}

type Results = PagedTable<AdminRun, string>;

const runIdIn = (row: HTMLElement): string => row.querySelector('a')!.title;

/** Loads the results as far as they were read before, and notes each later move. */
export async function keepPlace(
  results: Results,
  selection: Selection,
  signal: AbortSignal,
): Promise<void> {
  const address = location.hash;
  const before = history.state as Place | null;
  await (before ? restore(before, results, selection, signal) : results.load());

  function note(): void {
    // A scroll can end after the address has changed, and before the next view is shown.
    if (location.hash !== address) return;
    const { rows } = results;
    const first =
      scrollY > 0 ? rows.find((row) => row.getBoundingClientRect().top >= 0) : undefined;
    const above = first ? rows.indexOf(first) : 0;
    const place: Place = {
      above,
      below: rows.length - above,
      runId: first && runIdIn(first),
      top: first?.getBoundingClientRect().top ?? 0,
      selected: selection.selected,
    };
    history.replaceState(place, '');
  }
  for (const move of ['click', 'change', 'scrollend'])
    document.addEventListener(move, note, { signal });
}

async function restore(
  { runId, top, above, below, selected }: Place,
  results: Results,
  selection: Selection,
  signal: AbortSignal,
): Promise<void> {
  await results.load((runs) => {
    const index = runId ? runs.findIndex((run) => run.runId === runId) : 0;
    return runs.length >= (index < 0 ? above + DRIFT_ROWS : index) + below;
  });
  const shown = new Map(results.rows.map((row) => [runIdIn(row), row]));
  // A tick on a run that has left the results would be acted on unseen.
  selection.set({ ...selected, runIds: selected.runIds?.filter((id) => shown.has(id)) });
  const row = runId && shown.get(runId);
  if (row && !signal.aborted) scrollBy(0, row.getBoundingClientRect().top - top);
}
