import { Controller, Post, Req } from '@nestjs/common';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { GAME_LIMITS } from '#contracts';
import { NewTicket, Ticket } from '#dto';
import { BodyReader } from '../../admission/body-reader';
import { Endpoint } from '../../admission/endpoint';
import { readOpenBody } from '../../admission/open-body';
import { Refused } from '../../http/refused';
import { requireOneOf } from '../../http/validation';
import { Games } from '../games/games';
import { Opens, type Opener } from './opener';
import { Runs } from './runs';

@ApiTags('Admin')
@Controller('api/admin/tickets')
export class TicketsController {
  constructor(
    private readonly bodies: BodyReader,
    private readonly games: Games,
    private readonly runs: Runs,
  ) {}

  @Post()
  @ApiBody({ type: NewTicket })
  @Endpoint('server', 'Open a run for a player, and vouch for its params', {
    description: 'Pass the ticket to the player’s client, which finishes it as any other.',
    replies: { 200: { description: 'The ticket.', type: Ticket } },
    errors: [
      'player_banned',
      'not_found',
      'client_outdated',
      'competition_closed',
      'no_attempts_left',
    ],
  })
  async openTicket(
    @Opens() { runId, requestId, idempotencyKey }: Opener,
    @Req() request: FastifyRequest,
  ): Promise<Ticket> {
    const { body, json } = await readOpenBody(
      this.bodies,
      request,
      NewTicket,
      'params',
      GAME_LIMITS.paramsBytes,
    );
    requireOneOf(body, ['playerId', 'subject']);
    if (json === undefined) throw new Refused('invalid_request', 'params is required');
    const { playerId, subject, ...asked } = body;
    const opener = { runId, requestId, idempotencyKey, playerId, subject };
    const ticket = await this.runs.open({ ...opener, ...this.games.playable(asked), params: json });
    return { ...ticket, params: JSON.parse(json) as unknown };
  }
}
