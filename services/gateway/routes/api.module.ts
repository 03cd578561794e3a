import { Module } from '@nestjs/common';
import { AdmissionModule } from '../admission/admission.module';
import { AccountsModule } from './accounts/accounts.module';
import { AdminModule } from './admin/admin.module';
import { BoardsModule } from './boards/boards.module';
import { CompetitionsModule } from './competitions/competitions.module';
import { FeedModule } from './feed/feed.module';
import { GamesModule } from './games/games.module';
import { HealthModule } from './health/health.module';
import { LiveModule } from './live/live.module';
import { ModesModule } from './modes/modes.module';
import { RunsModule } from './runs/runs.module';
import { WebhooksModule } from './webhooks/webhooks.module';

/** The routes that the OpenAPI document describes. */
@Module({
  imports: [
    AdmissionModule,
    RunsModule,
    LiveModule,
    BoardsModule,
    CompetitionsModule,
    AccountsModule,
    GamesModule,
    ModesModule,
    HealthModule,
    AdminModule,
    WebhooksModule,
    FeedModule,
  ],
})
export class ApiModule {}
