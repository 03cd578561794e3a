import { accept, BOARDS_STREAM as stream, refuse, SUM_LIMITS } from '#contracts';
import type { BoardCommand, BoardTerms, SummedBoard } from '#contracts';
import type { Game } from '#games';
import type { Decider } from '../decider';

export interface SummedBoards {
  bySlug: Map<string, SummedBoard>;
  /** The one that was last made or deleted. */
  latest?: SummedBoard;
}

export const boardDecider: Decider<
  SummedBoards,
  BoardCommand & { game?: Game; unknownMode?: string }
> = {
  initial: () => ({ bySlug: new Map() }),

  evolve(state, { type, data, at }) {
    if (type === 'BoardDefined') {
      const { v, ...terms } = data;
      state.bySlug.set(terms.slug, (state.latest = { ...terms, createdAt: at }));
    } else if (type === 'BoardDeleted') {
      state.latest = state.bySlug.get(data.slug);
      state.bySlug.delete(data.slug);
    }
    return state;
  },

  decide({ bySlug }, command) {
    if (command.action === 'delete') {
      const { slug } = command;
      if (!bySlug.has(slug)) return refuse('not_found', 'No board has this slug.');
      return accept([{ stream, type: 'BoardDeleted', data: { v: 1, slug } }]);
    }
    const { terms, game, unknownMode } = command;
    if (!game) return refuse('not_found', `The game ${terms.game} is not loaded.`);
    const fault =
      unknownMode === undefined
        ? faultIn(terms, game)
        : `mode ${JSON.stringify(unknownMode)} is not among the modes of ${game.slug}`;
    if (fault) return refuse('invalid_request', `${fault}.`);
    if (bySlug.has(terms.slug)) return refuse('conflict', 'Another board has this slug.');
    if (bySlug.size >= SUM_LIMITS.boards) {
      const limit = `A server has at most ${SUM_LIMITS.boards} summed boards`;
      return refuse('conflict', `${limit}; delete one first.`);
    }
    return accept([{ stream, type: 'BoardDefined', data: { v: 1, ...terms } }]);
  },
};

function faultIn(terms: BoardTerms, { slug, lowerIsBetter }: Game): string | undefined {
  const { modes, score, points, by, teamBest, from, to } = terms;
  if (modes?.length === 0) return `${slug} has no mode yet to add up`;
  if (modes && modes.length > SUM_LIMITS.modes)
    return `modes is required, since ${slug} has more than the ${SUM_LIMITS.modes} that a board can add up`;
  if (score === 'points' && !points) return 'points is required with score "points"';
  if (score !== 'points' && points) return 'points needs score "points"';
  if (teamBest && by !== 'team') return 'teamBest needs by "team"';
  if (from && to && Date.parse(from) >= Date.parse(to)) return 'to must be after from';
  if (!lowerIsBetter || points) return undefined;
  if (score === 'total')
    return `score cannot be "total", since lower is better in ${slug} and fewer runs would win`;
  return by === 'team' && !teamBest
    ? `teamBest is required, since lower is better in ${slug} and fewer members would win`
    : undefined;
}
