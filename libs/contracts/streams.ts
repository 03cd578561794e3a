import type { RoundRef } from './events';

export const runStream = (runId: string): string => `run:${runId}`;
export const playerStream = (player: string): string => `player:${player}`;
export const nameStream = (nameKey: string): string => `name:${nameKey}`;
export const subjectStream = (subject: string): string => `subject:${subject}`;
export const erasedStream = (subjectHash: string): string => `erased:${subjectHash}`;
export const gameStream = (game: string): string => `game:${game}`;
export const bulkStream = (bulkId: string): string => `bulk:${bulkId}`;
export const competitionStream = (slug: string): string => `competition:${slug}`;
export const roundStream = ({ competition, round }: RoundRef): string =>
  `round:${competition}:${round}`;
export const attemptsStream = ({ competition, round }: RoundRef, playerId: string): string =>
  `attempts:${competition}:${round}:${playerId}`;

/** The run whose stream this is. */
export const runIdOf = (stream: string): string => stream.slice('run:'.length);

const ACCOUNT = 'ID-';

/**
 * Boards and bans know a player by a key. An anonymous player's is their name with its case
 * folded, so it can never start with these capitals.
 */
export const accountKey = (playerId: string): string => ACCOUNT + playerId;

/** Null for an anonymous player. */
export const playerIdOf = (player: string): string | null =>
  player.startsWith(ACCOUNT) ? player.slice(ACCOUNT.length) : null;
