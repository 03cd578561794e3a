import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { FirstStep, GameList, InitQuery } from '#dto';
import type { Game } from '#games';
import { Endpoint } from '../http/endpoint';
import { GamePipe } from './game.pipe';
import { Games } from './games';
import { firstStep } from './steps';

@ApiTags('Steps')
@Controller('api/games')
export class GamesController {
  constructor(private readonly games: Games) {}

  @Get()
  @Endpoint({
    access: 'reads',
    id: 'listGames',
    summary: 'List the games, with their modes',
    replies: { 200: { description: 'The games.', type: GameList } },
  })
  list(): GameList {
    return this.games.list();
  }

  @Get(':game/init')
  @Endpoint({
    access: 'steps',
    id: 'initSteps',
    summary: 'Start a practice run',
    description: 'Nothing is stored. To be ranked, play a ticket’s seed and submit the actions.',
    replies: { 200: { description: 'The opening, with the rules.', type: FirstStep } },
  })
  init(@Param('game', GamePipe) game: Game, @Query() query: InitQuery): FirstStep {
    return firstStep(game, query);
  }
}
