import { Injectable } from '@nestjs/common';
import type { AdminRun, BodyOf, RunPage, RunStatus } from '#contracts';
import type { Entry, Prisma } from '../generated/client';
import { Projector } from '../projection/projector';
import { EntryModel } from './entry-model';

type Search = BodyOf<'leaderboard.search'>;

/** The moderators' search of submitted runs. */
@Injectable()
export class RunSearch {
  constructor(
    private readonly projector: Projector,
    private readonly model: EntryModel,
  ) {}

  async find(search: Search): Promise<RunPage> {
    await this.projector.storeWhatIsHeard();
    const { generation } = await this.projector.freshen();
    const entries = await this.model.query((client) =>
      client.entry.findMany({
        where: { generation, ...conditionsOf(search) },
        orderBy: { position: 'desc' },
        take: search.limit + 1,
      }),
    );
    const page = entries.slice(0, search.limit);
    return {
      runs: page.map((entry) => this.toAdminRun(entry)),
      nextBefore: entries.length > page.length ? Number(page.at(-1)!.position) : null,
    };
  }

  private toAdminRun(entry: Entry): AdminRun {
    const { runId, game, rulesVersion, name, flags, score, previousScore } = entry;
    return {
      runId,
      game,
      rulesVersion,
      status: entry.disqualified ? 'disqualified' : (entry.status as RunStatus),
      name,
      banned: this.projector.rankings.exclusions.banned.has(entry.player),
      score: score === null ? null : Number(score),
      previousScore: previousScore === null ? null : Number(previousScore),
      flags,
      createdAt: entry.submittedAt.toISOString(),
    };
  }
}

function conditionsOf({
  game,
  status,
  name,
  flag,
  rescored,
  before,
}: Search): Prisma.EntryWhereInput {
  return {
    game,
    position: { lt: before },
    ...(status === 'disqualified'
      ? { disqualified: true }
      : status && { status, disqualified: false }),
    // Prisma passes LIKE's wildcards through.
    ...(name && { player: { contains: name.replace(/[\\%_]/g, '\\$&') } }),
    ...(flag && { flags: { has: flag } }),
    ...(rescored && { previousScore: { not: null } }),
  };
}
