import { Controller, Get, Query, Res } from '@nestjs/common';
import { ApiExtraModels, ApiQuery, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import {
  Around,
  Board,
  CountedRuns,
  CountedRunsQuery,
  NeighboursQuery,
  PlayerPage,
  PlayerQuery,
  PodiumPage,
  PodiumsQuery,
  ScoresQuery,
  SnapshotHead,
  SnapshotQuery,
  SnapshotRow,
  StreamQuery,
  SummedBoardList,
  SummedBoardsQuery,
  SumPage,
  SumsAround,
} from '#dto';
import { ClientShare } from '../../admission/access';
import { Endpoint } from '../../admission/endpoint';
import type { Share } from '../../admission/share';
import { NDJSON, NOT_MODIFIED, tagged, type CustomReply } from '../../http/replies';
import { Games } from '../games/games';
import { BoardLane } from './board-lane';
import { Boards } from './boards';
import { LiveBoards } from './live-boards';
import { Snapshots } from './snapshots';

/** `BoardLane` answers the first two. A request comes to it this way if its path is spelled oddly. */
@ApiTags('Boards')
@Controller('api')
export class BoardsController {
  constructor(
    private readonly boards: Boards,
    private readonly games: Games,
    private readonly live: LiveBoards,
    private readonly lane: BoardLane,
    private readonly snapshots: Snapshots,
  ) {}

  @Get('scores')
  @ApiQuery({ type: ScoresQuery })
  @Endpoint('reads', 'Read a page of a board, with its podium', {
    lane: true,
    description: 'Includes every run whose finish was answered before this request began.',
    replies: {
      200: {
        description: 'The page: with `board`, a `SumPage`.',
        type: Board,
        orType: SumPage,
        headers: ['ETag'],
      },
      304: NOT_MODIFIED,
    },
    errors: ['not_found'],
  })
  getBoard(@Res() reply: FastifyReply): void {
    this.lane.page(reply.request.raw, reply.hijack().raw);
  }

  @Get('scores/around')
  @ApiQuery({ type: NeighboursQuery })
  @Endpoint('reads', 'Read the rows around a player', {
    lane: true,
    description: 'Rows of the per-player board, shifted at either end to stay full.',
    replies: {
      200: {
        description: 'The rows: with `board`, a `SumsAround`.',
        type: Around,
        orType: SumsAround,
        headers: ['ETag'],
      },
      304: NOT_MODIFIED,
    },
    errors: ['not_found'],
  })
  getAround(@Res() reply: FastifyReply): void {
    this.lane.around(reply.request.raw, reply.hijack().raw);
  }

  @Get('scores/stream')
  @Endpoint('reads', 'Follow a board', {
    description:
      'Server-sent events: a `board` event, whose data is a `Board` or a `SumPage` with the top 25, on connect and after each change. Changes that come close together make one event. After 15 s of quiet there is a `heartbeat` event. One client may have 1,000 streams open, unless the operator sets another number.',
    replies: {
      200: {
        description: 'The stream.',
        text: {
          mediaType: 'text/event-stream',
          example:
            'event: board\ndata: {"total":0,"scores":[],"podium":[],…}\n\n: heartbeat\n\nevent: heartbeat\ndata: {}\n\n',
        },
      },
    },
    errors: ['not_found'],
  })
  async streamBoard(@Query() query: StreamQuery): Promise<CustomReply> {
    const keyed = this.boards.pageQuery(query);
    await this.games.requireMode(keyed.query);
    return this.live.stream(keyed);
  }

  @Get('scores/snapshot')
  @ApiExtraModels(SnapshotHead, SnapshotRow)
  @Endpoint('reads', 'Read a whole board as of one moment', {
    noDeadline: true,
    expensive: true,
    description:
      'It includes every run whose finish was answered before this request began. A failure midway breaks the connection, so a cut board never looks whole.',
    replies: {
      200: {
        description:
          'One line of `SnapshotHead`, and then a `SnapshotRow` a line, best first. With `board`, each is a `SumRow`.',
        text: {
          mediaType: NDJSON,
          example: '{"position":812,"total":1}\n{"id":"0b9e6a52-…","rank":1,…}\n',
        },
      },
    },
    errors: ['not_found'],
  })
  getSnapshot(@Query() query: SnapshotQuery, @ClientShare() share: Share): Promise<CustomReply> {
    return this.snapshots.stream(query, share);
  }

  @Get('scores/runs')
  @Endpoint('reads', 'List the runs that make up a player’s sum', {
    description:
      'Where a sum needs every mode, it also lists the runs of a player who still lacks some.',
    replies: { 200: { description: 'One page.', type: CountedRuns } },
    errors: ['not_found'],
  })
  listCountedRuns(
    @Query() query: CountedRunsQuery,
    @ClientShare() share: Share,
  ): Promise<CountedRuns> {
    return this.boards.countedRuns(query, share);
  }

  @Get('boards')
  @Endpoint('reads', 'List the summed boards', {
    replies: {
      200: { description: 'All of them.', type: SummedBoardList, headers: ['ETag'] },
      304: NOT_MODIFIED,
    },
    errors: ['not_found'],
  })
  listSummedBoards(@Query() query: SummedBoardsQuery): Promise<CustomReply> {
    return this.boards.summed(query).then(tagged);
  }

  @Get('podiums')
  @Endpoint('reads', 'List the podiums of past and present periods', {
    replies: { 200: { description: 'One page.', type: PodiumPage } },
    errors: ['not_found'],
  })
  listPodiums(@Query() query: PodiumsQuery, @ClientShare() share: Share): Promise<PodiumPage> {
    return this.boards.podiums(query, share);
  }

  @Get('players')
  @Endpoint('reads', 'See a player’s bests, ranks and recent runs', {
    replies: {
      200: { description: 'The player.', type: PlayerPage, headers: ['ETag'] },
      304: NOT_MODIFIED,
    },
    errors: ['not_found'],
  })
  getPlayer(@Query() query: PlayerQuery): Promise<CustomReply> {
    return this.boards.playerPage(query).then(tagged);
  }
}
