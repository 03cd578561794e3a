import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module';
import { GamesModule } from '../games/games.module';
import { HealthModule } from '../health/health.module';
import { RunsModule } from '../runs/runs.module';
import { BulkActs } from './bulk-acts';
import { ChecksController } from './checks.controller';
import { DiskController } from './disk.controller';
import { Exports } from './exports';
import { ExportsController } from './exports.controller';
import { InspectionController } from './inspection.controller';
import { MaintenanceController } from './maintenance.controller';
import { ModerationController } from './moderation.controller';
import { Moderator } from './moderator';
import { NamesController } from './names.controller';
import { Overviews } from './overviews';
import { OwnerSecrets } from './owner-secrets';
import { PlayerActs } from './player-acts';
import { PlayersController } from './players.controller';
import { ReviewController } from './review.controller';
import { Reviews } from './reviews';
import { RunFinder } from './run-finder';
import { StatsController } from './stats.controller';
import { SummedBoardsController } from './summed-boards.controller';

@Module({
  imports: [BoardsModule, GamesModule, HealthModule, RunsModule],
  controllers: [
    ChecksController,
    DiskController,
    ExportsController,
    InspectionController,
    MaintenanceController,
    ModerationController,
    NamesController,
    PlayersController,
    ReviewController,
    StatsController,
    SummedBoardsController,
  ],
  providers: [
    BulkActs,
    Exports,
    Moderator,
    Overviews,
    OwnerSecrets,
    PlayerActs,
    Reviews,
    RunFinder,
  ],
  exports: [OwnerSecrets, PlayerActs],
})
export class AdminModule {}
