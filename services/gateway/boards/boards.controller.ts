import { Controller, Get, Req, Res } from '@nestjs/common';
import { ApiExtraModels, ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { LIMITS, type Answer, type AroundQuery, type Document, type PlayerPage } from '#contracts';
import { Batcher } from '#messaging';
import { Host } from '#runtime';
import { Deadline, IMPATIENT } from '../deadline';
import { Endpoint } from '../http/endpoint';
import { readQuery } from '../http/input';
import { unwrap } from '../http/refused';
import { sendTagged } from '../http/representation';
import { playerKey, tidyName } from '#names';
import { BoardCache } from './board-cache';
import { ROW_BYTES, toKeyedQuery, toScope, type KeyedQuery } from './board-query';
import {
  AroundDto,
  AroundQueryDto,
  BoardDto,
  BoardQueryDto,
  PlacingsDto,
  PlayerPageDto,
  PlayerQueryDto,
  StreamQueryDto,
} from './boards.dto';
import { LiveBoards } from './live-boards';

const NOT_MODIFIED = { description: 'The copy named in `If-None-Match` is still right.' };

@ApiTags('Boards')
@ApiExtraModels(PlacingsDto)
@Controller('api')
export class BoardsController {
  /** By URL, since validating a query costs as much as the rest of a cached read. */
  private readonly queries = new LRUCache<string, KeyedQuery>({ max: 500 });
  /** The same, for all of a query but its name. */
  private readonly surroundings = new LRUCache<string, Omit<AroundQuery, 'player'>>({ max: 500 });
  private readonly arounds: Batcher<AroundQuery, Answer<Document>>;
  private readonly cacheControl: string;

  constructor(
    private readonly host: Host,
    private readonly boards: BoardCache,
    private readonly live: LiveBoards,
  ) {
    const { boardMaxAgeS } = host.settings;
    this.cacheControl = boardMaxAgeS > 0 ? `public, max-age=${boardMaxAgeS}` : 'no-cache';
    this.arounds = new Batcher((queries) => host.bus.request('leaderboard.around', queries), {
      ...IMPATIENT,
      weigh: ({ size }) => (size + 2) * ROW_BYTES,
    });
  }

  @Get('scores')
  @Endpoint({
    access: 'reads',
    id: 'getBoard',
    summary: 'Read a page of a board, with its podium',
    description: 'Includes every run whose finish was answered before this request began.',
    query: BoardQueryDto,
    replies: {
      200: { description: 'The page.', type: BoardDto, headers: ['ETag'] },
      304: NOT_MODIFIED,
    },
    errors: ['not_found', 'unavailable'],
  })
  async board(@Res() reply: FastifyReply): Promise<void> {
    sendTagged(reply, await this.boards.read(this.queryOf(reply.request)), this.cacheControl);
  }

  @Get('scores/around')
  @Endpoint({
    access: 'reads',
    id: 'getAround',
    summary: 'Read the rows around a player',
    description: 'Rows of the per-player board, shifted at either end to stay full.',
    query: AroundQueryDto,
    replies: {
      200: { description: 'The rows.', type: AroundDto, headers: ['ETag'] },
      304: NOT_MODIFIED,
    },
    errors: ['not_found', 'unavailable'],
  })
  async around(@Res() reply: FastifyReply): Promise<void> {
    const query = this.aroundQueryOf(reply.request);
    const { etag, json } = unwrap(await new Deadline().meet(this.arounds.add(query)));
    sendTagged(reply, { etag, body: json }, this.cacheControl);
  }

  @Get('scores/stream')
  @Endpoint({
    access: 'reads',
    id: 'streamBoard',
    summary: 'Follow a board',
    description:
      'Server-sent events: a `board` event, whose data is a `Board` with the top 25, on connect and after each change. Changes that come close together make one event.',
    query: StreamQueryDto,
    replies: {
      200: {
        description: 'The stream.',
        text: {
          mediaType: 'text/event-stream',
          example: 'event: board\ndata: {"total":0,"scores":[],"podium":[],…}\n\n: heartbeat\n\n',
        },
      },
    },
    errors: ['not_found', 'unavailable'],
  })
  stream(@Res() reply: FastifyReply): Promise<void> {
    return this.live.subscribe(toKeyedQuery(readQuery(StreamQueryDto, reply.request.query)), reply);
  }

  @Get('players')
  @Endpoint({
    access: 'reads',
    id: 'getPlayer',
    summary: 'See a player’s bests, ranks and recent runs',
    query: PlayerQueryDto,
    replies: { 200: { description: 'The player.', type: PlayerPageDto } },
    errors: ['not_found', 'unavailable'],
  })
  async player(@Req() request: FastifyRequest): Promise<PlayerPage> {
    const player = playerKey(tidyName(readQuery(PlayerQueryDto, request.query).name));
    return unwrap(await this.host.bus.request('leaderboard.player', { player }));
  }

  private aroundQueryOf({ query }: FastifyRequest): AroundQuery {
    const { name, ...others } = query as Record<string, unknown>;
    const key = JSON.stringify(others);
    let scope = name && typeof name === 'string' ? this.surroundings.get(key) : undefined;
    if (!scope) {
      const given = readQuery(AroundQueryDto, query);
      this.surroundings.set(
        key,
        (scope = { ...toScope(given), size: given.size ?? LIMITS.aroundRows }),
      );
    }
    return { player: playerKey(tidyName(name as string)), ...scope };
  }

  private queryOf({ url, query }: FastifyRequest): KeyedQuery {
    let keyed = this.queries.get(url);
    if (!keyed) this.queries.set(url, (keyed = toKeyedQuery(readQuery(BoardQueryDto, query))));
    return keyed;
  }
}
