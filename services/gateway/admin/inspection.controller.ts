import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { LIMITS } from '#contracts';
import {
  AdminReplay,
  AdminRunDetail,
  BanPage,
  EventPage,
  EventQuery,
  HistoryQuery,
  ModerationPage,
  Overview,
  PageQuery,
  RunPage,
  RunSearch,
} from '#dto';
import { Bus } from '#messaging';
import { Endpoint } from '../http/endpoint';
import { orRefuse } from '../http/refused';
import { Replays } from '../runs/replays';
import { RunId } from '../runs/run-id';
import { Exports } from './exports';
import { Overviews } from './overviews';
import { RunFinder } from './run-finder';

@ApiTags('Admin')
@Controller('api/admin')
export class InspectionController {
  constructor(
    private readonly bus: Bus,
    private readonly overviews: Overviews,
    private readonly finder: RunFinder,
    private readonly replays: Replays,
    private readonly exports: Exports,
  ) {}

  @Get('overview')
  @Endpoint({
    access: 'admin',
    id: 'getOverview',
    summary: 'See rates, backlog, lag and verifiers',
    description: 'A section is null while the service that knows it, or Postgres, is out of reach.',
    replies: { 200: { description: 'The overview.', type: Overview } },
  })
  overview(): Promise<Overview> {
    return this.overviews.gather();
  }

  @Get('runs')
  @Endpoint({
    access: 'admin',
    id: 'searchRuns',
    summary: 'Search runs',
    description: 'A page may be short, or empty, and still have a `nextCursor`.',
    replies: { 200: { description: 'The runs found.', type: RunPage } },
    errors: ['not_found'],
  })
  search(@Query() search: RunSearch): Promise<RunPage> {
    return this.finder.search(search);
  }

  @Get('runs/:id')
  @Endpoint({
    access: 'admin',
    id: 'inspectRun',
    summary: 'See one run with its events',
    replies: { 200: { description: 'The run.', type: AdminRunDetail } },
  })
  async run(@RunId() runId: string): Promise<AdminRunDetail> {
    return orRefuse(await this.bus.request('run-ticket.detail', { runId }));
  }

  @Get('runs/:id/replay')
  @Endpoint({
    access: 'admin',
    id: 'inspectReplay',
    summary: 'Get the inputs of any submitted run',
    replies: { 200: { description: 'All that it takes to replay the run.', type: AdminReplay } },
  })
  replay(@RunId() runId: string): Promise<AdminReplay> {
    return this.replays.forModerator(runId);
  }

  @Get('events')
  @Endpoint({
    access: 'admin',
    id: 'listEvents',
    summary: 'Read the log in order',
    description: 'A page stops early at about 8 MiB, so only an empty one marks the end.',
    replies: { 200: { description: 'The events.', type: EventPage } },
  })
  events(@Query() query: EventQuery): Promise<EventPage> {
    return this.exports.eventPage(query);
  }

  @Get('moderation')
  @Endpoint({
    access: 'admin',
    id: 'listModeration',
    summary: 'Read the history of moderation',
    replies: { 200: { description: 'Moderation events, newest first.', type: ModerationPage } },
  })
  history(@Query() query: HistoryQuery): Promise<ModerationPage> {
    const only = query.parts === false ? 'whole-acts' : undefined;
    return this.bus.request('run-ticket.history', { ...paged(query), only });
  }

  @Get('bans')
  @Endpoint({
    access: 'admin',
    id: 'listBans',
    summary: 'List who is banned now, by whom and why',
    replies: { 200: { description: 'The bans.', type: BanPage } },
  })
  bans(@Query() query: PageQuery): Promise<BanPage> {
    return this.bus.request('run-ticket.bans', paged(query));
  }

  @Get('erasures')
  @Endpoint({
    access: 'admin',
    id: 'listErasures',
    summary: 'List the erasures',
    description: 'Each has the `playerId` or `runId` by which to erase again after a restore.',
    replies: { 200: { description: '`PlayerErased` events, newest first.', type: ModerationPage } },
  })
  erasures(@Query() query: PageQuery): Promise<ModerationPage> {
    return this.bus.request('run-ticket.history', { ...paged(query), only: 'erasures' });
  }
}

function paged({ before, limit = LIMITS.listItems }: PageQuery): PageQuery & { limit: number } {
  return { before, limit };
}
