import { Controller } from '@nestjs/common';
import type { BodyOf } from '#contracts';
import { Answers } from '#messaging';
import type { View } from '../boards/kind';
import type { RunBoards } from '../boards/runs/run-boards';
import { LISTED } from '../boards/runs/run-table';
import { Projector } from '../projections/projector';
import { Store } from '../projections/store';

/** Which runs matter so much on the all-time boards that pruning leaves their input logs. */
@Controller()
export class KeptLogs {
  constructor(
    private readonly projector: Projector,
    private readonly store: Store,
  ) {}

  @Answers('leaderboard.kept-logs')
  async among({ positions, keepTop }: BodyOf<'leaderboard.kept-logs'>): Promise<number[]> {
    const { ordinary, facts } = (await this.projector.freshTables()).rankings;
    const { runs, ladders } = ordinary;
    const kept: number[] = [];
    const unlisted: number[] = [];
    const teamBests = new Map<number, Set<number>>();
    const isTeamBest = (row: number): boolean => {
      const player = runs.player[row];
      if (!teamBests.has(player)) teamBests.set(player, teamBestsOf(ordinary, player));
      return teamBests.get(player)!.has(row);
    };
    for (const position of positions) {
      const row = runs.rowAt(position);
      if (runs.state[row] !== LISTED) {
        unlisted.push(position);
        continue;
      }

      const { course, allTime } = ladders.all[runs.ladder[row]];
      const key = runs.keyOf(row);
      const leads = ({ rows }: Pick<View, 'rows'>): boolean => {
        const place = rows.player.countAhead(key);
        return rows.player.slice(place, place + 1)[0] === row || rows.run.countAhead(key) < keepTop;
      };
      const leadsLive = (): Promise<boolean> =>
        ordinary.boardOf(course, null, { pace: 'live' }, 0).read(leads);
      if (
        leads({ rows: allTime }) ||
        (runs.team[row] && isTeamBest(row)) ||
        (runs.live[row] && (await leadsLive()))
      )
        kept.push(position);
    }
    // A ban can be lifted, and its runs are the evidence for it, the rejected ones above all.
    for (const { position, player } of await this.store.judged(unlisted))
      if (facts.bans.has(player)) kept.push(position);
    return kept;
  }
}

/** The rows of a player's bests for each team that they have played for. It builds no team's board. */
function teamBestsOf({ runs, ladders }: RunBoards, player: number): Set<number> {
  const bests = new Map<string, number>();
  for (const row of runs.rowsOf(player)) {
    if (runs.state[row] !== LISTED) continue;
    const board = `${runs.ladder[row]} ${runs.team[row]}`;
    const best = bests.get(board);
    if (!best || ladders.all[runs.ladder[row]].order.compare(row, best) < 0) bests.set(board, row);
  }
  return new Set(bests.values());
}
