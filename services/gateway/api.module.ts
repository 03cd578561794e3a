import { Module } from '@nestjs/common';
import { ExportsController } from './admin/exports.controller';
import { InspectionController } from './admin/inspection.controller';
import { ModerationController } from './admin/moderation.controller';
import { Moderator } from './admin/moderator';
import { BoardCache } from './boards/board-cache';
import { BoardsController } from './boards/boards.controller';
import { LiveBoards } from './boards/live-boards';
import { HealthController } from './health/health.controller';
import { BodyReader } from './http/body-reader';
import { FinishParser } from './runs/finish-parser';
import { Runs } from './runs/runs';
import { RunsController } from './runs/runs.controller';
import { StepsController } from './steps/steps.controller';

/** The routes that the OpenAPI document describes. */
@Module({
  controllers: [
    RunsController,
    BoardsController,
    StepsController,
    HealthController,
    InspectionController,
    ModerationController,
    ExportsController,
  ],
  providers: [BodyReader, FinishParser, Runs, BoardCache, LiveBoards, Moderator],
})
export class ApiModule {}
