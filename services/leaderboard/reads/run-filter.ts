import type { RunFilter } from '#contracts';
import { searchKey } from '#names';
import { containing } from '#postgres';
import type { Prisma } from '../generated/client';

const [LOWEST_ID, HIGHEST_ID] = ['0', 'f'].map((digit) =>
  [8, 4, 4, 4, 12].map((length) => digit.repeat(length)).join('-'),
);

/** A moderator's filter as conditions on the `runs` view. */
export function conditionsOf(filter: RunFilter): Prisma.RunWhereInput {
  const { game, mode, player, status, name, exactName, id, runIds, flag, rescored } = filter;
  const conditions: (Prisma.RunWhereInput | '' | false | undefined)[] = [
    { game, mode, player, submittedAt: { gte: filter.from, lt: filter.to } },
    { score: { gte: filter.minScore, lte: filter.maxScore } },
    status &&
      (status === 'disqualified' ? { disqualified: true } : { status, disqualified: false }),
    // Prisma passes LIKE's wildcards through.
    name && { searchKey: containing(searchKey(name)) },
    exactName && { searchKey: searchKey(exactName) },
    id && { runId: idsStartingWith(id) },
    runIds && { runId: { in: runIds } },
    filter.exceptRunIds && { runId: { notIn: [...filter.exceptRunIds] } },
    // The second condition lets Postgres use the index of flagged runs.
    flag && { flags: { has: flag }, NOT: { flags: { equals: [] } } },
    rescored !== undefined && { previousScore: rescored ? { not: null } : null },
  ];
  return { AND: conditions.filter((each) => typeof each === 'object') };
}

function idsStartingWith(start: string): Prisma.UuidFilter {
  const [gte, lte] = [LOWEST_ID, HIGHEST_ID].map((id) => start + id.slice(start.length));
  return gte.replace(/[\da-f]/g, '0') === LOWEST_ID ? { gte, lte } : { in: [] };
}
