import { Controller, Get, Param, Post, Query, Req } from '@nestjs/common';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { LIMITS } from '#contracts';
import { FirstStep, GameList, InitQuery, Step, StepBody } from '#dto';
import type { Game } from '#games';
import { ClientShare } from '../../admission/access';
import { BodyReader } from '../../admission/body-reader';
import { Endpoint } from '../../admission/endpoint';
import type { Share } from '../../admission/share';
import { parseFields } from '../../http/json-body';
import { orRefuse } from '../../http/refused';
import { NOT_MODIFIED, tagged, type CustomReply } from '../../http/replies';
import { GamePipe } from './game.pipe';
import { Games } from './games';
import { chargedStep, firstStep, nextStep } from './steps';

@ApiTags('Steps')
@Controller('api/games')
export class GamesController {
  private readonly listed: CustomReply;

  constructor(
    private readonly games: Games,
    private readonly bodies: BodyReader,
  ) {
    this.listed = tagged(games.list());
  }

  @Get()
  @Endpoint('reads', 'List the games, with their modes', {
    expensive: true,
    replies: {
      200: { description: 'The games.', type: GameList, headers: ['ETag'] },
      304: NOT_MODIFIED,
    },
  })
  listGames(): CustomReply {
    return this.listed;
  }

  @Get(':game/init')
  @Endpoint('steps', 'Start a practice run', {
    noDeadline: true,
    description: 'Nothing is stored. To be ranked, play a ticket’s seed and submit the actions.',
    replies: { 200: { description: 'The opening, with the rules.', type: FirstStep } },
  })
  initSteps(
    @Param('game', GamePipe) game: Game,
    @Query() query: InitQuery,
    @ClientShare() share: Share,
  ): Promise<FirstStep> {
    return chargedStep(share, () => firstStep(game, query));
  }

  @Post(':game/action')
  @ApiBody({ type: StepBody })
  @Endpoint('steps', 'Take one action', {
    noDeadline: true,
    description:
      'An action that is illegal now, or outside the grammar, gets 200 with `ok: false`.',
    replies: { 200: { description: 'The run after the action.', type: Step } },
    errors: ['invalid_state'],
  })
  step(@Req() { params, raw, share }: FastifyRequest<{ Params: { game: string } }>): Promise<Step> {
    const game = this.games.require(params.game);
    share.requireCredit();
    return this.bodies.read(raw, LIMITS.otherBodyBytes, (body) =>
      chargedStep(share, () => nextStep(game, orRefuse(parseFields(body))), body.length),
    );
  }
}
