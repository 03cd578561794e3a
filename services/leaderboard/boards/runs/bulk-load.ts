import { BOARD_LIMITS } from '#contracts';
import { inSlices, nextSlice, type Span } from '../../index/index';
import type { Entered } from '../changes';
import { ranks, type RankedRuns } from './ranked-runs';
import { HIDDEN, LISTED, type RankedRun } from './run-table';

const { sliceRows } = BOARD_LIMITS;

/** `player` is the key of the run's player. None of the three is kept. */
export type AddRun = (run: RankedRun, player: Span, team: Span | undefined) => void;

/**
 * Fills new boards whose facts are loaded. Runs come in the order of the log, and are then sorted
 * once, so that none has to be searched into an index.
 */
export class BulkLoad {
  /** Of rows, by ladder's id. */
  private readonly counts: number[] = [];

  /** `onListed` gets each row that the boards list, in the order of the log. */
  constructor(
    private readonly boards: RankedRuns,
    private readonly onListed?: (row: number) => void,
  ) {}

  /** Undefined if these boards list no such run. */
  adderFor(entered: Entered): AddRun | undefined {
    const { runs, facts, ladders } = this.boards;
    const course = this.boards.courseOf(entered);
    const ladder = course && ladders.open(course);
    if (!ladder) return undefined;
    this.counts[ladder.id] ??= 0;
    return (run, player, team) => {
      if (!ranks(ladder, run.score)) return;
      run.team = team ? facts.teams.intern(team) : 0;
      const row = runs.addRun(run, facts.players.intern(player), ladder.id, ladder.calendar);
      runs.state[row] = LISTED;
      this.counts[ladder.id]++;
    };
  }

  async finish(): Promise<void> {
    const { runs, facts, ladders } = this.boards;
    for (const key of facts.bans.keys())
      for (const row of runs.rowsOf(facts.players.find(key))) runs.state[row] = HIDDEN;
    for (const position of facts.disqualified) runs.state[runs.rowAt(position)] = HIDDEN;

    // For each player, one more than the id of the last ladder that has met a run of theirs.
    const metOn = new Uint32Array(facts.players.count + 1);
    const owners = new Uint32Array(sliceRows);
    let inThisSlice = 0;
    for (const [id, listed] of (await this.listedByLadder()).entries()) {
      const { order, allTime } = ladders.all[id];
      const rows = await order.sort(listed);
      await inSlices(rows.length, sliceRows, (start, end) => {
        // Each look-up misses the cache. In a loop of their own, the processor waits for many at once.
        for (let at = start; at < end; at++) owners[at - start] = runs.player[rows[at]];
        for (let at = start; at < end; at++) {
          const player = owners[at - start];
          allTime.append(rows[at], metOn[player] !== id + 1);
          metOn[player] = id + 1;
        }
      });
      // A game may have thousands of modes, each too small to fill a slice.
      if ((inThisSlice += rows.length) < sliceRows) continue;
      inThisSlice = 0;
      await nextSlice();
    }
  }

  private async listedByLadder(): Promise<Uint32Array[]> {
    const { runs } = this.boards;
    const lists = this.counts.map((count) => new Uint32Array(count));
    const lengths = this.counts.map(() => 0);
    await inSlices(runs.count + 1, sliceRows, (start, end) => {
      for (let row = start; row < end; row++) {
        if (runs.state[row] !== LISTED) continue;
        const id = runs.ladder[row];
        lists[id][lengths[id]++] = row;
        this.onListed?.(row);
      }
    });
    return lists.map((list, id) => list.subarray(0, lengths[id]));
  }
}
