import { Injectable } from '@nestjs/common';
import { BOARD_LIMITS, LIMITS, type BodyOf, type ReplyOf, type RunToReview } from '#contracts';
import type { Prisma, Run } from '../generated/client';
import { Projector } from '../projection/projector';
import { boardKind } from '../ranking/board-kinds';
import { homeOf } from '../ranking/ladders';
import type { Rankings } from '../ranking/rankings';
import { nextTurn } from '../ranking/turns';
import { toAdminRun } from './run-search';
import { Tables } from './tables';

/** A run that its place on a board puts in the queue. */
interface Leader {
  slot: number;
  /** Its place in a round that is held. */
  place?: number;
  /** Its best rank on an all-time board whose top it is in. */
  top?: number;
}

/** The runs that matter and that no moderator has approved. */
@Injectable()
export class ReviewQueue {
  constructor(
    private readonly projector: Projector,
    private readonly tables: Tables,
  ) {}

  async read({
    game,
    limit,
  }: BodyOf<'leaderboard.review'>): Promise<ReplyOf<'leaderboard.review'>> {
    const projection = await this.projector.fresh();
    const { rankings } = projection;
    const leaders = await leadersIn(rankings, game);
    const first = [...leaders.keys()].slice(0, limit);
    const unflagged = [...leaders.values()].filter(({ slot }) => !rankings.runs.hasFlags(slot));
    await projection.flush();

    const waiting = {
      game,
      status: 'verified',
      disqualified: false,
      banned: false,
      approved: false,
    };
    const flagged = { ...waiting, flags: { isEmpty: false } };
    return this.tables.query(async ({ run }) => {
      const found = await run.findMany({ where: { ...waiting, position: { in: first } } });
      found.sort((a, b) => first.indexOf(Number(a.position)) - first.indexOf(Number(b.position)));
      // Copies come first, as bots may have flagged runs by the thousand.
      for (const copiedFrom of [{ not: null }, null]) {
        if (found.length >= limit) break;
        const where: Prisma.RunWhereInput = { ...flagged, copiedFrom, position: { notIn: first } };
        const take = limit - found.length;
        found.push(...(await run.findMany({ where, orderBy: { position: 'desc' }, take })));
      }
      return {
        runs: found.map((each) => toReview(rankings, each, leaders.get(Number(each.position)))),
        total: unflagged.length + (await run.count({ where: flagged })),
      };
    });
  }
}

/** By the position of their submission: winners, then the rest, each with the best rank first. */
async function leadersIn(rankings: Rankings, game?: string): Promise<Map<number, Leader>> {
  const { competitions, ladders, runs, players, approved } = rankings;
  const leaders = new Map<number, Leader>();
  const note = (slots: number[], why: 'place' | 'top'): void =>
    slots.forEach((slot, index) => {
      if (approved.has(runs.position[slot])) return;
      const leader = leaders.get(runs.position[slot]) ?? { slot };
      leader[why] = Math.min(leader[why] ?? Infinity, index + 1);
      leaders.set(runs.position[slot], leader);
    });

  for (const course of competitions.heldRounds()) {
    if (game && game !== course.game) continue;
    note(ladders.find(course).allTime.player.slice(0, LIMITS.podiumRows), 'place');
  }
  const live = boardKind({ period: null, pace: 'live', today: 0 }, runs, players);
  for (const ladder of ladders.all) {
    if (ladder.isRound || (game && game !== ladder.course.game)) continue;
    for (const kind of [undefined, live]) {
      await ladder.read(kind, ({ run, player }) => {
        for (const index of [run, player]) note(index.slice(0, BOARD_LIMITS.reviewedRows), 'top');
      });
    }
    await nextTurn();
  }

  const turnOf = ({ place, top }: Leader): number => place ?? LIMITS.podiumRows + top!;
  return new Map([...leaders].sort(([a, one], [b, other]) => turnOf(one) - turnOf(other) || b - a));
}

function toReview(rankings: Rankings, run: Run, leader: Leader | undefined): RunToReview {
  const shown = {
    ...toAdminRun(run),
    competition: run.competition ?? undefined,
    round: run.round ?? undefined,
  };
  const reasons = { winner: leader?.place, top: leader?.top, flagged: run.flags.length };
  const home = rankings.ladders.find(homeOf({ ...shown, sharedSeed: run.sharedSeed ?? false }));
  return {
    ...shown,
    why: (['winner', 'top', 'flagged'] as const).filter((reason) => reasons[reason]),
    rank: leader?.place ?? rankings.rankOfRun(home, Number(run.position)),
  };
}
