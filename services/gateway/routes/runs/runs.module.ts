import { Module } from '@nestjs/common';
import { GamesModule } from '../games/games.module';
import { FinishEventsController } from './finish-events.controller';
import { FinishLane } from './finish-lane';
import { FinishParser } from './finish-parser';
import { Finishes } from './finishes';
import { Replays } from './replays';
import { RunStandings } from './run-standings';
import { Runs } from './runs';
import { RunsController } from './runs.controller';
import { TicketsController } from './tickets.controller';

@Module({
  imports: [GamesModule],
  controllers: [RunsController, TicketsController, FinishEventsController],
  providers: [FinishLane, FinishParser, Finishes, Replays, RunStandings, Runs],
  exports: [Replays],
})
export class RunsModule {}
