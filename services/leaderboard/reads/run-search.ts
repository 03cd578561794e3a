import { Controller } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import { accept, refuse, type BodyOf, type ReplyOf } from '#contracts';
import { Answers } from '#messaging';
import { ANONYMOUS } from '#names';
import type { Prisma, Run } from '../generated/client';
import { Projector } from '../projections/projector';
import { toAdminRun } from './run-rows';
import { conditionsOf } from './run-filter';
import { AdminTables } from '../projections/tables';

/** The order, then the last run's position and, if it has one, its score. */
const CURSOR = /^(newest|score)\.(\d{1,15})(?:\.(-?\d{1,16}))?$/;

/** Fewer matches than this are all fetched, and only then sorted. */
const FEW = 1000;

/** The moderators' search of submitted runs. */
@Controller()
export class RunSearch {
  constructor(
    private readonly catalogue: Catalogue,
    private readonly projector: Projector,
    private readonly tables: AdminTables,
  ) {}

  @Answers('leaderboard.search')
  async find(search: BodyOf<'leaderboard.search'>): Promise<ReplyOf<'leaderboard.search'>> {
    const { sort = 'newest', cursor, before, limit, game } = search;
    const last = cursor === undefined ? undefined : CURSOR.exec(cursor);
    if (last !== undefined && last?.[1] !== sort)
      return refuse('invalid_request', 'cursor is garbled, or is from a search with another sort.');

    const best = game && this.catalogue.find(game)?.lowerIsBetter ? 'asc' : 'desc';
    const where = conditionsOf(search);
    const rest = last ? following(sort, best, BigInt(last[2]), last[3]) : {};
    const orderBy: Prisma.RunOrderByWithRelationInput[] =
      sort === 'score'
        ? [{ score: { sort: best, nulls: 'last' } }, { position: 'asc' }]
        : [{ position: 'desc' }];
    await this.projector.freshTables();
    const [found, total] = await this.tables.query<[Run[], number]>(async ({ run }) => {
      const select = { position: true } as const;
      const among = (runs: { position: bigint }[]) => ({
        position: { in: runs.map(({ position }) => position) },
      });
      const ends = { _min: select, _max: select };
      const { _count: total, _min, _max } = await run.aggregate({ where, _count: true, ...ends });
      if (total === 0) return [[], 0];
      const bounded = { ...where, position: { gte: _min.position!, lte: _max.position! } };
      // Asked for the newest of a few, Postgres goes back through the index, far slower than a plain scan.
      const matching =
        total < FEW ? among(await run.findMany({ select, where: bounded })) : bounded;
      // Whole rows would be put together for every match before they are sorted.
      const page = await run.findMany({
        select,
        where: { AND: [matching, rest], position: { lt: before } },
        orderBy,
        take: limit + 1,
      });
      return [await run.findMany({ where: among(page), orderBy }), total];
    });

    const end = found.length > limit ? found[limit - 1] : undefined;
    return accept({
      runs: found.slice(0, limit).map(toAdminRun),
      total,
      nextCursor: end ? [sort, end.position, end.score ?? []].flat().join('.') : null,
      nextBefore: end && sort === 'newest' ? Number(end.position) : null,
    });
  }

  @Answers('leaderboard.matches')
  async matches(asked: BodyOf<'leaderboard.matches'>): Promise<ReplyOf<'leaderboard.matches'>> {
    const { filter, per, most } = asked;
    await this.projector.freshTables();
    const matching = conditionsOf(filter);
    const where = per === 'run' ? matching : { ...matching, player: { not: ANONYMOUS } };
    const tooMany = refuse(
      'invalid_request',
      `More than ${most} ${per}s match, which is the most for one act. Narrow the search.`,
    );
    return this.tables.query(async ({ run }) => {
      const take = most + 1;
      const onePerPlayer = async (): Promise<Prisma.RunWhereInput> => {
        const each = { by: 'player', orderBy: { player: 'asc' }, where, take } as const;
        const groups = await run.groupBy({ ...each, _max: { position: true } });
        return { position: { in: groups.map(({ _max }) => _max.position!) } };
      };
      const found = await run.findMany({
        where: per === 'run' ? where : await onePerPlayer(),
        select: { runId: true, player: true },
        orderBy: { position: 'desc' },
        take,
      });
      if (found.length > most) return tooMany;
      const players = [...new Set(found.map(({ player }) => player))];
      const reach = { runIds: found.map(({ runId }) => runId), players: players.length };
      if (per === 'run') return accept({ ...reach, runs: found.length });
      const runs = await run.count({ where: { player: { in: players } } });
      const nameless = await run.count({ where: { ...matching, player: ANONYMOUS } });
      return accept({ ...reach, runs, namelessRuns: nameless || undefined });
    });
  }
}

/** The runs that come after a page's last. By score, those without one come at the end. */
function following(
  sort: string,
  best: 'asc' | 'desc',
  position: bigint,
  score?: string,
): Prisma.RunWhereInput {
  if (sort === 'newest') return { position: { lt: position } };
  if (score === undefined) return { score: null, position: { gt: position } };
  const worse = { [best === 'asc' ? 'gt' : 'lt']: BigInt(score) };
  return {
    OR: [{ score: BigInt(score), position: { gt: position } }, { score: worse }, { score: null }],
  };
}
