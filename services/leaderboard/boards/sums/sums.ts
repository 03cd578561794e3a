import { BOARD_LIMITS, type BoardTerms } from '#contracts';
import { nextSlice, NumberMap } from '../../index/index';
import type { Ladder, Limits } from '../runs/ladder';
import { LISTED, type RunTable } from '../runs/run-table';
import { Points } from './points';
import { newStandings, type Standings } from './standings';
import { NO_SUM, SumRows, type Sum } from './sum-rows';

/** Ranking a player anew costs about as much as reading this many of their runs… */
const RANKING_COST = 20;
/** …and reading one as much as passing over this many in the order of the table. */
const SCANNED_PER_STEP = 4;

/** What a summed board adds up, and under which filter. */
export interface Source {
  terms: BoardTerms;
  ladders: Ladder[];
  runs: RunTable;
  limits: Limits;
  /** The runs that compete for places, and those of them that count. */
  competes(row: number): boolean;
  counts(row: number): boolean;
}

/**
 * One summed board under one filter. A change only marks its player, whose sum is added up again from
 * their runs when the board is next read. So a finish pays little, and no correction has a path of its own.
 */
export class Sums {
  readonly rows: SumRows;
  readonly standings: Standings;
  /** Set while it is being brought up to date in slices. */
  working: Promise<void> | undefined;
  private readonly points: Points | undefined;
  /** Each player's first row. On a board of teams they have one for each team that they have played for. */
  private readonly firstRows = new NumberMap();
  private readonly stale = new Set<number>();
  /** The runs that it has yet to look at, from the newest back, and the players that it has met. */
  private unseen: { row: number; met: Uint8Array } | undefined;
  private steps = 0;

  constructor(private readonly source: Source) {
    const { terms, ladders, runs, competes } = source;
    this.rows = new SumRows(!terms.points && ladders[0].order.lowerIsBetter);
    this.standings = newStandings(terms, this.rows);
    if (terms.points) this.points = new Points(terms.points, ladders, runs, competes);
    else this.unseen = { row: runs.count, met: new Uint8Array(runs.newest.length) };
  }

  /** In rows, as a measure of its memory. */
  get size(): number {
    return this.rows.count + (this.points?.heldRuns ?? 0);
  }

  /** Takes any run of its ladders that has been listed or hidden. */
  note(row: number, isListed: boolean, withAll: boolean): void {
    if (this.points) this.points.note(row, isListed, withAll);
    else if (this.source.counts(row)) this.notePlayer(this.source.runs.player[row]);
  }

  notePlayer(player: number): void {
    // A failure comes up again in the next read.
    if (this.stale.add(player).size >= BOARD_LIMITS.staleSums) this.work().catch(() => undefined);
  }

  /** Whether it is up to date. It catches up first, if one slice is enough for that. */
  isReady(): boolean {
    return !this.working && this.advance();
  }

  /** `schedule` may put the work off. */
  work(schedule = (job: () => Promise<void>) => job()): Promise<void> {
    return (this.working ??= schedule(async () => {
      do await nextSlice();
      while (!this.advance());
    }).finally(() => (this.working = undefined)));
  }

  /** Those that have a sum. */
  rowsOf(player: number): number[] {
    return this.allRowsOf(player).filter((row) => this.rows.position[row]);
  }

  /** The runs that make up a player's sums. */
  runsOf(player: number): number[] {
    const { terms, runs, ladders, counts } = this.source;
    const picksOne = terms.score === 'best' || terms.score === 'latest';
    const picked = new Map<number, number>();
    const all: number[] = [];
    for (let row = runs.newest[player]; row; row = runs.earlier[row], this.steps++) {
      if (runs.state[row] !== LISTED || this.points?.earned.has(row) === false) continue;
      if (!counts(row)) continue;
      if (!picksOne) {
        all.push(row);
        continue;
      }
      const slot = this.teamOf(row) * 2 ** 26 + runs.ladder[row];
      const rival = picked.get(slot);
      const wins =
        !rival ||
        (terms.score === 'best'
          ? ladders[0].order.compare(row, rival) < 0
          : runs.position[row] > runs.position[rival]);
      if (wins) picked.set(slot, row);
    }
    return picksOne ? [...picked.values()] : all;
  }

  valueOfRun(row: number): number {
    return this.points?.earned.get(row) ?? this.source.runs.score[row];
  }

  /** Does one slice of what is left, and says whether that was all. Each stage feeds the next. */
  private advance(): boolean {
    const { runs, counts, limits } = this.source;
    this.steps = 0;
    const isSpent = (steps: number): boolean => (this.steps += steps) >= limits.sliceRows;

    for (let steps; (steps = this.points?.advance(this.stale));) if (isSpent(steps)) return false;
    for (const { unseen } = this; unseen?.row;) {
      const row = unseen.row--;
      const player = runs.player[row];
      if (!unseen.met[player] && counts(row)) {
        unseen.met[player] = 1;
        this.update(player);
      }
      if (isSpent(1 / SCANNED_PER_STEP)) return false;
    }
    this.unseen = undefined;
    for (const player of this.stale) {
      this.stale.delete(player);
      this.update(player);
      if (isSpent(0)) return false;
    }
    for (let steps; (steps = this.standings.advance());)
      if (isSpent(steps + RANKING_COST)) return false;
    return true;
  }

  private update(player: number): void {
    const { rows, firstRows } = this;
    const sums = this.sumsOf(player);
    for (const row of this.allRowsOf(player)) {
      this.setSum(row, sums.get(rows.team[row]) ?? NO_SUM);
      sums.delete(rows.team[row]);
    }
    for (const [team, sum] of sums) {
      const row = rows.addRow(team, player, firstRows.get(player));
      firstRows.set(player, row);
      this.setSum(row, sum);
    }
    this.steps += RANKING_COST;
  }

  /** By team, which is 0 on a board of players. */
  private sumsOf(player: number): Map<number, Sum> {
    const { runs, ladders } = this.source;
    const sums = new Map<number, Sum & { runs: number }>();
    for (const row of this.runsOf(player)) {
      let sum = sums.get(this.teamOf(row));
      if (!sum) sums.set(this.teamOf(row), (sum = { value: 0n, last: 0, runs: 0 }));
      sum.value += BigInt(this.valueOfRun(row));
      sum.last = Math.max(sum.last, runs.position[row]);
      sum.runs++;
    }
    // Where lower is better, a player would gain by leaving a mode out.
    if (this.rows.order.lowerIsBetter)
      for (const [team, sum] of sums) if (sum.runs < ladders.length) sums.delete(team);
    return sums;
  }

  private setSum(row: number, sum: Sum): void {
    const { rows, standings } = this;
    if (rows.position[row] === sum.last && rows.valueAt(row) === sum.value) return;
    if (rows.position[row]) standings.remove(row);
    rows.setSum(row, sum);
    if (sum.last) standings.insert(row);
  }

  private allRowsOf(player: number): number[] {
    const all: number[] = [];
    for (let row = this.firstRows.get(player); row; row = this.rows.next[row]) all.push(row);
    return all;
  }

  private teamOf(row: number): number {
    return this.source.terms.by === 'team' ? this.source.runs.team[row] : 0;
  }
}
