import { Controller, Get, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import type {
  AdminRunDetail,
  EventPage,
  ModerationPage,
  Overview,
  Replay,
  RunPage,
} from '#contracts';
import { Host } from '#runtime';
import { requireGame } from '../catalogue';
import { Endpoint } from '../http/endpoint';
import { readQuery } from '../http/input';
import { unwrap } from '../http/refused';
import { playerKey, visibleName } from '#names';
import { RUN_PATH, runIdOf } from '../runs/run-id';
import { ReplayDto } from '../runs/runs.dto';
import {
  EVENT_PAGE_ITEMS,
  EventQueryDto,
  PAGE_ITEMS,
  PageQueryDto,
  RunSearchDto,
} from './admin-input.dto';
import {
  AdminRunDetailDto,
  EventPageDto,
  ModerationPageDto,
  OverviewDto,
  RunPageDto,
} from './admin-output.dto';
import { readEventPage } from './log-reader';
import { gatherOverview } from './overview';

@ApiTags('Admin')
@Controller('api/admin')
export class InspectionController {
  constructor(private readonly host: Host) {}

  @Get('overview')
  @Endpoint({
    access: 'admin',
    id: 'getOverview',
    summary: 'See rates, backlog, lag and verifiers',
    description: 'A section is null while the service that knows it is out of reach.',
    replies: { 200: { description: 'The overview.', type: OverviewDto } },
  })
  overview(): Promise<Overview> {
    return gatherOverview(this.host);
  }

  @Get('runs')
  @Endpoint({
    access: 'admin',
    id: 'searchRuns',
    summary: 'Search runs',
    description: 'A page may be short, or empty, and still have a `nextBefore`.',
    query: RunSearchDto,
    replies: { 200: { description: 'The runs found.', type: RunPageDto } },
    errors: ['not_found'],
  })
  async search(@Req() request: FastifyRequest): Promise<RunPage> {
    const search = readQuery(RunSearchDto, request.query);
    const { game, status, flag, rescored, before, limit = PAGE_ITEMS } = search;
    if (game !== undefined) requireGame(game);
    const fragment = visibleName(search.name ?? '');
    const name = fragment && playerKey(fragment);

    if (status !== 'open' && status !== 'expired') {
      return this.host.bus.request('leaderboard.search', { ...search, name, limit });
    }
    // An unused ticket has no name, flag or score to match.
    if (name || flag || rescored) return { runs: [], nextBefore: null };
    return this.host.bus.request('run-ticket.unused', { game, status, before, limit });
  }

  @Get('runs/:id')
  @Endpoint({
    access: 'admin',
    id: 'inspectRun',
    summary: 'See one run with its events',
    path: RUN_PATH,
    replies: { 200: { description: 'The run.', type: AdminRunDetailDto } },
  })
  async run(@Req() request: FastifyRequest): Promise<AdminRunDetail> {
    return unwrap(await this.host.bus.request('run-ticket.detail', { runId: runIdOf(request) }));
  }

  @Get('runs/:id/replay')
  @Endpoint({
    access: 'admin',
    id: 'inspectReplay',
    summary: 'Get a run’s inputs, even if it is disqualified or banned',
    path: RUN_PATH,
    replies: { 200: { description: 'All that it takes to replay the run.', type: ReplayDto } },
  })
  async replay(@Req() request: FastifyRequest): Promise<Replay> {
    const query = { runId: runIdOf(request), moderator: true };
    return unwrap(await this.host.bus.request('run-ticket.replay', query));
  }

  @Get('events')
  @Endpoint({
    access: 'admin',
    id: 'listEvents',
    summary: 'Read the log in order',
    description: 'A page stops early at about 8 MiB, so only an empty one marks the end.',
    query: EventQueryDto,
    replies: { 200: { description: 'The events.', type: EventPageDto } },
  })
  async events(@Req() request: FastifyRequest): Promise<EventPage> {
    const { after = 0, limit = EVENT_PAGE_ITEMS } = readQuery(EventQueryDto, request.query);
    return { events: await readEventPage(this.host.bus, after, limit) };
  }

  @Get('moderation')
  @Endpoint({
    access: 'admin',
    id: 'listModeration',
    summary: 'Read the history of moderation',
    query: PageQueryDto,
    replies: { 200: { description: 'Moderation events, newest first.', type: ModerationPageDto } },
  })
  history(@Req() request: FastifyRequest): Promise<ModerationPage> {
    const { before, limit = PAGE_ITEMS } = readQuery(PageQueryDto, request.query);
    return this.host.bus.request('run-ticket.history', { before, limit });
  }
}
