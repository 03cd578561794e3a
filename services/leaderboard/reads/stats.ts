import { setImmediate } from 'node:timers/promises';
import { Controller } from '@nestjs/common';
import { accept, DAY_MS, refuse, STATS_LIMITS } from '#contracts';
import type { BodyOf, RejectionCount, ReplyOf, Stats, StatsQuery } from '#contracts';
import { Answers, Batcher } from '#messaging';
import { QueryDatabase, type SnapshotQuery } from '#postgres';
import { Clock } from '#runtime';
import { dateOf } from '../boards/periods';
import { Projector } from '../projections/projector';
import { Tally, type Scope } from './tally';

type Asked = Pick<StatsQuery, 'game' | 'mode'> & Pick<Scope, 'from' | 'to' | 'today'>;

const LIVE = '(SELECT id FROM leaderboard.live_generation)';
const HASHES = `
  SELECT hashtext($1) AS game, hashtext($2) AS mode, (
    SELECT coalesce(string_agg(int8send(hashtextextended(player, 0)), ''), '')
    FROM leaderboard.bans WHERE generation = ${LIVE}) AS banned`;
// The newest stretch, and any that has just changed, has no stored tally.
const TALLIES = `
  SELECT first_position AS first, coalesce(tally, leaderboard.tally(generation, first_position)) AS bytes
  FROM (
    SELECT * FROM leaderboard.snapshots WHERE generation = ${LIVE} AND first_position > $1
    ORDER BY first_position LIMIT ${STATS_LIMITS.talliesPerRead}) page
  ORDER BY first_position`;
const REJECTIONS = `
  SELECT coalesce(rejection_cause, '') AS cause, count(*) AS runs FROM reports.runs
  WHERE status = 'rejected' AND NOT disqualified AND game = coalesce($1, game) AND mode = coalesce($2, mode)
    AND submitted_at >= to_timestamp($3) AND submitted_at < to_timestamp($4)
  GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ${STATS_LIMITS.causes}`;

const dayOf = (time: string | number): number => Math.floor(new Date(time).getTime() / DAY_MS);

/** Players and runs by the day. Nothing is counted until it is asked for, so no finish pays for it. */
@Controller()
export class StatsReader {
  /** One at a time, so that they leave the admins' pool to other reads. */
  private readonly reads = new Batcher<Asked, Stats>(
    async ([asked]) => [await this.database.inSnapshot((query) => count(query, asked))],
    { maxItems: 1, maxWaitMs: STATS_LIMITS.answerMs / 2 },
  );

  constructor(
    private readonly projector: Projector,
    private readonly database: QueryDatabase,
    private readonly clock: Clock,
  ) {}

  @Answers('leaderboard.stats')
  async read(asked: BodyOf<'leaderboard.stats'>): Promise<ReplyOf<'leaderboard.stats'>> {
    const today = dayOf(this.clock.now());
    const to = asked.to ? dayOf(asked.to) : Math.max(today, dayOf(asked.from ?? 0));
    const from = asked.from ? dayOf(asked.from) : to - STATS_LIMITS.usualDays + 1;
    if (from > to) return refuse('invalid_request', 'from must not be after to.');
    if (to - from >= STATS_LIMITS.days)
      return refuse('invalid_request', `from and to may span at most ${STATS_LIMITS.days} days.`);
    await this.projector.freshTables();
    return accept(await this.reads.add({ ...asked, from, to, today }));
  }
}

async function count(query: SnapshotQuery, asked: Asked): Promise<Stats> {
  const { game, mode, from, to } = asked;
  const [hashes] = await query<Omit<Scope, 'from' | 'to' | 'today'>>(HASHES, game, mode);
  const tally = new Tally({ ...asked, ...hashes });
  const pageAfter = (first: number) => query<{ first: number; bytes: Buffer }>(TALLIES, first);
  for (let page = await pageAfter(-1); page.length > 0;) {
    // Postgres reads the next ones while these are added.
    const added = setImmediate(page).then((rows) => rows.forEach(({ bytes }) => tally.add(bytes)));
    [page] = await Promise.all([pageAfter(page.at(-1)!.first), added]);
  }
  const seconds = [from, to + 1].map((day) => (day * DAY_MS) / 1000);
  const [rejections, sums] = await Promise.all([
    query<RejectionCount>(REJECTIONS, game, mode, ...seconds),
    tally.sum(),
  ]);
  return { from: dateOf(from), to: dateOf(to), ...sums, rejections };
}
