import { Controller } from '@nestjs/common';
import { accept, BOARD_LIMITS, LIMITS } from '#contracts';
import type { BodyOf, Course, ReplyOf, RunToReview } from '#contracts';
import { Answers } from '#messaging';
import type { RankedRuns } from '../boards/runs/ranked-runs';
import type { Run } from '../generated/client';
import { nextSlice } from '../index/index';
import { Projector } from '../projections/projector';
import type { Rankings } from '../projections/rankings';
import { AdminTables } from '../projections/tables';
import { toAdminRun } from './run-rows';

/** A run that its place on a board puts in the queue. */
interface Leader {
  isFlagged: boolean;
  /** Its place in a round that is held. */
  place?: number;
  /** Its best rank on an all-time board whose top it is in. */
  top?: number;
}

/** The runs that matter and that no moderator has approved. */
@Controller()
export class ReviewQueue {
  constructor(
    private readonly projector: Projector,
    private readonly tables: AdminTables,
  ) {}

  @Answers('leaderboard.review')
  async read(asked: BodyOf<'leaderboard.review'>): Promise<ReplyOf<'leaderboard.review'>> {
    const { game, competition, limit, offset = 0 } = asked;
    const projection = await this.projector.fresh();
    const { rankings } = projection;
    const chosen = competition ? rankings.rounds.roundOf(competition, asked.round) : undefined;
    if (chosen?.ok === false) return chosen;
    const round = chosen?.value;
    const leaders = await leadersIn(rankings, game, round);
    const { runs } = rankings.rounds;
    const podium = round && podiumOf(rankings, round).map((row) => runs.keyOf(row).position);
    await projection.flush();

    return this.tables.query(async ({ run }) => {
      const runsAt = async (positions: number[]): Promise<Run[]> => {
        const place = ({ position }: Run): number => positions.indexOf(Number(position));
        const found = await run.findMany({ where: { position: { in: positions } } });
        return found.sort((a, b) => place(a) - place(b));
      };
      const found = await runsAt([...leaders.keys()].slice(offset, offset + limit));
      const flaggedLeaders = [...leaders].flatMap(([at, { isFlagged }]) => (isFlagged ? at : []));
      const flagged = {
        ...{ game, competition, round: round?.round, NOT: { flags: { equals: [] } } },
        ...{ approved: false, disqualified: false, banned: false },
        // A game's modes may have more flagged leaders than one statement can name.
        position: { notIn: flaggedLeaders.slice(0, LIMITS.bulkItems) },
      };
      let total = leaders.size;
      // Copies come first, as bots may have flagged runs by the thousand.
      for (const copiedFrom of [{ not: null }, null]) {
        const where = { ...flagged, copiedFrom };
        const [skip, take] = [Math.max(0, offset - total), limit - found.length];
        found.push(...(await run.findMany({ where, orderBy: { position: 'desc' }, skip, take })));
        total += await run.count({ where });
      }
      const top = podium && (await runsAt(podium));
      return accept({
        runs: found.map((each) => toReview(rankings, each, leaders.get(Number(each.position)))),
        total,
        podium: top?.map((each) => ({ ...toAdminRun(each), approved: each.approved })),
      });
    });
  }
}

const podiumOf = ({ rounds }: Rankings, round: Course): number[] =>
  rounds.ladders.find(round).allTime.player.slice(0, LIMITS.podiumRows);

/** By the position of their submission: winners, then the rest, each with the best rank first. */
async function leadersIn(
  rankings: Rankings,
  game?: string,
  round?: Course,
): Promise<Map<number, Leader>> {
  const { facts, ordinary, rounds } = rankings;
  const leaders = new Map<number, Leader>();
  const note = ({ runs }: RankedRuns, rows: number[], why: 'place' | 'top'): void =>
    rows.forEach((row, index) => {
      const { position } = runs.keyOf(row);
      if (facts.approved.has(position)) return;
      const leader = leaders.get(position) ?? { isFlagged: runs.flagsOf(row).length > 0 };
      leader[why] = Math.min(leader[why] ?? Infinity, index + 1);
      leaders.set(position, leader);
    });

  for (const course of round ? [round] : rounds.heldRounds()) {
    if (game && game !== course.game) continue;
    note(rounds, podiumOf(rankings, course), 'place');
  }
  let visited = 0;
  for (const { course } of round ? [] : ordinary.ladders.all) {
    if (game && game !== course.game) continue;
    for (const rows of await ordinary.leaders(course, BOARD_LIMITS.reviewedRows))
      note(ordinary, rows, 'top');
    // A game may have thousands of modes.
    if (++visited % BOARD_LIMITS.reviewedLadders === 0) await nextSlice();
  }

  const order = ({ place, top }: Leader): number => place ?? LIMITS.podiumRows + top!;
  return new Map([...leaders].sort(([a, one], [b, other]) => order(one) - order(other) || b - a));
}

function toReview(rankings: Rankings, run: Run, leader: Leader | undefined): RunToReview {
  const reasons = { winner: leader?.place, top: leader?.top, flagged: run.flags.length };
  const home = rankings.homeOf({ sharedSeed: run.sharedSeed ?? false });
  return {
    ...toAdminRun(run),
    competition: run.competition ?? undefined,
    round: run.round ?? undefined,
    why: (['winner', 'top', 'flagged'] as const).filter((reason) => reasons[reason]),
    rank: leader?.place ?? home.rankOfRun(Number(run.position)),
  };
}
