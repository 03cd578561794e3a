import { CHECK_LIMITS, LIMITS, type BoardDifference, type Check } from '#contracts';
import { BoardWalk } from './board-walk';
import type { Movements } from './movements';
import { describe, isSameBoard, isSameLadder, type LadderName } from './places';
import { comparePodiums, isPeriod, type PodiumRow, type PodiumTable } from './podium-table';
import type { ServedBoards } from './served-boards';
import type { SortedRow } from './sorted-log';

/** The board whose rows are arriving. */
interface Current {
  first: SortedRow;
  walks: BoardWalk[];
  podium: PodiumRow[];
}

/** Compares every sorted row with the boards and the podiums, and keeps count in `report`. */
export class FullCheck {
  private current: Current | undefined;
  /** The log's podiums of the current ladder, in all periods. */
  private podiums: PodiumRow[] = [];
  private readonly laddersSeen = new Set<string>();

  constructor(
    private readonly served: ServedBoards,
    private readonly table: PodiumTable,
    private readonly movements: Movements,
    private readonly report: Check,
  ) {}

  async compare(rows: SortedRow[]): Promise<void> {
    for (const row of rows) {
      if (!this.current || !isSameBoard(this.current.first, row)) await this.moveTo(row);
      const { walks, podium } = this.current!;
      if (row.best && podium.length < LIMITS.podiumRows) podium.push(row);
      for (const walk of walks) {
        if (!(walk.per === 'run' ? row.listed : row.best)) continue;
        await walk.expect(row);
        this.report.rows++;
      }
    }
  }

  /** Call it after the last row. */
  async end(): Promise<void> {
    await this.moveTo(undefined);

    // A ladder that the log does not know must have no podium.
    const { game } = this.report;
    for (const ladder of await this.table.ladders()) {
      const isAskedFor = game === null || ladder.game === game;
      if (isAskedFor && !this.laddersSeen.has(keyOf(ladder))) await this.endLadder(ladder);
    }
  }

  private async moveTo(next: SortedRow | undefined): Promise<void> {
    if (this.current) {
      const { first } = this.current;
      await this.endBoard(this.current);
      if (!next || !isSameLadder(first, next)) await this.endLadder(first);
    }
    if (!next?.whole) return void (this.current = next && { first: next, walks: [], podium: [] });
    const pers = next.kind === 'round' ? (['player'] as const) : (['run', 'player'] as const);
    const walks = pers.map((per) => new BoardWalk(this.served, this.movements, next, per));
    this.current = { first: next, walks, podium: [] };
  }

  private async endBoard({ first: board, walks, podium }: Current): Promise<void> {
    if (isPeriod(board)) this.podiums.push(...podium);
    if (!board.whole) return;
    for (const walk of walks) {
      await walk.expect(undefined);
      tally(this.report, 'boards', walk.difference);
    }
    const page = await this.served.page(board, 'player');
    await this.movements.catchUp();
    const title = describe(board, 'podium');
    tally(this.report, 'podiums', comparePodiums(title, podium, page.podium, this.movements));
  }

  private async endLadder(ladder: LadderName): Promise<void> {
    this.laddersSeen.add(keyOf(ladder));
    const stored = await this.table.read(ladder);
    await this.movements.catchUp();
    for (const outcome of this.table.compare(ladder, this.podiums, stored, this.movements))
      tally(this.report, 'podiums', outcome);
    this.podiums = [];
  }
}

export function tally(
  report: Check,
  what: 'boards' | 'podiums',
  difference?: BoardDifference,
): void {
  report[what]++;
  if (difference && report.differing++ < CHECK_LIMITS.listedDifferences)
    report.differences.push(difference);
}

const keyOf = ({ game, version, mode }: LadderName): string => `${game} ${version} ${mode}`;
