import type { Game, Rules } from './game';

export const GAMES: readonly Game[] = [];

export function findGame(slug: string): Game | undefined {
  return GAMES.find((game) => game.slug === slug);
}

export function findRules(slug: string, rulesVersion: number): Rules | undefined {
  return findGame(slug)?.rules[rulesVersion];
}
