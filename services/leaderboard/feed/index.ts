import { Module } from '@nestjs/common';
import { CatalogueModule } from '#catalogue';
import { LogReader } from '#event-store';
import { Database } from '#postgres';
import { FeedController } from './feed.controller';
import { History } from './history';
import { PublicEvents } from './public-events';
import { FeedPublisher } from './publisher';
import { FeedStream } from './stream';

/** It has a `Database`, and so a pool, of its own: no board read ever waits behind the feed or a webhook. */
@Module({
  imports: [CatalogueModule],
  controllers: [FeedController],
  providers: [Database, LogReader, History, PublicEvents, FeedStream, FeedPublisher],
  exports: [Database, History, PublicEvents, FeedPublisher],
})
export class FeedModule {}
