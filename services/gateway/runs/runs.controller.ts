import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Me } from '#contracts';
import { OpenRun, Replay, Run, Ticket } from '#dto';
import { Player, PlayerMaySignIn } from '../accounts/player.guard';
import { Games } from '../games/games';
import { Endpoint } from '../http/endpoint';
import { Refused } from '../http/refused';
import { compressed, NOT_MODIFIED, type CustomReply } from '../http/replies';
import { RequestId } from '../http/request-id';
import { NewRunId, RunId } from './run-id';
import { Runs } from './runs';

/** The finish is in shortcuts.controller.ts. */
@ApiTags('Runs')
@Controller('api/runs')
export class RunsController {
  constructor(
    private readonly games: Games,
    private readonly runs: Runs,
  ) {}

  @Post()
  @PlayerMaySignIn()
  @Endpoint({
    access: 'writes',
    id: 'openRun',
    summary: 'Open a run',
    description:
      'Gives a single-use ticket with the seed to play. Keep the id to yourself. A player’s token binds the ticket to their account. Each field may be in the body or in the query.',
    replies: { 200: { description: 'The ticket.', type: Ticket } },
    errors: ['player_banned', 'not_found', 'client_outdated'],
  })
  open(
    @Query() query: OpenRun,
    @Body() body: OpenRun,
    @NewRunId() runId: string,
    @RequestId() requestId: string,
    @Player() player?: Me,
  ): Promise<Ticket> {
    const course = this.games.playable(agreed(query, body));
    return this.runs.open({ runId, requestId, ...course, playerId: player?.playerId });
  }

  @Get(':id')
  @Endpoint({
    access: 'reads',
    id: 'getRun',
    summary: 'See how a run stands',
    replies: { 200: { description: 'The run.', type: Run } },
    errors: ['unavailable'],
  })
  run(@RunId() runId: string): Promise<Run> {
    return this.runs.describe(runId);
  }

  @Get(':id/replay')
  @Endpoint({
    access: 'reads',
    id: 'getReplay',
    summary: 'Get a verified run’s inputs',
    description:
      'Compressed for a client that takes gzip. Disqualified runs and those of banned players have none.',
    replies: {
      200: { description: 'All that it takes to replay the run.', type: Replay, headers: ['ETag'] },
      304: NOT_MODIFIED,
    },
    errors: ['unavailable'],
  })
  async replay(@RunId() runId: string): Promise<CustomReply> {
    return compressed(await this.runs.replay(runId, { moderator: false }));
  }
}

function agreed(query: OpenRun, body: OpenRun): OpenRun {
  for (const [field, value] of Object.entries(query)) {
    if ((body[field as keyof OpenRun] ?? value) === value) continue;
    throw new Refused('invalid_request', `${field} differs between the query and the body`);
  }
  return { ...query, ...body };
}
