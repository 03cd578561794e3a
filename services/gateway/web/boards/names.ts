/** What boards are called, so that no rank is shown without its own. */
import { useQuery, type UseQueryResult } from '@tanstack/preact-query';
import type {
  BoardFilter,
  Competition,
  GameSummary,
  ModeSummary,
  SummedBoard,
  SummedBoardList,
} from '#client';
import { client } from '../shell/server';
import { formatCount, formatMoment } from '../shell/format';
import { useGames } from '../shell/view';

const ROUND_REFRESH_MS = 3000;
const TERMS_REFRESH_MS = 10_000;

/** A mode goes by its id until it has been found. One that the game ships with has no other name. */
export function useMode({ game: slug, mode }: BoardFilter): Partial<ModeSummary> {
  const game = useGames().data?.games.find((each) => each.slug === slug);
  const { data } = useQuery({
    queryKey: ['level', slug, mode],
    // From the list, since a mode's own reply is cached for good and its name can change.
    queryFn: async () => (await client.modes(slug!, { mode })).modes.at(0) ?? null,
    enabled: !!game && !!mode && !game.modes.includes(mode),
    staleTime: 60_000,
  });
  return data ?? { name: mode };
}

export const ModeName = (course: BoardFilter): string | undefined => useMode(course).name;

/** Such as `Golf · hole-3 · rules version 1`. The current rules go without saying. */
export function useCourseName(course: BoardFilter): string {
  const { game: slug, rulesVersion } = course;
  const game = useGames().data?.games.find((each) => each.slug === slug);
  const isOld = game && rulesVersion && rulesVersion !== game.rulesVersion;
  return [game?.name ?? slug, useMode(course).name, isOld && `rules version ${rulesVersion}`]
    .filter(Boolean)
    .join(' · ');
}

const SUMMED_BOARDS = { queryKey: ['boards'], queryFn: () => client.boards() };

/** Undefined until they have been read. */
export function useSummedBoards(): SummedBoard[] | undefined {
  return useQuery(SUMMED_BOARDS).data?.boards;
}

/** A slug can be used again with other terms, so they are kept current while they are shown. */
export function useSummedBoard(board: string | undefined): SummedBoard | undefined {
  const find = (list?: SummedBoardList) => list?.boards.find(({ slug }) => slug === board);
  const { data } = useQuery({
    ...SUMMED_BOARDS,
    enabled: board !== undefined,
    staleTime: ({ state }) => (find(state.data) ? TERMS_REFRESH_MS : 0),
    refetchInterval: TERMS_REFRESH_MS,
  });
  return find(data);
}

/** A sum prints as its game's scores do, unless it is of points. */
export function useSumFormat(board: string | undefined): GameSummary['scoreFormat'] {
  const { game, points } = useSummedBoard(board) ?? {};
  const games = useGames().data?.games;
  return points ? undefined : games?.find(({ slug }) => slug === game)?.scoreFormat;
}

const SUMMANDS = {
  best: 'best run',
  latest: 'latest run',
  total: 'runs',
  points: 'points for their place',
};

/** What a summed board adds up, in a few sentences. */
export function termsOf(board: SummedBoard, lowerIsBetter: boolean, firstMode?: string): string {
  const { modes, score, points, by, teamBest, from, to } = board;
  const where = !modes
    ? ''
    : ` in ${modes.length > 1 ? formatCount(modes.length, 'mode') : firstMode}`;
  const members = teamBest ? `best ${formatCount(teamBest, 'member')}` : 'members';
  return [
    `Adds up each player’s ${SUMMANDS[score]}${where}.`,
    points && `The places earn ${points.slice(0, 10).join(', ')}${points.length > 10 ? '…' : '.'}`,
    by === 'team' && `A team has the sum of its ${members}.`,
    lowerIsBetter && !points
      ? 'The lowest sum wins, and none may be missing.'
      : 'The highest sum wins.',
    from && `From ${formatMoment(from)}.`,
    to && `Until ${formatMoment(to)}.`,
  ]
    .filter(Boolean)
    .join(' ');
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
