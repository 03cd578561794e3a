/** The most that a question to the leaderboard and its answer take in a message, for cutting batches. */
import { MESSAGE_BYTES, type BoardScope } from '#contracts';
import { findGame } from '#games';

/** Nothing but the catalogue's limits bounds the fields of a game that is not built in. */
const ownBytes = (game: string): number => (findGame(game) ? 0 : MESSAGE_BYTES.ownFields);

export function rowsBytes({ game, players = [] }: BoardScope, rows: number): number {
  // The question and the fields around the rows take no more than two rows do.
  const answer = (rows + 2) * (MESSAGE_BYTES.row + ownBytes(game));
  return answer + players.length * MESSAGE_BYTES.playerId;
}

/** A standing has the game's own fields twice: in its row and in its result. */
export function standingBytes(game: string): number {
  return MESSAGE_BYTES.standing + MESSAGE_BYTES.row + 2 * ownBytes(game);
}
