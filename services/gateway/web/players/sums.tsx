import { useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { formatScore, type CountedRunsQuery, type PlayerPage, type SumPlacing } from '#client';
import { ModeName, useSumFormat, useSummedBoard } from '../boards/names';
import { RunLink } from '../boards/rows';
import { formatCount, formatMoment, formatNumber } from '../shell/format';
import { boardUrl, playerQuery, sumUrl } from '../shell/links';
import { client } from '../shell/server';
import { address, Trouble } from '../shell/view';
import { Table } from './table';

/** A player's places on the summed boards, after the runs of the sum that the address names. */
export function Sums({ page }: { page: PlayerPage }): VNode {
  const [{ board }] = address();
  return (
    <>
      {board && <CountedRuns page={page} board={board} />}
      {page.sums && (
        <section class="panel" aria-label="Sums">
          <h2>Sums</h2>
          <Table headings={['Board', 'Place', 'Sum']}>
            {page.sums.map((sum) => (
              <SumLine key={sum.board} page={page} sum={sum} />
            ))}
          </Table>
        </section>
      )}
    </>
  );
}

function SumLine({ page, sum }: { page: PlayerPage; sum: SumPlacing }): VNode {
  const { board, team, rank, total, score, exactScore } = sum;
  const { game, name = board } = useSummedBoard(board) ?? {};
  return (
    <tr>
      <th scope="row">
        <bdi>{name}</bdi>
        {team && (
          <small class="muted">
            with <bdi>{team}</bdi>
          </small>
        )}
      </th>
      <td>
        <a href={boardUrl({ game, board })}>{`#${formatNumber(rank)} of ${formatNumber(total)}`}</a>
      </td>
      <td>
        <a href={sumUrl(page, { board, team })} title="See the runs that count">
          <strong>{formatScore(exactScore ?? score, useSumFormat(board))}</strong>
        </a>
      </td>
    </tr>
  );
}

function CountedRuns({ page, board }: { page: PlayerPage; board: string }): VNode {
  const [{ window, period, pace, team, older }, go] = address();
  const filter = { board, window, period, pace, team, cursor: older };
  const query = { ...playerQuery(page), ...filter } as CountedRunsQuery;
  const { data, error } = useQuery({
    queryKey: ['counted', query],
    queryFn: ({ signal }) => client.countedRuns(query, { signal }),
  });
  const { game, name = board } = useSummedBoard(board) ?? {};
  const format = useSumFormat(board);
  const span = period ?? (window && window !== 'all' && `this ${window}`);
  return (
    <section class="panel" aria-label="Runs that count">
      <h2>
        <bdi>{[name, span, pace === 'live' && pace, team].filter(Boolean).join(' · ')}</bdi>
      </h2>
      <p class="muted">{data && `The sum is made of ${formatCount(data.total, 'run')}.`}</p>
      <Table headings={['Played', 'Adds', 'Run']}>
        {data?.runs.map((run) => (
          <tr key={run.id}>
            <th scope="row">
              <ModeName game={game} mode={run.mode} />
              <small class="muted">{formatMoment(run.createdAt)}</small>
            </th>
            <td>{formatScore(run.value, format)}</td>
            <td>
              <RunLink run={run} game={game} />
            </td>
          </tr>
        ))}
      </Table>
      <Trouble error={error} />
      <div class="pager" hidden={!older && !data?.nextCursor}>
        <button disabled={!older} onClick={() => go({ older: undefined })}>
          Latest
        </button>
        <button disabled={!data?.nextCursor} onClick={() => go({ older: data!.nextCursor! })}>
          Older
        </button>
      </div>
    </section>
  );
}
