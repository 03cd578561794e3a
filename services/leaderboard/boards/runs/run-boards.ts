import { accept, type Answer, type BoardScope, type Course } from '#contracts';
import type { BrokenRecord, Entered } from '../changes';
import type { FoundBoard } from '../kind';
import { calendarOf } from '../periods';
import { Podiums } from './podiums';
import { RankedRuns } from './ranked-runs';

/** The ordinary boards: those of a game, a mode and a rules version, in every period. */
export class RunBoards extends RankedRuns {
  readonly podiums = new Podiums(this.ladders, this.runs);
  /** Hears of each run that has been listed or hidden, as `Board.add` and `Board.remove` do. */
  onMoved?: (row: number, isListed: boolean, withAll: boolean) => void;
  protected readonly per = 'run';

  courseOf({ game, rulesVersion, mode, sharedSeed }: Entered): Course | undefined {
    return sharedSeed ? undefined : { game, rulesVersion, mode };
  }

  find(scope: BoardScope, now: number, carried?: string): Answer<FoundBoard> | undefined {
    if (!scope.game || scope.competition) return undefined;
    const calendar = calendarOf(this.catalogue.find(scope.game));
    const period = calendar.resolve(scope.window, scope.period ?? carried, now);
    const course = { game: scope.game, mode: scope.mode, rulesVersion: scope.rulesVersion! };
    return period.ok ? accept(this.boardOf(course, period.value, scope, now)) : period;
  }

  /** If a run leads its all-time board, and another comes after it. */
  recordOf(runPosition: number): Omit<BrokenRecord, 'position'> | undefined {
    const { runs } = this;
    const row = runs.rowAt(runPosition);
    const [first, second] = row ? this.ladderOf(row).allTime.run.slice(0, 2) : [];
    if (first !== row || !second) return undefined;
    const { score: previousScore, position: previousPosition } = runs.keyOf(second);
    const [runId, previousRunId] = [runs.runIdOf(first), runs.runIdOf(second)];
    return { runId, runPosition, previousRunId, previousScore, previousPosition };
  }

  protected override list(row: number): void {
    super.list(row);
    this.podiums.added(row);
    this.onMoved?.(row, true, false);
  }

  protected override hide(row: number, withAll = false): void {
    super.hide(row, withAll);
    this.podiums.removed(row);
    this.onMoved?.(row, false, withAll);
  }
}
