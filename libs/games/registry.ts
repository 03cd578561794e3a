import type { BuiltInGame, Outcome, Rules } from './game';
import { game as surge } from './surge/game';
import { game as tidehook } from './tidehook/game';

/** The games that come with Replayboard. A server adds those of `GAME_MODULES`. */
export const GAMES: readonly BuiltInGame[] = [surge, tidehook];

export function findGame(slug: string): BuiltInGame | undefined {
  return GAMES.find((game) => game.slug === slug);
}

export function findRules(slug: string, rulesVersion: number): Rules<Outcome> | undefined {
  return findGame(slug)?.rules[rulesVersion];
}
