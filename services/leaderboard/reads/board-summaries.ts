import { Controller } from '@nestjs/common';
import { BOARD_LIMITS, type Course, type ReplyOf, type RoundRef } from '#contracts';
import { Answers } from '#messaging';
import { Clock } from '#runtime';
import { Projector } from '../projections/projector';

/** What run-ticket needs of the boards, to make rounds final and to search for copies. */
@Controller()
export class BoardSummaries {
  constructor(
    private readonly clock: Clock,
    private readonly projector: Projector,
  ) {}

  @Answers('leaderboard.rounds')
  async rounds(asked: RoundRef[]): Promise<ReplyOf<'leaderboard.rounds'>> {
    const projection = await this.projector.fresh();
    const { rounds } = projection.rankings;
    const standings: ReplyOf<'leaderboard.rounds'> = [];
    for (const { competition, round } of asked) {
      const course = rounds.roundOf(competition, round);
      const asOf = projection.position;
      standings.push(course.ok ? { asOf, ...(await rounds.summaryOf(course.value)) } : null);
    }
    return standings;
  }

  @Answers('leaderboard.leaders')
  async leaders(courses: Course[]): Promise<ReplyOf<'leaderboard.leaders'>> {
    const { rounds, ordinary } = (await this.projector.fresh()).rankings;
    const now = this.clock.now();
    const leadersOf = async (course: Course): Promise<ReplyOf<'leaderboard.leaders'>[number]> => {
      const boards = course.competition ? rounds : ordinary;
      const rows = (await boards.leaders(course, BOARD_LIMITS.leaderRows)).flat();
      if (!course.competition) rows.push(...ordinary.podiums.around(course, now));
      return [...new Set(rows)].map((row) => boards.runOf(row));
    };
    return Promise.all(courses.map(leadersOf));
  }
}
