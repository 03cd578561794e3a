import { Controller, Delete, Get, Param, Put, Query, Res } from '@nestjs/common';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { GAME_LIMITS } from '#contracts';
import { Mode, ModeList, ModeQuery, ModeSummary, NewMode } from '#dto';
import type { Game } from '#games';
import { ClientShare } from '../../admission/access';
import { BodyReader } from '../../admission/body-reader';
import { Endpoint } from '../../admission/endpoint';
import { readOpenBody } from '../../admission/open-body';
import type { Share } from '../../admission/share';
import { NOT_MODIFIED, type CustomReply } from '../../http/replies';
import { Asked, type ActRequest } from '../admin/act';
import { GamePipe } from '../games/game.pipe';
import { Modes } from './modes';

@Controller('api')
export class ModesController {
  constructor(
    private readonly modes: Modes,
    private readonly bodies: BodyReader,
  ) {}

  @Get('games/:game/modes')
  @ApiTags('Runs')
  @Endpoint('reads', 'List or search a game’s modes', {
    replies: { 200: { description: 'One page.', type: ModeList } },
  })
  listModes(
    @Param('game', GamePipe) game: Game,
    @Query() query: ModeQuery,
    @ClientShare() share: Share,
  ): Promise<ModeList> {
    return this.modes.list(game, query, share);
  }

  @Get('games/:game/modes/:mode')
  @ApiTags('Runs')
  @Endpoint('reads', 'Get a mode with its data', {
    expensive: true,
    description: 'A published mode may be cached for good. A retired one is still here.',
    replies: {
      200: { description: 'The mode.', type: Mode, headers: ['ETag'] },
      304: NOT_MODIFIED,
    },
  })
  getMode(
    @Param('game', GamePipe) game: Game,
    @Param('mode') mode: string,
    @ClientShare() share: Share,
  ): Promise<CustomReply> {
    return this.modes.get(game, mode, share);
  }

  @Put('admin/games/:game/modes/:mode')
  @ApiTags('Admin')
  @ApiBody({ type: NewMode })
  @Endpoint('server', 'Publish a mode', {
    description:
      'Every gateway gives tickets for it once this has answered. Its data never changes. The same data again may give it another name, and brings back a retired one.',
    replies: {
      200: { description: 'It was published before.', type: ModeSummary },
      201: { description: 'Published.', type: ModeSummary },
    },
    errors: ['conflict'],
  })
  async publishMode(
    @Param('game', GamePipe) game: Game,
    @Param('mode') mode: string,
    @Asked() asked: ActRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { request } = reply;
    const { body, json } = await readOpenBody(
      this.bodies,
      request,
      NewMode,
      'data',
      GAME_LIMITS.modeDataBytes,
    );
    const { created, ...summary } = await this.modes.publish(
      game,
      mode,
      { name: body.name, json: json === 'null' ? undefined : json },
      asked,
    );
    void reply.code(created ? 201 : 200).send(summary);
  }

  @Delete('admin/games/:game/modes/:mode')
  @ApiTags('Admin')
  @Endpoint('server', 'Retire a published mode', {
    description:
      'It gets no new tickets. Those that are open can be finished, and its boards and replays stay.',
    replies: { 200: { description: 'Retired.', type: ModeSummary } },
    errors: ['invalid_request', 'conflict'],
  })
  retireMode(
    @Param('game', GamePipe) game: Game,
    @Param('mode') mode: string,
    @Asked() asked: ActRequest,
  ): Promise<ModeSummary> {
    return this.modes.retire(game, mode, asked);
  }
}
