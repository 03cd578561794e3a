import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { LIMITS, type BodyOf } from '#contracts';
import {
  AdminIdentity,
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
import { ClientShare } from '../../admission/access';
import { Endpoint } from '../../admission/endpoint';
import type { Share } from '../../admission/share';
import { Caller, type Admin } from '../../auth/admins';
import { orRefuse } from '../../http/refused';
import { RunId } from '../../http/run-id';
import { Replays } from '../runs/replays';
import { Exports } from './exports';
import { Overviews } from './overviews';
import { OwnerSecrets } from './owner-secrets';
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
    private readonly secrets: OwnerSecrets,
  ) {}

  @Get('me')
  @Endpoint('viewer', 'See whose token this is', {
    replies: { 200: { description: 'Its name and role.', type: AdminIdentity } },
  })
  getAdmin(@Caller() { name, role }: Admin): AdminIdentity {
    return { name, role };
  }

  @Get('overview')
  @Endpoint('viewer', 'See rates, backlog, lag and verifiers', {
    description: 'A section is null while the service that knows it, or Postgres, is out of reach.',
    replies: { 200: { description: 'The overview.', type: Overview } },
  })
  getOverview(): Promise<Overview> {
    return this.overviews.gather();
  }

  @Get('runs')
  @Endpoint('viewer', 'Search runs', {
    description:
      'A page may be short, or empty, and still have a `nextCursor`. Only an owner may ask for the status `open`.',
    replies: { 200: { description: 'The runs found.', type: RunPage } },
    errors: ['not_found', 'forbidden'],
  })
  searchRuns(@Query() search: RunSearch, @Caller() admin: Admin): Promise<RunPage> {
    this.secrets.guardSearch(admin, search);
    return this.finder.search(search);
  }

  @Get('runs/:id')
  @Endpoint('viewer', 'See one run with its events', {
    description: 'Only an owner may see an open ticket.',
    replies: { 200: { description: 'The run.', type: AdminRunDetail } },
    errors: ['forbidden'],
  })
  async inspectRun(@RunId() runId: string, @Caller() admin: Admin): Promise<AdminRunDetail> {
    const detail = orRefuse(await this.bus.request('run-ticket.detail', { runId }));
    return this.secrets.detailFor(admin, detail);
  }

  @Get('runs/:id/replay')
  @Endpoint('viewer', 'Get the inputs of any submitted run', {
    description: 'Only an owner gets those of an entry before its round closes.',
    replies: { 200: { description: 'All that it takes to replay the run.', type: AdminReplay } },
    errors: ['replay_hidden', 'log_pruned'],
  })
  async inspectReplay(
    @RunId() runId: string,
    @Caller() admin: Admin,
    @ClientShare() share: Share,
  ): Promise<AdminReplay> {
    const replay = await this.replays.forModerator(runId, share);
    await this.secrets.guardReplay(admin, runId);
    return replay;
  }

  @Get('events')
  @Endpoint('viewer', 'Read the log in order', {
    description: 'A page stops early at about 8 MiB, so only an empty one marks the end.',
    replies: { 200: { description: 'The events.', type: EventPage } },
  })
  listEvents(@Query() query: EventQuery, @Caller() admin: Admin): Promise<EventPage> {
    return this.exports.eventPage(query, admin);
  }

  @Get('moderation')
  @Endpoint('viewer', 'Read the history of moderation', {
    replies: { 200: { description: 'Moderation events, newest first.', type: ModerationPage } },
  })
  listModeration(@Query() query: HistoryQuery, @Caller() admin: Admin): Promise<ModerationPage> {
    const only = query.parts === false ? 'whole-acts' : undefined;
    return this.historyFor(admin, { ...paged(query), only });
  }

  @Get('bans')
  @Endpoint('viewer', 'List who is banned now, by whom and why', {
    replies: { 200: { description: 'The bans.', type: BanPage } },
  })
  listBans(@Query() query: PageQuery): Promise<BanPage> {
    return this.bus.request('run-ticket.bans', paged(query));
  }

  @Get('erasures')
  @Endpoint('viewer', 'List the erasures', {
    description: 'Each has the `playerId` or `runId` by which to erase again after a restore.',
    replies: { 200: { description: '`PlayerErased` events, newest first.', type: ModerationPage } },
  })
  listErasures(@Query() query: PageQuery, @Caller() admin: Admin): Promise<ModerationPage> {
    return this.historyFor(admin, { ...paged(query), only: 'erasures' });
  }

  private async historyFor(
    admin: Admin,
    asked: BodyOf<'run-ticket.history'>,
  ): Promise<ModerationPage> {
    const page = await this.bus.request('run-ticket.history', asked);
    return { ...page, events: await this.secrets.eventsFor(admin, page.events) };
  }
}

function paged({ before, limit = LIMITS.listItems }: PageQuery): PageQuery & { limit: number } {
  return { before, limit };
}
