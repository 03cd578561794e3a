import { Module, type Provider } from '@nestjs/common';
import { Catalogue, CatalogueModule } from '#catalogue';
import { assertRecordedRules, LogReader, NameFilters } from '#event-store';
import { Database, QueryDatabase } from '#postgres';
import { Host, Lifecycle, startMicroservice, type Start } from '#runtime';
import { CheckModule } from './check';
import { FeedModule } from './feed';
import { BoardSnapshots } from './feed/snapshots';
import { FinishesController } from './finishes.controller';
import { LeaderboardController } from './leaderboard.controller';
import { Activity } from './projections/activity';
import { Generations } from './projections/generations';
import { Projector } from './projections/projector';
import { Rebuilder } from './projections/rebuilder';
import { Snapshotter } from './projections/snapshotter';
import { Store } from './projections/store';
import { AdminTables, Tables } from './projections/tables';
import { BoardPages } from './reads/board-pages';
import { BoardSummaries } from './reads/board-summaries';
import { KeptLogs } from './reads/kept-logs';
import { NameReviews } from './reads/name-reviews';
import { Overview } from './reads/overview';
import { PlayerPages } from './reads/player-pages';
import { PlayerSearch } from './reads/player-search';
import { PodiumPages } from './reads/podium-pages';
import { ReviewQueue } from './reads/review-queue';
import { RunSearch } from './reads/run-search';
import { RunStandings } from './reads/run-standings';
import { StatsReader } from './reads/stats';
import { SumPages } from './reads/sum-pages';
import { WebhooksModule } from './webhooks';

/** Nest awaits a factory before it starts any provider, so nothing is ranked in a wrong order first. */
const OrderCheck: Provider = {
  provide: 'OrderCheck',
  inject: [Catalogue, Database, Lifecycle],
  useFactory: ({ games }: Catalogue, database: Database, lifecycle: Lifecycle) =>
    assertRecordedRules(games, database, lifecycle),
};

const STORAGE = [Database, QueryDatabase, Tables, AdminTables, LogReader, Store, OrderCheck];
const PROJECTION = [Projector, Activity, Generations, Rebuilder, Snapshotter];
const READS = [PlayerPages, PodiumPages, SumPages, BoardSummaries, BoardSnapshots];
const ADMIN_READS = [RunSearch, PlayerSearch, ReviewQueue, NameReviews, Overview, StatsReader];

@Module({
  imports: [CatalogueModule, FeedModule, WebhooksModule, CheckModule],
  controllers: [LeaderboardController, FinishesController, KeptLogs, ...READS, ...ADMIN_READS],
  providers: [...STORAGE, ...PROJECTION, BoardPages, RunStandings, NameFilters],
})
class LeaderboardModule {}

export const start: Start = (settings, substitutes = {}) =>
  startMicroservice(new Host('leaderboard', settings, substitutes), LeaderboardModule);
