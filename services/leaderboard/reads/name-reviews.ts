import { Controller } from '@nestjs/common';
import { NAME_LIMITS, playerIdOf, type BodyOf, type HiddenName, type ReplyOf } from '#contracts';
import { NameFilters } from '#event-store';
import { Answers } from '#messaging';
import { neutralNameOf } from '#names';
import { Settings } from '#runtime';
import { Slicer } from '../index/index';
import { Projector } from '../projections/projector';
import { AdminTables } from '../projections/tables';

/** A few milliseconds of judging. */
const SLICE = 200;

/** What moderators see of the name filter. */
@Controller()
export class NameReviews {
  constructor(
    private readonly filters: NameFilters,
    private readonly projector: Projector,
    private readonly tables: AdminTables,
    private readonly settings: Settings,
  ) {}

  @Answers('leaderboard.words')
  async words(): Promise<ReplyOf<'leaderboard.words'>> {
    const { allowed, refused } = await this.filters.rules();
    return { enabled: this.settings.nameFilter, allowed, refused };
  }

  /** Nothing stores a verdict, since each change of the words would outdate them all. */
  @Answers('leaderboard.hidden-names')
  async hidden({
    before,
  }: BodyOf<'leaderboard.hidden-names'>): Promise<ReplyOf<'leaderboard.hidden-names'>> {
    await this.projector.freshTables();
    const nameFilter = await this.filters.current();
    const runs = await this.tables.query(({ run }) =>
      run.findMany({
        select: { position: true, player: true, name: true },
        where: { position: { lt: before }, banned: false },
        orderBy: { position: 'desc' },
        take: NAME_LIMITS.searchedRuns,
      }),
    );
    const players = new Map<string, HiddenName>();
    let nextBefore = runs.length < NAME_LIMITS.searchedRuns ? null : Number(runs.at(-1)!.position);
    await new Slicer(SLICE).each(runs, ({ position, player, name }) => {
      if (players.size === NAME_LIMITS.hiddenNames || players.has(player)) return;
      if (!nameFilter.hides(player, name)) return;
      players.set(player, { name, playerId: playerIdOf(player), shownAs: neutralNameOf(player) });
      if (players.size === NAME_LIMITS.hiddenNames) nextBefore = Number(position);
    });
    return { players: [...players.values()], nextBefore };
  }
}
