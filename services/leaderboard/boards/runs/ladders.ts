import type { Catalogue } from '#catalogue';
import type { Course } from '#contracts';
import { Order } from '../../index/index';
import { calendarOf } from '../periods';
import { Ladder, type Limits } from './ladder';
import type { RunTable } from './run-table';

/** The ladder of each course that has had a run. The catalogue says which courses share one. */
export class Ladders {
  /** By id. */
  readonly all: Ladder[] = [];
  private readonly byCourse = new Map<string, Ladder>();
  readonly empty: Ladder;

  constructor(
    private readonly catalogue: Catalogue,
    private readonly runs: RunTable,
    private readonly limits: Limits,
  ) {
    this.empty = new Ladder(-1, { game: '', rulesVersion: 0 }, new Order(runs), runs, limits);
  }

  /** For reading. All courses without a run share one that stays empty. */
  find(course: Course): Ladder {
    return this.byCourse.get(this.keyOf(course)) ?? this.empty;
  }

  /** For adding a run. A game that is not loaded has none, since its order is not known. */
  open(course: Course): Ladder | undefined {
    const key = this.keyOf(course);
    const game = this.catalogue.find(course.game);
    if (game && !this.byCourse.has(key)) {
      const order = new Order(this.runs, game.lowerIsBetter);
      const ladder = new Ladder(
        this.all.length,
        course,
        order,
        this.runs,
        this.limits,
        calendarOf(game),
      );
      this.all.push(ladder);
      this.byCourse.set(key, ladder);
    }
    return this.byCourse.get(key);
  }

  /** Every course whose runs are on this ladder, which is not a round's. */
  coursesOf(ladder: Ladder): Course[] {
    const { course } = ladder;
    const versions = Object.keys(this.catalogue.find(course.game)!.rules).map(Number);
    return [...new Set([course.rulesVersion, ...versions])]
      .map((rulesVersion) => ({ ...course, rulesVersion }))
      .filter((each) => this.find(each) === ladder);
  }

  private keyOf({ game, rulesVersion, mode, competition, round }: Course): string {
    if (competition) return `${competition}/${round}`;
    return `${game} ${this.catalogue.boardVersion(game, rulesVersion, mode)} ${mode ?? ''}`;
  }
}
