import type { VNode } from 'preact';
import type { AdminRun } from '#client';
import { formatCount, formatNumber } from '../../shell/format';
import { bulk } from '../acts/bulk-acts';
import { offer } from '../acts/dialog';
import { here, type Query } from '../addresses';
import { flagsOf, gameOf, playerLink, runLink, scoreOf, statusOf } from '../labels';
import { admin, may } from '../session';
import { Check } from '../ui/forms';
import { moment, shortId } from '../ui/text';
import { usePages } from '../ui/reads';
import { PagedTable, type Columns } from '../ui/table';
import { place, select, useKeptPlace } from './place';
import { FILTERS, SearchForm } from './search-form';

const COLUMNS: Columns<AdminRun> = {
  Player: playerLink,
  Game: gameOf,
  Score: scoreOf,
  Status: statusOf,
  Flags: flagsOf,
  When: ({ createdAt }) => moment(createdAt),
};

export const RunsView = (): VNode => (
  <>
    <SearchForm />
    <Results key={JSON.stringify(here().query)} query={here().query} />
  </>
);

/** A filter that is dropped would widen the search, and with it an act on all its matches. */
function assertWhole(criteria: Query): void {
  for (const [name, value] of Object.entries(criteria)) {
    if (!FILTERS.includes(name)) throw new RangeError(`A search has no filter “${name}”.`);
    if (!value!.trim()) throw new RangeError(`The filter “${name}” of this address is blank.`);
  }
}

function Results({ query }: { query: Query }): VNode {
  const { sort, ...search } = query;
  const { all, marked } = place();
  async function readPage(cursor?: string) {
    assertWhole(search);
    const { runs, total, nextCursor } = await admin().runs({ ...query, cursor });
    return { items: runs, total, next: nextCursor };
  }
  const read = usePages(['runs', query], readPage, {
    // Rows hold still while some are being ticked.
    everyMs: !all && marked.length === 0 && 5000,
    // New runs push down the ones that are being looked at.
    enough: (runs) =>
      [...place().marked, ...place().inView].every((id) => runs.some(({ runId }) => runId === id)),
  });
  useKeptPlace(read.data, read.isFetchedAfterMount);

  const total = (!read.isError && read.data?.total) || 0;
  const isNarrow = Object.keys(search).length > 0;
  // Nothing can be done to an unused ticket, and they are not counted.
  const selectable = total > 0 && may('moderator');
  // A tick on a run that has left the results would be acted on unseen.
  const runIds = marked.filter((id) => read.data?.items.some(({ runId }) => runId === id));
  const selected = all ? { search, exceptRunIds: marked } : { runIds };
  const size = all ? total - runIds.length : runIds.length;

  function Run({ runId }: AdminRun): VNode {
    const isMarked = marked.includes(runId);
    const toggle = (): void =>
      select(all, isMarked ? marked.filter((id) => id !== runId) : [...marked, runId]);
    const box = { checked: all !== isMarked, 'aria-label': `Select run ${shortId(runId)}` };
    return (
      <span class="tick">
        {selectable && <input type="checkbox" {...box} onChange={toggle} />}
        {runLink(runId)}
      </span>
    );
  }

  return (
    <section class="panel" aria-label="Results">
      <div class="actions tally">
        <p role="status">{total > 0 && `${formatNumber(total)} match${total > 1 ? 'es' : ''}`}</p>
        {selectable && isNarrow && (
          <Check label="Select all matches" checked={all} onChange={() => select(!all)} />
        )}
      </div>
      <PagedTable
        read={read}
        columns={{ Run, ...COLUMNS }}
        by="runId"
        empty={isNarrow ? 'No run matches.' : 'No run has been submitted yet.'}
      />
      {selectable && size > 0 && (
        <div class="actions selection" role="group" aria-label="Selection">
          <p role="status">{formatCount(size, 'run')} selected</p>
          {offer(bulk('disqualify', selected, () => select(false)))}
          {offer(
            bulk('ban', selected, () => select(false)),
            'Ban players',
          )}
        </div>
      )}
    </section>
  );
}
