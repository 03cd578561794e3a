import { Controller } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { EVENTS_SUBJECT, type BodyOf, type LoggedEvent, type ReplyOf } from '#contracts';
import { Answers } from '#messaging';
import { Database } from '#postgres';
import { Host } from '#runtime';
import { Activity } from './projection/activity';
import { Generations } from './projection/generations';
import { Projector } from './projection/projector';
import { Rebuilder } from './projection/rebuilder';
import { BoardPages } from './reads/board-pages';
import { PlayerPages } from './reads/player-pages';
import { RunSearch } from './reads/run-search';
import { RunStandings } from './reads/run-standings';

const REACH_MS = 1000;

@Controller()
export class LeaderboardController {
  constructor(
    private readonly host: Host,
    private readonly database: Database,
    private readonly projector: Projector,
    private readonly rebuilder: Rebuilder,
    private readonly generations: Generations,
    private readonly activity: Activity,
    private readonly pages: BoardPages,
    private readonly players: PlayerPages,
    private readonly runs: RunStandings,
    private readonly runSearch: RunSearch,
  ) {}

  @EventPattern(EVENTS_SUBJECT)
  hear(events: LoggedEvent[]): void {
    this.projector.hear(events);
    this.rebuilder.hear(events);
  }

  @Answers('leaderboard.boards')
  boards(queries: BodyOf<'leaderboard.boards'>): Promise<ReplyOf<'leaderboard.boards'>> {
    return this.pages.boards(queries);
  }

  @Answers('leaderboard.around')
  around(queries: BodyOf<'leaderboard.around'>): Promise<ReplyOf<'leaderboard.around'>> {
    return this.pages.around(queries);
  }

  @Answers('leaderboard.player')
  player({ player }: BodyOf<'leaderboard.player'>): Promise<ReplyOf<'leaderboard.player'>> {
    return this.players.of(player);
  }

  @Answers('leaderboard.standings')
  standings({
    runs,
    wait,
  }: BodyOf<'leaderboard.standings'>): Promise<ReplyOf<'leaderboard.standings'>> {
    return this.runs.of(runs, wait);
  }

  @Answers('leaderboard.reached')
  reached({ position }: BodyOf<'leaderboard.reached'>): Promise<ReplyOf<'leaderboard.reached'>> {
    return this.projector.reach(position, REACH_MS);
  }

  @Answers('leaderboard.search')
  search(search: BodyOf<'leaderboard.search'>): Promise<ReplyOf<'leaderboard.search'>> {
    return this.runSearch.find(search);
  }

  @Answers('leaderboard.rebuild')
  rebuild(): Promise<ReplyOf<'leaderboard.rebuild'>> {
    return this.generations.begin(this.host.now());
  }

  @Answers('leaderboard.overview')
  async overview(): Promise<ReplyOf<'leaderboard.overview'>> {
    await this.projector.storeWhatIsHeard();
    const { generation, position: checkpoint } = this.projector.rankings;
    const rebuild = await this.generations.progress(generation);
    return { generation, checkpoint, rebuild, activity: this.activity.samples() };
  }

  @Answers('leaderboard.ping')
  async ping(): Promise<ReplyOf<'leaderboard.ping'>> {
    return { postgres: await this.database.isUp() };
  }
}
