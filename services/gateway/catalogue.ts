import { findGame, GAMES, type Game, type Rules } from '#games';
import { quote, Refused } from './http/refused';

export const DEFAULT_GAME = 'surge';

export const GAME_SLUGS = GAMES.map((game) => game.slug);

export function requireGame(slug = DEFAULT_GAME): Game {
  const game = findGame(slug);
  if (game) return game;
  throw new Refused(
    'not_found',
    `There is no game ${quote(slug)}; the games are ${GAME_SLUGS.join(', ')}`,
  );
}

export function requireRules(game: Game, rulesVersion = game.rulesVersion): Rules {
  const rules = game.rules[rulesVersion];
  if (rules) return rules;
  const versions = Object.keys(game.rules).join(', ');
  throw new Refused('invalid_request', `rulesVersion must be one of ${versions} for ${game.slug}`);
}

export function guidePath(game: Game): string {
  return `/docs/${game.slug}.md`;
}

/** The `:game` of a request's path. */
export function gameOf({ params }: { params: unknown }): Game {
  return requireGame((params as { game: string }).game);
}
