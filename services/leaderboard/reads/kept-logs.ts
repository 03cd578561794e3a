import { Controller } from '@nestjs/common';
import type { BodyOf } from '#contracts';
import { Answers } from '#messaging';
import type { View } from '../boards/kind';
import { HIDDEN, LISTED } from '../boards/runs/run-table';
import { Projector } from '../projections/projector';

/** Which runs matter so much on the all-time boards that pruning leaves their input logs. */
@Controller()
export class KeptLogs {
  constructor(private readonly projector: Projector) {}

  @Answers('leaderboard.kept-logs')
  async among({ positions, keepTop }: BodyOf<'leaderboard.kept-logs'>): Promise<number[]> {
    const { ordinary } = (await this.projector.fresh()).rankings;
    const { runs, ladders } = ordinary;
    const kept: number[] = [];
    for (const position of positions) {
      const row = runs.rowAt(position);
      // A ban can be lifted, and its runs are the evidence for it.
      if (runs.state[row] === HIDDEN) kept.push(position);
      if (runs.state[row] !== LISTED) continue;

      const { course, allTime } = ladders.all[runs.ladder[row]];
      const key = runs.keyOf(row);
      const leads = ({ rows }: Pick<View, 'rows'>): boolean => {
        const place = rows.player.countAhead(key);
        return rows.player.slice(place, place + 1)[0] === row || rows.run.countAhead(key) < keepTop;
      };
      const leadsLive = (): Promise<boolean> =>
        ordinary.boardOf(course, null, { pace: 'live' }, 0).read(leads);
      if (leads({ rows: allTime }) || (runs.live[row] && (await leadsLive()))) kept.push(position);
    }
    return kept;
  }
}
