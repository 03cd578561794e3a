/** What boards are called, so that no rank is shown without its own. */
import { useQuery, type UseQueryResult } from '@tanstack/preact-query';
import type { BoardFilter, Competition, GameList } from '#client';
import { client } from '../shell/server';

const ROUND_REFRESH_MS = 3000;

/** Such as `Golf · hole-3 · rules version 1`. The current rules go without saying. */
export function courseName(
  { game: slug, mode, rulesVersion }: BoardFilter,
  list?: GameList,
): string {
  const game = list?.games.find((each) => each.slug === slug);
  const isOld = game && rulesVersion && rulesVersion !== game.rulesVersion;
  return [game?.name ?? slug, mode, isOld && `rules version ${rulesVersion}`]
    .filter(Boolean)
    .join(' · ');
}

/** A Daily's round goes by its own day, wherever the visitor is. */
export function roundLabel({ daily, round, opensAt, timeZone }: Competition): string {
  const format = { day: 'numeric', month: 'short', timeZone } as const;
  return daily ? new Date(opensAt).toLocaleDateString(undefined, format) : `round ${round}`;
}

export function roundName(round: Competition): string {
  return round.repeat ? `${round.name}, ${roundLabel(round)}` : round.name;
}

export function roundState({ status }: Competition): string {
  if (status === 'closed' || status === 'provisional') return 'not yet final';
  return status === 'final' ? 'final standings' : status;
}

/** The round of a board or a run, if it has one. With `follow`, it is read until it is final. */
export function useRound(
  { competition, round }: BoardFilter,
  follow = false,
): UseQueryResult<Competition> {
  return useQuery({
    queryKey: ['round', competition, round],
    queryFn: () => client.competition(competition!, { round }),
    enabled: competition !== undefined,
    refetchInterval: ({ state }) => follow && state.data?.status !== 'final' && ROUND_REFRESH_MS,
  });
}
