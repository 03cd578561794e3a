import { Module } from '@nestjs/common';
import { NameFilters } from '#event-store';
import { FeedModule } from '../feed';
import { Announcer } from './announcer';
import { Courier } from './courier';
import { Deliveries } from './deliveries';
import { Hooks } from './hooks';
import { Lookups } from './lookups';
import { Messages } from './messages';
import { Outbox } from './outbox';
import { WebhooksController } from './webhooks.controller';

/** The `Announcer` follows the log and fills the `Outbox`, which the `Courier` empties. */
@Module({
  imports: [FeedModule],
  controllers: [WebhooksController],
  providers: [Hooks, Deliveries, Outbox, Lookups, NameFilters, Messages, Announcer, Courier],
})
export class WebhooksModule {}
