import { Injectable } from '@nestjs/common';
import {
  accountKey,
  COSTS,
  LIMITS,
  type AroundQuery,
  type BoardFilter,
  type BoardQuery,
  type BoardScope,
  type CountedRuns,
  type CountedRunsQuery,
  type NeighboursQuery,
  type PlayerPage,
  type PlayerQuery,
  type PodiumPage,
  type PodiumsQuery,
  type ScoresQuery,
  type SummedBoardList,
  type SummedBoardsQuery,
} from '#contracts';
import { Bus, unpackDocuments } from '#messaging';
import { playerKey, tidyName, unaccented } from '#names';
import { ASK_ONCE, FairQueue } from '../../admission/fair-queue';
import type { Share } from '../../admission/share';
import { Deadlines, within } from '../../http/deadline';
import { orRefuse, Refused } from '../../http/refused';
import type { TaggedBody } from '../../http/replies';
import { requireSlug } from '../../http/slug';
import { positionIn, requireOneOf } from '../../http/validation';
import { Games } from '../games/games';
import { BoardBatcher } from './batching';

/** A query with its defaults filled in, so that its usual spellings have one key. */
export interface KeyedQuery {
  key: string;
  query: BoardQuery;
}

/** Turns what callers ask of the boards into requests to the leaderboard. */
@Injectable()
export class Boards {
  private readonly arounds = new BoardBatcher(
    (queries: AroundQuery[], promptly) =>
      this.bus
        .request(
          'leaderboard.around',
          queries.map((query) => ({ promptly, ...query })),
        )
        .then(unpackDocuments<never>),
    (query) => ({ scope: query, rows: query.size }),
  );

  constructor(
    private readonly bus: Bus,
    private readonly deadlines: Deadlines,
    private readonly games: Games,
    private readonly queue: FairQueue,
  ) {}

  pageQuery(asked: ScoresQuery): KeyedQuery {
    const { per = 'run', limit = LIMITS.topRows, players, q = '', ...given } = asked;
    const among = players && { per: 'player' as const, players };
    const query = {
      per: given.competition || given.board ? 'player' : per,
      limit,
      q: unaccented(q).trim().replace(/\s+/g, ' ') || undefined,
      ...this.scope(given),
      ...among,
    };
    return { key: JSON.stringify(query), query };
  }

  /** It reads every name on the board, so it joins no batch, and its client pays for the time. */
  async search(query: BoardQuery, share: Share): Promise<TaggedBody> {
    const packed = await this.timed(share, () =>
      this.bus.request('leaderboard.boards', [query], ASK_ONCE),
    );
    return orRefuse(unpackDocuments(packed)[0])!;
  }

  /** All of an around-me query but its player. */
  aroundQuery(given: NeighboursQuery): Omit<AroundQuery, 'player'> {
    const { name, playerId, size = LIMITS.aroundRows, ...filter } = given;
    return { ...this.scope(filter), size };
  }

  around(query: AroundQuery): Promise<TaggedBody> {
    return this.games.ofKnownMode(query, () =>
      within(this.deadlines.start(), this.arounds.add(query)).then(orRefuse),
    );
  }

  async podiums(given: PodiumsQuery, share: Share): Promise<PodiumPage> {
    if (given.board) {
      const reason = 'board has no list of podiums; /api/scores gives its podium for any period';
      throw new Refused('invalid_request', reason);
    }
    const { window = 'day', limit = LIMITS.usualPodiumPage, cursor } = given;
    const query = { ...this.games.course(given), window, limit, cursor };
    await this.games.requireMode(query);
    return orRefuse(await this.timed(share, () => this.bus.request('leaderboard.podiums', query)));
  }

  async playerPage(given: PlayerQuery): Promise<PlayerPage> {
    const [player, pace, before] = [playerOf(given), liveOnly(given), positionIn(given.cursor)];
    const query = { player, pace, before, ...this.games.filter(given) };
    await this.games.requireMode(query);
    return orRefuse(await this.bus.request('leaderboard.player', query));
  }

  async summed({ game }: SummedBoardsQuery): Promise<SummedBoardList> {
    if (game !== undefined) this.games.require(game);
    const boards: SummedBoardList['boards'] = [];
    for (let after: number | null = 0; after !== null;) {
      const asked: { game?: string; after: number } = { game, after };
      const page = await this.bus.request('leaderboard.summed-boards', asked);
      boards.push(...page.boards);
      after = page.next;
    }
    return { boards };
  }

  async countedRuns(given: CountedRunsQuery, share: Share): Promise<CountedRuns> {
    const { name, playerId, limit = LIMITS.pageRows, cursor, ...filter } = given;
    const page = { player: playerOf(given), before: positionIn(cursor), limit };
    const query = { ...this.scope(filter), ...page };
    return orRefuse(
      await this.timed(share, () => this.bus.request('leaderboard.counted-runs', query)),
    );
  }

  private timed<T>(share: Share, ask: () => Promise<T>): Promise<T> {
    return this.queue.runTimed({ kind: 'searches', share, costMs: COSTS.searchMs }, ask);
  }

  /** A filter that needs neither a default nor the catalogue goes on as its DTO gave it. */
  private scope(filter: BoardFilter): BoardScope {
    const {
      game,
      mode,
      rulesVersion,
      window = 'all',
      period,
      competition,
      board,
      ...rest
    } = filter;
    const others = { ...rest, pace: liveOnly(filter) };
    if (board && competition) requireOneOf(filter, ['board', 'competition']);
    // A round has one board, whose game and time are the round's own.
    if (competition) return { competition: requireSlug(competition), window: 'all', ...others };
    if (filter.round) throw new Refused('invalid_request', 'round needs a competition');
    if (board) return { board: requireSlug(board, 'board'), window, period, ...others };
    return { window, period, ...this.games.course({ game, mode, rulesVersion }), ...others };
  }
}

/** The open board has every run, so `pace=open` is no filter. */
function liveOnly({ pace }: Pick<BoardFilter, 'pace'>): 'live' | undefined {
  return pace === 'live' ? pace : undefined;
}

/** The key of the player whom a query names. */
export function playerOf(query: Pick<PlayerQuery, 'name' | 'playerId'>): string {
  requireOneOf(query, ['name', 'playerId']);
  return query.playerId ? accountKey(query.playerId) : playerKey(tidyName(query.name as string));
}
