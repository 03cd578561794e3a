import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Competition, CompetitionList, CompetitionQuery, RoundQuery } from '#dto';
import { Endpoint } from '../../admission/endpoint';
import { Viewer, type Visitor } from '../../admission/viewer';
import { NOT_MODIFIED, tagged, type CustomReply } from '../../http/replies';
import { Slug } from '../../http/slug';
import { Competitions } from './competitions';

/** A cache would show one player's attempts to another, and an old `now`. A program may still hold a copy. */
const UNCACHED = { cacheControl: 'no-store' };

@ApiTags('Competitions')
@Controller('api/competitions')
export class CompetitionsController {
  constructor(private readonly competitions: Competitions) {}

  @Get()
  @Endpoint('reads', 'List the competitions', {
    expensive: true,
    description:
      'With a player’s token, each has `attemptsLeft` where attempts are limited. The ETag leaves out `now`.',
    replies: {
      200: { description: 'One page.', type: CompetitionList, headers: ['ETag'] },
      304: NOT_MODIFIED,
    },
    errors: ['not_found'],
  })
  async listCompetitions(
    @Query() query: CompetitionQuery,
    @Viewer() visitor: Visitor,
  ): Promise<CustomReply> {
    const list = await this.competitions.list(query, visitor);
    return tagged(list, { ...UNCACHED, of: { ...list, now: undefined } });
  }

  @Get(':slug')
  @Endpoint('reads', 'See one round of a competition', {
    description: 'Enter with `POST /api/runs`. Its board is `GET /api/scores?competition=`.',
    replies: {
      200: { description: 'The competition.', type: Competition, headers: ['ETag'] },
      304: NOT_MODIFIED,
    },
  })
  async getCompetition(
    @Slug() slug: string,
    @Query() { round }: RoundQuery,
    @Viewer() visitor: Visitor,
  ): Promise<CustomReply> {
    return tagged(await this.competitions.describe(slug, round, visitor), UNCACHED);
  }
}
