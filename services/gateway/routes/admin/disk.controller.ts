import { Body, Controller, Get, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { DiskUsage, PruneAct, PrunedStretch } from '#dto';
import { Bus } from '#messaging';
import { Endpoint } from '../../admission/endpoint';
import { ASK_ONCE } from '../../admission/fair-queue';
import { Caller, type Admin } from '../../auth/admins';
import { actorOf } from './act';

@ApiTags('Admin')
@Controller('api/admin')
export class DiskController {
  constructor(private readonly bus: Bus) {}

  @Get('disk')
  @Endpoint('viewer', 'Get what takes the disk, and how fast it grows', {
    replies: { 200: { description: 'The database’s parts.', type: DiskUsage } },
  })
  getDiskUsage(): Promise<DiskUsage> {
    return this.bus.request('run-ticket.disk', null);
  }

  @Post('prune')
  @Endpoint('owner', 'Delete old input logs', {
    description:
      'It is final, and changes no score. It keeps the logs of each player’s best and of the top on every all-time board, of entries in competitions, and of runs that are pending, failed, disqualified or a banned player’s. One request works for about a second.',
    replies: { 200: { description: 'What this request did.', type: PrunedStretch } },
  })
  pruneLogs(@Body() act: PruneAct, @Caller() admin: Admin): Promise<PrunedStretch> {
    return this.bus.request('run-ticket.prune', { ...act, actor: actorOf({ admin }) }, ASK_ONCE);
  }
}
