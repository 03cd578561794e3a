import { Controller } from '@nestjs/common';
import { LIMITS, playerIdOf, type BodyOf, type ReplyOf } from '#contracts';
import { Answers } from '#messaging';
import { playerKey, searchKey } from '#names';
import { QueryDatabase } from '#postgres';
import { Projector } from '../projections/projector';

// $1 is an anonymous player's name and $2 their key. $3 finds accounts by name, and $4 one by its key.
const FIND = {
  // Unnamed, and so planned for the values that are given.
  name: '',
  text: `
    SELECT name, player, team,
      (SELECT count(*) FROM leaderboard.entries e WHERE e.generation = live.id AND e.player = found.player) AS runs,
      EXISTS (SELECT FROM leaderboard.bans b WHERE b.generation = live.id AND b.player = found.player) AS banned
    FROM leaderboard.live_generation live, LATERAL (
      SELECT $1::text AS name, $2::text COLLATE "C" AS player, NULL AS team, -1 AS extra WHERE $2 IS NOT NULL
      UNION ALL (
        SELECT name, player, team, length(search_key) FROM leaderboard.accounts
        WHERE generation = live.id AND (strpos(search_key, $3) > 0 OR player = $4)
        ORDER BY 4, 2 LIMIT ${LIMITS.listItems})) found
    ORDER BY extra, player`,
};

/** The moderators' search of players, who need not have a run. */
@Controller()
export class PlayerSearch {
  constructor(
    private readonly projector: Projector,
    private readonly database: QueryDatabase,
  ) {}

  @Answers('leaderboard.players')
  async find(asked: BodyOf<'leaderboard.players'>): Promise<ReplyOf<'leaderboard.players'>> {
    const { name, player } = asked;
    await this.projector.freshTables();
    type Row = { name: string; player: string; team: string | null; runs: number; banned: boolean };
    const sought = name
      ? [name, playerKey(name), searchKey(name), null]
      : [null, null, null, player];
    const rows = await this.database.query<Row>(FIND, ...sought);
    return rows.map(({ player: key, team, ...row }) => ({
      ...row,
      playerId: playerIdOf(key),
      team: team ?? undefined,
    }));
  }
}
