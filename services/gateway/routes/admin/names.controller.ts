import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  HiddenNames,
  HiddenNamesQuery,
  ModerationReceipt,
  NameFilterState,
  PlayerAct,
  WordsAct,
} from '#dto';
import { Bus } from '#messaging';
import { Endpoint } from '../../admission/endpoint';
import { act, Asked, type ActRequest } from './act';
import { Moderator } from './moderator';
import { PlayerActs } from './player-acts';

@ApiTags('Admin')
@Controller('api/admin/names')
export class NamesController {
  constructor(
    private readonly bus: Bus,
    private readonly moderator: Moderator,
    private readonly players: PlayerActs,
  ) {}

  @Get('hidden')
  @Endpoint('viewer', 'List the players whose names the filter hides', {
    replies: { 200: { description: 'Those among a stretch of runs.', type: HiddenNames } },
  })
  listHiddenNames(@Query() query: HiddenNamesQuery): Promise<HiddenNames> {
    return this.bus.request('leaderboard.hidden-names', query);
  }

  @Post('allow')
  @Endpoint('moderator', 'Show a player’s present name, whatever the filter says', {
    ...act(),
    errors: ['not_found'],
  })
  allowName(@Body() body: PlayerAct, @Asked() request: ActRequest): Promise<ModerationReceipt> {
    return this.players.reviewName('allow-name', body, request);
  }

  @Post('disallow')
  @Endpoint('moderator', 'Leave a player’s name to the filter again', {
    ...act(),
    errors: ['not_found'],
  })
  disallowName(@Body() body: PlayerAct, @Asked() request: ActRequest): Promise<ModerationReceipt> {
    return this.players.reviewName('disallow-name', body, request);
  }

  @Get('words')
  @Endpoint('viewer', 'Get the admins’ allowed and refused words', {
    replies: { 200: { description: 'Both lists.', type: NameFilterState } },
  })
  getWords(): Promise<NameFilterState> {
    return this.bus.request('leaderboard.words', null);
  }

  @Post('words')
  @Endpoint('moderator', 'Allow or refuse words in names, or take them off the lists', {
    ...act(),
    description: 'It holds at once, for the names that are on the boards too.',
    errors: ['conflict'],
  })
  listWords(@Body() body: WordsAct, @Asked() request: ActRequest): Promise<ModerationReceipt> {
    const { words, list } = body;
    return this.moderator.carryOut({ action: 'list-words', words, list }, body, request);
  }
}
