import { useQuery, type UseQueryResult } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import type { BoardWindow, GameSummary, Pace, PlayerPage, PlayerQuery, RecentRun } from '#client';
import { ModePicker } from '../boards/mode-picker';
import { roundName, useCourseName, useMode, useRound } from '../boards/names';
import { playUrl } from '../boards/play-link';
import { RunLink, WINDOW_NAMES } from '../boards/rows';
import { formatMoment, formatNumber } from '../shell/format';
import { boardUrl, gameUrl, playerQuery } from '../shell/links';
import { client, ifFound } from '../shell/server';
import { address, Trouble, useGames } from '../shell/view';
import { Sums } from './sums';
import { Table } from './table';

const REFRESH_MS = 10_000;

/** Null for a player who is not on the boards. */
export function usePlayer(query: PlayerQuery, enabled = true): UseQueryResult<PlayerPage | null> {
  return useQuery({
    queryKey: ['player', query],
    queryFn: async ({ signal }) => (await ifFound(client.player(query, { signal }))) ?? null,
    refetchInterval: REFRESH_MS,
    enabled,
  });
}

/** A player's ranks and bests in each game, and their runs. */
export function Record({ page }: { page: PlayerPage }): VNode {
  const games = useGames().data?.games ?? [];
  const [{ cursor }, go] = address();
  const { data, error } = usePlayer({ ...playerQuery(page), cursor });
  return (
    <>
      <Sums page={page} />
      {games.map((game) => (
        <GameRanks key={game.slug} page={page} game={game} />
      ))}
      <section class="panel" aria-label="Runs">
        <h2>{cursor ? 'Older runs' : 'Latest runs'}</h2>
        <Table headings={['Game', 'Among all its runs', 'Score']}>
          {data?.recentRuns.map((run) => (
            <RunRow key={run.id} run={run} />
          ))}
        </Table>
        <Trouble error={error} />
        <div class="pager" hidden={!cursor && !data?.nextCursor}>
          <button disabled={!cursor} onClick={() => go({ cursor: undefined })}>
            Latest
          </button>
          <button disabled={!data?.nextCursor} onClick={() => go({ cursor: data?.nextCursor })}>
            Older
          </button>
        </div>
      </section>
    </>
  );
}

function GameRanks({ page, game }: { page: PlayerPage; game: GameSummary }): VNode | null {
  const { slug, name, hasModes, live } = game;
  const [asked, go] = address(`${slug}.`);
  const who = { ...playerQuery(page), game: slug };
  // A game with modes has no placings until one is named, so only its runs tell what was played.
  const { data: own } = usePlayer(who, hasModes);
  const played = own?.recentRuns.flatMap(({ mode, rank }) => (rank && mode ? mode : [])) ?? [];
  const hasPlayed = hasModes ? played.length > 0 : !!page.games[slug]?.all;
  const mode = hasModes ? (asked.mode ?? played.at(0)) : undefined;
  const open = usePlayer({ ...who, mode }, hasPlayed);
  const timed = usePlayer({ ...who, mode, pace: 'live' }, hasPlayed && live);
  const level = useMode({ game: slug, mode });
  if (!hasPlayed) return null;

  const row = ([window, label]: [BoardWindow, string]): VNode => {
    const [best, bestLive] = [open, timed].map(({ data }) => data?.games[slug]?.[window]);
    const rank = (placing: typeof best, pace: Pace): VNode | string =>
      placing ? (
        <a
          href={boardUrl({ game: slug, mode, window, pace })}
        >{`#${formatNumber(placing.rank)} of ${formatNumber(placing.total)}`}</a>
      ) : (
        '–'
      );
    return (
      <tr>
        <th scope="row">{label}</th>
        <td>{rank(best, 'open')}</td>
        {live && <td>{rank(bestLive, 'live')}</td>}
        <td>
          {best ? <RunLink run={{ id: best.best.id, score: best.best.score }} game={slug} /> : '–'}
        </td>
      </tr>
    );
  };
  return (
    <section class="panel" aria-label={name}>
      <h2>
        <a href={playUrl(game) ?? gameUrl(slug)}>{name}</a>
      </h2>
      {mode && (
        <ModePicker
          game={game}
          first={played}
          chosen={mode}
          choose={(chosen) => go({ mode: chosen })}
        />
      )}
      <Table
        headings={[level.name ?? 'Board', 'Among players', ...(live ? ['Live only'] : []), 'Best']}
      >
        {(Object.entries(WINDOW_NAMES) as [BoardWindow, string][]).map(row)}
      </Table>
      <Trouble error={open.error} />
    </section>
  );
}

function RunRow({ run }: { run: RecentRun }): VNode {
  const { game, mode, rulesVersion, competition, rank } = run;
  const { data: round } = useRound(run);
  const course = useCourseName(run);
  return (
    <tr>
      <th scope="row">
        {competition ? (
          <a href={boardUrl(run)}>{round ? roundName(round) : competition}</a>
        ) : (
          course
        )}
        <small class="muted">{formatMoment(run.createdAt)}</small>
      </th>
      <td>
        {rank ? (
          <a
            href={boardUrl({ game, mode, rulesVersion, per: 'run' })}
            title={`${course}, all time`}
          >
            #{formatNumber(rank)}
          </a>
        ) : competition ? (
          'entry'
        ) : (
          'unranked'
        )}
      </td>
      <td>
        <RunLink run={run} game={game} />
      </td>
    </tr>
  );
}
