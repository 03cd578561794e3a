import { Controller } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import { accept, LIMITS, refuse, type BodyOf, type ReplyOf } from '#contracts';
import { Answers } from '#messaging';
import { calendarOf } from '../boards/periods';
import { Projector } from '../projections/projector';
import { Tables } from '../projections/tables';
import { toRow } from './run-rows';

/** Pages of the `podiums` table. A cursor is the name of a page's last period, as names sort by time. */
@Controller()
export class PodiumPages {
  constructor(
    private readonly catalogue: Catalogue,
    private readonly projector: Projector,
    private readonly tables: Tables,
  ) {}

  @Answers('leaderboard.podiums')
  async page(asked: BodyOf<'leaderboard.podiums'>): Promise<ReplyOf<'leaderboard.podiums'>> {
    const { game, rulesVersion, mode = '', window, limit, cursor } = asked;
    const calendar = calendarOf(this.catalogue.find(game));
    const last = cursor === undefined ? accept(null) : calendar.resolve(window, cursor, 0);
    if (!last.ok) return refuse('invalid_request', 'cursor is garbled, or is from another window.');

    const projection = await this.projector.fresh();
    await projection.flushPodiums();
    const { ordinary, facts } = projection.rankings;
    return this.tables.query(async ({ podium, run }) => {
      const places = await podium.findMany({
        where: { game, rulesVersion, mode, window, period: { lt: last.value?.name } },
        orderBy: [{ period: 'desc' }, { place: 'asc' }],
        take: limit * LIMITS.podiumRows + 1,
      });
      const found = await run.findMany({
        where: { position: { in: places.map((place) => place.position) } },
      });
      const runs = new Map(found.map((each) => [each.position, each]));
      const periods = [...new Set(places.map(({ period }) => period))];
      const podiums = periods.slice(0, limit).map((period) => ({
        period: window === 'all' ? null : period,
        // A run may have been erased, or have lost its score, between the two queries.
        podium: places
          .filter((place) => place.period === period && runs.get(place.position)?.details)
          .map(({ position, place }) => ({
            ...toRow(runs.get(position)!, place, facts.nameFilter),
            pace: ordinary.paceOfRun(Number(position)),
          })),
      }));
      return accept({ podiums, nextCursor: periods.length > limit ? periods[limit - 1] : null });
    });
  }
}
