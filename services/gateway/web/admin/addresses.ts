import type { RunSearch } from '#client';

/** An anonymous player by their name, or an account by its id. */
export type PlayerChoice = { name: string } | { playerId: string };

function addressOf(section: string, query: object): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return given.length > 0 ? `#${section}?${new URLSearchParams(given)}` : `#${section}`;
}

export const runsAddress = (search: RunSearch): string => addressOf('runs', search);

export const playerAddress = (player: PlayerChoice | { subject: string }): string =>
  addressOf('players', player);

export const reviewAddress = (game?: string): string => addressOf('review', { game });
