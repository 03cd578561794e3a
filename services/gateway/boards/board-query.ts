import { LIMITS, type BoardQuery, type BoardScope } from '#contracts';
import { requireGame, requireRules } from '../catalogue';
import type { BoardQueryDto, ScopeQueryDto } from './boards.dto';

/** The most that a row takes in a message. */
export const ROW_BYTES = 700;

/** A query with its defaults filled in, so that all spellings of it have one key. */
export interface KeyedQuery {
  key: string;
  query: BoardQuery;
}

export function toScope(given: ScopeQueryDto): BoardScope {
  const game = requireGame(given.game);
  const { rulesVersion = game.rulesVersion, window = 'all', period } = given;
  requireRules(game, rulesVersion);
  return { game: game.slug, rulesVersion, window, period };
}

export function toKeyedQuery(given: BoardQueryDto): KeyedQuery {
  const { per = 'run', limit = LIMITS.topRows, cursor } = given;
  const query = { ...toScope(given), per, limit, cursor };
  return { key: JSON.stringify(query), query };
}
