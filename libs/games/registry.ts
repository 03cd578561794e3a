import type { Game, Rules } from './game';
import { game as surge } from './surge/game';
import { game as tidehook } from './tidehook/game';

export const GAMES: readonly Game[] = [surge, tidehook];

export function findGame(slug: string): Game | undefined {
  return GAMES.find((game) => game.slug === slug);
}

export function findRules(slug: string, rulesVersion: number): Rules | undefined {
  return findGame(slug)?.rules[rulesVersion];
}
