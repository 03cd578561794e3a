import { Module } from '@nestjs/common';
import { CatalogueModule } from '#catalogue';
import {
  BatchedLog,
  CommandHandler,
  EventStore,
  FirstAnswers,
  LogReader,
  NameFilters,
} from '#event-store';
import { Bus, JobQueue } from '#messaging';
import { Database, QueryDatabase } from '#postgres';
import { Host, Log, Settings, startMicroservice, type Start } from '#runtime';
import { Accounts } from './commands/accounts';
import { Erasures } from './commands/erasures';
import { LargeErasures } from './commands/large-erasures';
import { LatestTokens } from './commands/latest-tokens';
import { Moderation } from './commands/moderation';
import { Organiser } from './commands/organiser';
import { Runs } from './commands/runs';
import { Tickets } from './commands/tickets';
import { BoardsController } from './controllers/boards.controller';
import { BroadcastsController } from './controllers/broadcasts.controller';
import { CompetitionsController } from './controllers/competitions.controller';
import { DiskController } from './controllers/disk.controller';
import { FinishesController } from './controllers/finishes.controller';
import { ModerationController } from './controllers/moderation.controller';
import { ModesController } from './controllers/modes.controller';
import { PlayersController } from './controllers/players.controller';
import { RunsController } from './controllers/runs.controller';
import { WebhooksController } from './controllers/webhooks.controller';
import { Backlog } from './delivery/backlog';
import { Jobs } from './delivery/jobs';
import { Reconciler } from './delivery/reconciler';
import { WorkOwed } from './delivery/work-owed';
import { DiskGauges } from './health/disk-gauges';
import { Journal } from './journal/journal';
import { Archive } from './log/archive';
import { Broadcaster } from './log/broadcaster';
import { Followers } from './log/followers';
import { KeyedHash } from './log/keyed-hash';
import { Tables } from './log/tables';
import { CopyFinder } from './processes/copy-finder';
import { Pruner } from './processes/pruner';
import { Reverifier } from './processes/reverifier';
import { RoundKeeper } from './processes/round-keeper';
import { RulesRecorder } from './processes/rules-recorder';
import { StoredNames } from './processes/stored-names';
import { AccountExport } from './queries/account-export';
import { Agenda } from './queries/agenda';
import { Competitions } from './queries/competitions';
import { Inspection } from './queries/inspection';
import { Modes } from './queries/modes';
import { PlayerRuns } from './queries/player-runs';
import { RunLookup } from './queries/run-lookup';

@Module({
  imports: [CatalogueModule],
  controllers: [
    FinishesController,
    RunsController,
    ModesController,
    WebhooksController,
    BoardsController,
    PlayersController,
    DiskController,
    ModerationController,
    CompetitionsController,
    BroadcastsController,
  ],
  providers: [
    ...[
      Database,
      QueryDatabase,
      Tables,
      LogReader,
      BatchedLog,
      EventStore,
      Broadcaster,
      Archive,
      CommandHandler,
    ],
    ...[RulesRecorder, DiskGauges],
    ...[FirstAnswers, Journal, Followers, KeyedHash],
    ...[Runs, Tickets, Modes, RunLookup, CopyFinder],
    ...[Agenda, Competitions, Organiser, RoundKeeper],
    ...[Accounts, AccountExport, LatestTokens, NameFilters, StoredNames],
    ...[Erasures, LargeErasures, PlayerRuns],
    ...[Moderation, Inspection, Reverifier, Pruner],
    ...[WorkOwed, Backlog, Jobs, Reconciler],
    {
      provide: JobQueue,
      inject: [Bus, Settings, Log],
      useFactory: (bus: Bus, { natsReplicas }: Settings, log: Log) =>
        new JobQueue(bus, natsReplicas, log),
    },
  ],
})
class RunTicketModule {}

export const start: Start = (settings, substitutes = {}) =>
  startMicroservice(new Host('run-ticket', settings, substitutes), RunTicketModule);
