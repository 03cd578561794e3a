import { Body, Controller, Get, Post, Query, Req, Res } from '@nestjs/common';
import { ApiBody, ApiExtension, ApiHeader, ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { STORED_BYTES } from '#contracts';
import { AcceptedRun, FinishBody, FinishedRun, OpenRun, Replay, Run, Ticket } from '#dto';
import { Budgets } from '../../admission/budgets';
import { Endpoint } from '../../admission/endpoint';
import { PlayerBudgets } from '../../admission/player-budgets';
import { Viewer, type Visitor } from '../../admission/viewer';
import { PlayerMaySignIn, SIGN_IN } from '../../auth/player.guard';
import { bearerOf } from '../../http/bearer';
import { Refused } from '../../http/refused';
import { NOT_MODIFIED, type CustomReply } from '../../http/replies';
import { RunId } from '../../http/run-id';
import { Games } from '../games/games';
import { FinishLane } from './finish-lane';
import { Opens, type Opener } from './opener';
import { Replays } from './replays';
import { Runs } from './runs';

@ApiTags('Runs')
@Controller('api/runs')
export class RunsController {
  constructor(
    private readonly games: Games,
    private readonly runs: Runs,
    private readonly lane: FinishLane,
    private readonly replays: Replays,
    private readonly budgets: Budgets,
    private readonly players: PlayerBudgets,
  ) {}

  @Post()
  @PlayerMaySignIn()
  @Endpoint('writes', 'Open a run', {
    description:
      'Gives a single-use ticket with the seed to play. Keep the id to yourself. A player’s token binds the ticket to their account. Each field may be in the body or in the query.',
    replies: { 200: { description: 'The ticket.', type: Ticket } },
    errors: [
      'player_banned',
      'not_found',
      'client_outdated',
      'forbidden',
      'competition_closed',
      'no_attempts_left',
    ],
  })
  async openRun(
    @Query() query: OpenRun,
    @Body() body: OpenRun,
    @Opens() opener: Opener,
    @Req() request: FastifyRequest,
  ): Promise<Ticket> {
    const course = this.games.playable(agreed(query, body));
    const ticket = await this.budgets.storage.spend(request, STORED_BYTES.ticket, () =>
      this.runs.open(Object.assign(opener, course)),
    );
    if (ticket.playerId) this.players.opened(request, bearerOf(request)!, ticket.runId);
    return ticket;
  }

  /** `FinishLane` answers it. A request comes this way only if its path is spelled oddly. */
  @Post(':id/finish')
  @ApiBody({ type: FinishBody })
  @ApiExtension(SIGN_IN, 'optional')
  @ApiHeader({
    name: 'Prefer',
    required: false,
    enum: ['return=minimal', 'respond-async'],
    description:
      '`return=minimal` leaves `scores` and `podium` out, which are most of the reply. `respond-async` answers 202 as soon as the run is stored.',
  })
  @Endpoint('writes', 'Submit a run’s inputs', {
    lane: true,
    description:
      'The server replays the inputs against the ticket’s seed and ranks its own result. The same submission is safe to send again, even after the ticket has expired. If the ticket has no player, a player’s token makes the run theirs. If a guest’s token was replaced after it opened the ticket, the new one is needed.',
    replies: {
      201: {
        description: 'Verified. Every later read includes the run.',
        type: FinishedRun,
        headers: ['Location'],
      },
      202: {
        description: 'Stored, and sure to be verified.',
        type: AcceptedRun,
        headers: ['Location'],
      },
    },
    errors: [
      'invalid_log',
      'player_banned',
      'forbidden',
      'ticket_used',
      'run_disqualified',
      'ticket_expired',
      'verification_failed',
      'run_rejected',
      'verification_pending',
    ],
  })
  finishRun(@Res() reply: FastifyReply): void {
    const { params, raw } = reply.request;
    this.lane.finish((params as { id: string }).id, raw, reply.hijack().raw);
  }

  @Get(':id')
  @Endpoint('reads', 'See how a run stands', {
    replies: { 200: { description: 'The run.', type: Run } },
  })
  getRun(@RunId() runId: string, @Viewer() visitor: Visitor): Promise<Run> {
    return this.runs.describe(runId, visitor);
  }

  @Get(':id/replay')
  @Endpoint('reads', 'Get a verified run’s inputs', {
    expensive: true,
    description:
      'Compressed for a client that takes gzip. Disqualified runs and those of banned players have none. Only its signed-in player gets that of an entry before its round closes, or of a game with `replays: "owner"`.',
    replies: {
      200: { description: 'All that it takes to replay the run.', type: Replay, headers: ['ETag'] },
      304: NOT_MODIFIED,
    },
    errors: ['replay_hidden', 'log_pruned'],
  })
  getReplay(@RunId() runId: string, @Viewer() visitor: Visitor): Promise<CustomReply> {
    return this.replays.forVisitor(runId, visitor);
  }
}

function agreed(query: OpenRun, body: OpenRun): OpenRun {
  for (const [field, value] of Object.entries(query)) {
    if ((body[field as keyof OpenRun] ?? value) === value) continue;
    throw new Refused('invalid_request', `${field} differs between the query and the body`);
  }
  return { ...query, ...body };
}
