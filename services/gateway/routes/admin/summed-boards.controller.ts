import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { NewSummedBoard, SummedBoard, SummedBoardList, SummedBoardsQuery } from '#dto';
import { Bus } from '#messaging';
import { Endpoint } from '../../admission/endpoint';
import { orRefuse } from '../../http/refused';
import { requireSlug } from '../../http/slug';
import { Boards } from '../boards/boards';
import { Games } from '../games/games';
import { Asked, commandIdOf, type ActRequest } from './act';

@ApiTags('Admin')
@Controller('api/admin/boards')
export class SummedBoardsController {
  constructor(
    private readonly bus: Bus,
    private readonly games: Games,
    private readonly boards: Boards,
  ) {}

  @Post()
  @Endpoint('owner', 'Create a summed board', {
    description: 'It covers the runs that exist already. Until it is built, a read of it gets 503.',
    replies: { 201: { description: 'The board.', type: SummedBoard } },
    errors: ['not_found', 'conflict'],
  })
  async createSummedBoard(
    @Body() asked: NewSummedBoard,
    @Asked() request: ActRequest,
  ): Promise<SummedBoard> {
    const { rulesVersion } = this.games.require(asked.game);
    const modes = asked.modes && [...new Set(asked.modes)];
    const { name = asked.slug, by = 'player' } = asked;
    const terms = { ...asked, name, rulesVersion, modes, by };
    const commandId = commandIdOf(request, { action: 'define-board', ...asked });
    const command = { action: 'define', terms, commandId, requestId: request.requestId } as const;
    return orRefuse(await this.bus.request('run-ticket.board', command));
  }

  @Get()
  @Endpoint('viewer', 'List the summed boards', {
    replies: { 200: { description: 'All of them.', type: SummedBoardList } },
    errors: ['not_found'],
  })
  listAllSummedBoards(@Query() query: SummedBoardsQuery): Promise<SummedBoardList> {
    return this.boards.summed(query);
  }

  @Delete(':board')
  @Endpoint('owner', 'Delete a summed board', {
    description: 'Its runs stay, and its slug is free again.',
    replies: { 200: { description: 'The board as it was.', type: SummedBoard } },
  })
  async deleteSummedBoard(
    @Param('board') given: string,
    @Asked() request: ActRequest,
  ): Promise<SummedBoard> {
    const slug = requireSlug(given, 'board');
    const commandId = commandIdOf(request, { action: 'delete-board', slug });
    const command = { action: 'delete', slug, commandId, requestId: request.requestId } as const;
    return orRefuse(await this.bus.request('run-ticket.board', command));
  }
}
