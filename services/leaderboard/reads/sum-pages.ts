import { Controller } from '@nestjs/common';
import { accept, LIMITS, type BodyOf, type CountedRun, type ReplyOf } from '#contracts';
import { Answers } from '#messaging';
import { Clock } from '#runtime';
import { Projector } from '../projections/projector';
import { notYet } from './board-pages';

/** What summed boards have beyond the pages of any board. */
@Controller()
export class SumPages {
  constructor(
    private readonly clock: Clock,
    private readonly projector: Projector,
  ) {}

  @Answers('leaderboard.summed-boards')
  async list(
    asked: BodyOf<'leaderboard.summed-boards'>,
  ): Promise<ReplyOf<'leaderboard.summed-boards'>> {
    const { sums } = (await this.projector.fresh()).rankings;
    const boards = [];
    let bytes = 0;
    for (const { position, definition } of sums.definitions.values()) {
      if (position <= asked.after || (asked.game ?? definition.game) !== definition.game) continue;
      bytes += Buffer.byteLength(JSON.stringify(definition));
      if (bytes > LIMITS.messageBytes && boards.length > 0) return { boards, next: position - 1 };
      boards.push(definition);
    }
    return { boards, next: null };
  }

  @Answers('leaderboard.counted-runs')
  async countedRuns(
    query: BodyOf<'leaderboard.counted-runs'>,
  ): Promise<ReplyOf<'leaderboard.counted-runs'>> {
    const { sums: boards, ordinary, facts } = (await this.projector.fresh()).rankings;
    const found = boards.resolve(query, this.clock.now());
    if (!found.ok) return found;
    const { board, asked } = found.value;
    const { player, team, before = Infinity, limit } = query;
    const { runs, ladders } = ordinary;
    const teamOf = (row: number): string | undefined =>
      runs.team[row] ? facts.teams.keyOf(runs.team[row]) : undefined;

    const page = board.read(asked, (sums) => {
      const counted = sums
        .runsOf(facts.players.find(player))
        .filter((row) => !team || teamOf(row) === team)
        .sort((a, b) => runs.position[b] - runs.position[a]);
      const older = counted.filter((row) => runs.position[row] < before);
      const shown = older.slice(0, limit).map((row): CountedRun => {
        const { allTime, course } = ladders.all[runs.ladder[row]];
        const json = ordinary.viewOf(allTime).print(row, ordinary.rankOfRun(runs.position[row])!);
        const part = { mode: course.mode, value: sums.valueOfRun(row), team: teamOf(row) };
        return { ...(JSON.parse(json) as CountedRun), ...part };
      });
      const nextCursor = older.length > limit ? String(runs.position[older[limit - 1]]) : null;
      return accept({ total: counted.length, runs: shown, nextCursor });
    });
    return page.catch(notYet);
  }
}
