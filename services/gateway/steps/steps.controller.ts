import { Controller, Get, Post, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import type { FirstStep, GameList, Step } from '#contracts';
import { GAMES } from '#games';
import { gameOf } from '../catalogue';
import { BodyReader } from '../http/body-reader';
import { Endpoint } from '../http/endpoint';
import { readQuery } from '../http/input';
import { canStep, firstStep, listGames, nextStep } from './steps';
import { ActionDto, FirstStepDto, GameListDto, InitQueryDto, StepDto } from './steps.dto';

const STEPPING_GAME_PATH = {
  game: {
    description: 'A game with a step API.',
    enum: GAMES.filter(canStep).map(({ slug }) => slug),
  },
};

@ApiTags('Steps')
@Controller('api/games')
export class StepsController {
  constructor(private readonly bodies: BodyReader) {}

  @Get()
  @Endpoint({
    access: 'reads',
    id: 'listGames',
    summary: 'List the games',
    replies: { 200: { description: 'The games.', type: GameListDto } },
  })
  games(): GameList {
    return listGames();
  }

  @Get(':game/init')
  @Endpoint({
    access: 'steps',
    id: 'initSteps',
    summary: 'Start a practice run',
    description: 'Nothing is stored. To be ranked, play a ticket’s seed and submit the actions.',
    path: STEPPING_GAME_PATH,
    query: InitQueryDto,
    replies: { 200: { description: 'The opening, with the rules.', type: FirstStepDto } },
  })
  init(@Req() request: FastifyRequest): FirstStep {
    const game = gameOf(request);
    const { seed, rulesVersion } = readQuery(InitQueryDto, request.query);
    return firstStep(game, seed, rulesVersion);
  }

  @Post(':game/action')
  @Endpoint({
    access: 'steps',
    id: 'step',
    summary: 'Take one action',
    description:
      'An action that is illegal now, or outside the grammar, gets 200 with `ok: false`.',
    path: STEPPING_GAME_PATH,
    body: ActionDto,
    replies: { 200: { description: 'The run after the action.', type: StepDto } },
    errors: ['invalid_state'],
  })
  async action(@Req() request: FastifyRequest): Promise<Step> {
    return nextStep(gameOf(request), await this.bodies.fields(request));
  }
}
