import { Module } from '@nestjs/common';
import { APP_FILTER, APP_PIPE } from '@nestjs/core';
import { Accounts } from './accounts/accounts';
import { AccountsController } from './accounts/accounts.controller';
import { SignIn } from './accounts/sign-in';
import { BulkActs } from './admin/bulk-acts';
import { ChecksController } from './admin/checks.controller';
import { Exports } from './admin/exports';
import { ExportsController } from './admin/exports.controller';
import { InspectionController } from './admin/inspection.controller';
import { MaintenanceController } from './admin/maintenance.controller';
import { ModerationController } from './admin/moderation.controller';
import { Moderator } from './admin/moderator';
import { Overviews } from './admin/overviews';
import { OwnerSecrets } from './admin/owner-secrets';
import { PlayerActs } from './admin/player-acts';
import { PlayersController } from './admin/players.controller';
import { RunFinder } from './admin/run-finder';
import { BoardCache } from './boards/board-cache';
import { Boards } from './boards/boards';
import { BoardsController } from './boards/boards.controller';
import { LiveBoards } from './boards/live-boards';
import { Competitions } from './competitions/competitions';
import { CompetitionsController } from './competitions/competitions.controller';
import { Organiser } from './competitions/organiser';
import { OrganiserController } from './competitions/organiser.controller';
import { Games } from './games/games';
import { GamesController } from './games/games.controller';
import { HealthController } from './health/health.controller';
import { ReadinessCheck } from './health/readiness-check';
import { Gatekeeper } from './http/gatekeeper';
import { InputPipe } from './http/input.pipe';
import { ProblemFilter } from './http/problem.filter';
import { HTTP_PROVIDERS } from './http/providers';
import { CheckpointsController } from './live/checkpoints.controller';
import { ReviewController } from './review/review.controller';
import { Reviews } from './review/reviews';
import { FinishParser } from './runs/finish-parser';
import { Replays } from './runs/replays';
import { RunStandings } from './runs/run-standings';
import { Runs } from './runs/runs';
import { RunsController } from './runs/runs.controller';
import { ShortcutsController } from './shortcuts/shortcuts.controller';
import { Webhooks } from './webhooks/webhooks';
import { WebhooksController } from './webhooks/webhooks.controller';

/** The routes that the OpenAPI document describes. */
@Module({
  controllers: [
    RunsController,
    CheckpointsController,
    ShortcutsController,
    BoardsController,
    CompetitionsController,
    AccountsController,
    GamesController,
    HealthController,
    InspectionController,
    ModerationController,
    ReviewController,
    PlayersController,
    OrganiserController,
    MaintenanceController,
    ChecksController,
    ExportsController,
    WebhooksController,
  ],
  providers: [
    { provide: APP_PIPE, useClass: InputPipe },
    { provide: APP_FILTER, useClass: ProblemFilter },
    ...HTTP_PROVIDERS,
    ...[Games, ReadinessCheck],
    ...[Runs, RunStandings, FinishParser, Replays],
    ...[Competitions, Organiser],
    ...[Boards, BoardCache, LiveBoards],
    ...[Accounts, SignIn],
    ...[Moderator, PlayerActs, BulkActs, RunFinder, Overviews, Exports, Reviews, Webhooks],
    OwnerSecrets,
  ],
  exports: [Gatekeeper, Games],
})
export class ApiModule {}
