import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { STATS_LIMITS } from '#contracts';
import { Stats, StatsQuery } from '#dto';
import { Bus } from '#messaging';
import { Endpoint } from '../../admission/endpoint';
import { orRefuse } from '../../http/refused';
import { Games } from '../games/games';

const ONCE_AND_PATIENTLY = { withinMs: STATS_LIMITS.answerMs, attemptMs: STATS_LIMITS.answerMs };

@ApiTags('Admin')
@Controller('api/admin')
export class StatsController {
  constructor(
    private readonly bus: Bus,
    private readonly games: Games,
  ) {}

  @Get('stats')
  @Endpoint('viewer', 'Count players and runs by the day', {
    description: 'A player is who the boards say: an account, or an anonymous name in any case.',
    replies: { 200: { description: 'The stats.', type: Stats } },
    errors: ['not_found'],
    noDeadline: true,
  })
  async getStats(@Query() query: StatsQuery): Promise<Stats> {
    const asked = { ...query, mode: this.games.filter(query).mode };
    await this.games.requireMode(asked);
    return orRefuse(await this.bus.request('leaderboard.stats', asked, ONCE_AND_PATIENTLY));
  }
}
