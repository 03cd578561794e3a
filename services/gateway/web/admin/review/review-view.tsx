import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ReviewQuery, ReviewRun } from '#client';
import { formatCount } from '../../shell/format';
import { actAtOnce, prepared } from '../acts/outcomes';
import { ruleOn } from '../acts/run-acts';
import { here, refine, showPages } from '../addresses';
import { HeldRound } from '../competitions/held-round';
import { GameSelect } from '../games/game-picker';
import { flagsOf, gameOf, playerLink, scoreOf } from '../labels';
import { admin } from '../session';
import { Button, Form } from '../ui/forms';
import { Badge, Panel, type Children } from '../ui/layout';
import { usePages } from '../ui/reads';
import { PagedTable } from '../ui/table';
import { causesOf, ReviewCard, type Choice } from './review-card';

const COLUMNS = {
  Player: playerLink,
  Game: gameOf,
  Score: scoreOf,
  'Here as': causesOf,
  Flags: flagsOf,
};

export function ReviewView(): VNode {
  const { game, competition, round } = here().query;
  const filter = { game, competition, round: Number(round) || undefined };
  return (
    <>
      <Desk key={JSON.stringify(filter)} filter={filter} />
      {competition ? (
        <HeldRound slug={competition} round={filter.round} />
      ) : (
        <Form class="panel" initial={{ game }} submit={refine} isSearch>
          <GameSelect any />
        </Form>
      )}
    </>
  );
}

/** Shows one run of the queue at a time, and sends the decision on it. */
function Desk({ filter }: { filter: ReviewQuery }): VNode {
  /** Those that were decided are here too, in case the decision is still on its way. */
  const [skipped] = useState(() => new Set<string>());
  /** It stays, whatever the queue does, so that a key press cannot rule on a newly arrived run. */
  const [current, setCurrent] = useState<ReviewRun>();
  const isNew = ({ runId }: ReviewRun): boolean => !skipped.has(runId);
  async function readPage(offset = 0) {
    const { runs, total } = await admin().review({ ...filter, offset });
    const end = offset + runs.length;
    return { items: runs, total, next: runs.length > 0 && end < total ? end : null };
  }
  const read = usePages(['review', filter], readPage, { enough: (runs) => runs.some(isNew) });
  const { data, isError, isFetchedAfterMount } = read;

  /** The first that was not skipped. After the last, those come round again. */
  function showFirst(runs: ReviewRun[] = []): void {
    if (!runs.some(isNew)) skipped.clear();
    setCurrent(runs.find(isNew));
  }
  useEffect(() => {
    if (!current && isFetchedAfterMount && !isError) showFirst(data?.items);
  }, [read.dataUpdatedAt]);

  async function choose(choice: Choice, reason: string): Promise<void> {
    const { runId } = current!;
    const act = choice !== 'skip' && ruleOn(choice, runId, () => skipped.delete(runId));
    if (act && !(await actAtOnce(...prepared(act, reason)))) return;
    skipped.add(runId);
    // A decision moves other runs up, so the next is chosen from the queue as it is after it.
    const after = await read.refetch();
    showFirst(after.isError ? [] : after.data?.items);
    if (choice === 'skip' && after.data && after.data.pages > here().pages)
      showPages(after.data.pages);
  }

  const Review = (run: ReviewRun): Children =>
    run.runId === current?.runId ? (
      <Badge of="shown above" tone="warn" />
    ) : (
      <Button label="Show" onClick={() => setCurrent(run)} />
    );
  const latest = data?.items.find(({ runId }) => runId === current?.runId) ?? current;
  return (
    <>
      <p class="muted" role="status">
        {data &&
          (data.total
            ? `${formatCount(data.total, 'run')} to review.`
            : 'Nothing is waiting for review.')}
      </p>
      {latest && <ReviewCard run={latest} choose={choose} />}
      {data?.total !== 0 && (
        <Panel title="Queue">
          <PagedTable read={read} columns={{ ...COLUMNS, Review }} by="runId" />
        </Panel>
      )}
    </>
  );
}
