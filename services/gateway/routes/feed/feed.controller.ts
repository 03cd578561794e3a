import { Controller, Get, Query, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { FeedPage, FeedQuery } from '#dto';
import { Endpoint } from '../../admission/endpoint';
import { Feed } from './feed';

@ApiTags('Admin')
@Controller('api/admin/feed')
export class FeedController {
  constructor(private readonly feed: Feed) {}

  @Get()
  @Endpoint('viewer', 'Read the feed of public events', {
    description:
      'The events of the stream `REPLAYBOARD_FEED`, back to the start of the log. It includes every act that was answered before this request began. `/api/asyncapi.json` describes each event.',
    replies: { 200: { description: 'One page.', type: FeedPage } },
    errors: ['log_restored'],
    noDeadline: true,
  })
  readFeed(@Query() query: FeedQuery, @Req() { socket }: FastifyRequest): Promise<FeedPage> {
    return this.feed.page(query, socket);
  }
}
