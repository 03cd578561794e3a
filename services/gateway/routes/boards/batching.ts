/** How questions to the leaderboard are gathered into messages. */
import { MESSAGE_BYTES, type Answer, type BoardScope } from '#contracts';
import { findGame } from '#games';
import { Batcher } from '#messaging';
import { IMPATIENT } from '../../http/deadline';

/** Which board a query reads, and how much of it. */
interface Extent {
  scope: BoardScope;
  rows: number;
}

/**
 * A batch is answered whole, and a filtered board may have to be built first. So a batch asks to be
 * answered `promptly`, and a query that cannot be is sent again alone, where it holds up no other.
 */
export class BoardBatcher<Query, Value> {
  private readonly batcher: Batcher<Query, Answer<Value>>;

  constructor(
    private readonly send: (queries: Query[], promptly: boolean) => Promise<Answer<Value>[]>,
    extentOf: (query: Query) => Extent,
  ) {
    const weigh = (query: Query): number => rowsBytes(extentOf(query));
    this.batcher = new Batcher((queries) => send(queries, true), { weigh, ...IMPATIENT });
  }

  async add(query: Query): Promise<Answer<Value>> {
    const answer = await this.batcher.add(query);
    if (answer.ok || answer.code !== 'unavailable') return answer;
    return (await this.send([query], false))[0];
  }
}

/** An outside game's own fields may be as large as the catalogue allows. */
const ownBytes = (game?: string): number => (game && findGame(game) ? 0 : MESSAGE_BYTES.ownFields);

function rowsBytes({ scope: { game, board, players = [] }, rows }: Extent): number {
  // The question and the fields around the rows take no more than two rows do.
  const answer = (rows + 2) * (MESSAGE_BYTES.row + (board ? 0 : ownBytes(game)));
  return answer + players.length * MESSAGE_BYTES.playerId;
}

/** A standing has the game's own fields twice: in its row and in its result. */
export function standingBytes(game: string): number {
  return MESSAGE_BYTES.standing + MESSAGE_BYTES.row + 2 * ownBytes(game);
}
