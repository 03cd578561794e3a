/** How questions to the leaderboard are gathered into messages. */
import { MESSAGE_BYTES, type BoardScope } from '#contracts';
import { findGame } from '#games';
import { Batcher } from '#messaging';
import { IMPATIENT } from '../deadline';

/** Which board a query reads, and how much of it. */
interface Extent {
  scope: BoardScope;
  rows: number;
}

/**
 * A batch is answered whole, and the board of a past period, a past round or a country may have to be built first.
 * Reads of those therefore travel apart, where the usual ones do not wait for them.
 */
export class BoardBatcher<Query, Reply> {
  private readonly usual: Batcher<Query, Reply>;
  private readonly unusual: Batcher<Query, Reply>;

  constructor(
    send: (queries: Query[]) => Promise<Reply[]>,
    private readonly extentOf: (query: Query) => Extent,
  ) {
    const options = { ...IMPATIENT, weigh: (query: Query) => rowsBytes(extentOf(query)) };
    this.usual = new Batcher(send, options);
    this.unusual = new Batcher(send, options);
  }

  add(query: Query): Promise<Reply> {
    const { period, country, round } = this.extentOf(query).scope;
    return (period || country || round ? this.unusual : this.usual).add(query);
  }
}

/** Nothing but the catalogue's limits bounds the fields of a game that is not built in. */
const ownBytes = (game?: string): number => (game && findGame(game) ? 0 : MESSAGE_BYTES.ownFields);

function rowsBytes({ scope: { game, players = [] }, rows }: Extent): number {
  // The question and the fields around the rows take no more than two rows do.
  const answer = (rows + 2) * (MESSAGE_BYTES.row + ownBytes(game));
  return answer + players.length * MESSAGE_BYTES.playerId;
}

/** A standing has the game's own fields twice: in its row and in its result. */
export function standingBytes(game: string): number {
  return MESSAGE_BYTES.standing + MESSAGE_BYTES.row + 2 * ownBytes(game);
}
