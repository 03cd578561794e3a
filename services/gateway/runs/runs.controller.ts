import { Controller, Get, Post, Req, Res } from '@nestjs/common';
import { ApiHeader, ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { LIMITS, type AcceptedRun, type Replay, type Run, type Ticket } from '#contracts';
import { Host } from '#runtime';
import { requireGame } from '../catalogue';
import { Deadline } from '../deadline';
import { BodyReader } from '../http/body-reader';
import { Endpoint } from '../http/endpoint';
import { readBody } from '../http/input';
import { unwrap } from '../http/refused';
import { JSON_TYPE } from '../http/representation';
import { FinishParser } from './finish-parser';
import { RUN_PATH, runIdOf, runLocation } from './run-id';
import { Runs } from './runs';
import {
  AcceptedRunDto,
  FinishDto,
  FinishedRunDto,
  OpenRunDto,
  ReplayDto,
  RunDto,
  TicketDto,
} from './runs.dto';

const RESPOND_ASYNC = /(^|,)\s*respond-async\s*($|[,;])/i;

@ApiTags('Runs')
@Controller('api/runs')
export class RunsController {
  constructor(
    private readonly host: Host,
    private readonly bodies: BodyReader,
    private readonly parser: FinishParser,
    private readonly runs: Runs,
  ) {}

  @Post()
  @Endpoint({
    access: 'writes',
    id: 'openRun',
    summary: 'Open a run',
    description: 'Gives a single-use ticket with the seed to play. Keep the id to yourself.',
    body: OpenRunDto,
    optionalBody: true,
    replies: { 200: { description: 'The ticket.', type: TicketDto } },
    errors: ['not_found', 'unavailable'],
  })
  async open(@Req() request: FastifyRequest): Promise<Ticket> {
    const { game } = readBody(OpenRunDto, await this.bodies.fields(request));
    const ticket = await this.runs.open(requireGame(game).slug);
    request.runId = ticket.runId;
    return ticket;
  }

  @Post(':id/finish')
  @ApiHeader({
    name: 'Prefer',
    required: false,
    enum: ['respond-async'],
    description: 'Answer 202 as soon as the run is stored.',
  })
  @Endpoint({
    access: 'writes',
    id: 'finishRun',
    summary: 'Submit a run’s inputs',
    description:
      'The server replays the inputs against the ticket’s seed and ranks its own result. The same submission is safe to send again, even after the ticket has expired.',
    path: RUN_PATH,
    body: FinishDto,
    replies: {
      201: {
        description: 'Verified. Every later read includes the run.',
        type: FinishedRunDto,
        headers: ['Location'],
      },
      202: {
        description: 'Stored, and sure to be verified.',
        type: AcceptedRunDto,
        headers: ['Location'],
      },
    },
    errors: [
      'invalid_log',
      'player_banned',
      'ticket_used',
      'run_disqualified',
      'ticket_expired',
      'verification_failed',
      'unavailable',
      'verification_pending',
    ],
  })
  async finish(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const runId = runIdOf(request);
    const { deadline, game, finish } = await this.bodies.read(
      request,
      LIMITS.finishBodyBytes,
      async (body) => {
        const deadline = new Deadline();
        const ruleset = await this.runs.rulesetOf(runId, deadline);
        const finish = unwrap(await this.parser.parse(body, ruleset, deadline));
        return { deadline, game: ruleset.game, finish };
      },
    );
    const stored = await this.runs.submit({ runId, requestId: request.id, ...finish }, deadline);

    if (RESPOND_ASYNC.test(String(request.headers.prefer ?? ''))) {
      const accepted: AcceptedRun = { runId, status: 'pending' };
      reply.code(202).header('preference-applied', 'respond-async');
      return void reply.header('location', runLocation(runId)).send(accepted);
    }
    const finished = await this.runs.outcome(runId, game, stored, deadline);
    void reply.header('location', runLocation(runId)).type(JSON_TYPE).send(finished);
  }

  @Get(':id')
  @Endpoint({
    access: 'reads',
    id: 'getRun',
    summary: 'See how a run stands',
    path: RUN_PATH,
    replies: { 200: { description: 'The run.', type: RunDto } },
    errors: ['unavailable'],
  })
  run(@Req() request: FastifyRequest): Promise<Run> {
    return this.runs.describe(runIdOf(request));
  }

  @Get(':id/replay')
  @Endpoint({
    access: 'reads',
    id: 'getReplay',
    summary: 'Get a verified run’s inputs',
    description: 'Disqualified runs and those of banned players have none.',
    path: RUN_PATH,
    replies: { 200: { description: 'All that it takes to replay the run.', type: ReplayDto } },
    errors: ['unavailable'],
  })
  async replay(@Req() request: FastifyRequest): Promise<Replay> {
    const query = { runId: runIdOf(request), moderator: false };
    return unwrap(await this.host.bus.request('run-ticket.replay', query));
  }
}
