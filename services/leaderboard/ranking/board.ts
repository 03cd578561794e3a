import type { Days } from '../periods';
import { withRoom } from './columns';
import { RankIndex } from './rank-index';
import type { RunTable } from './run-table';

/** The listed runs of one period, ranked both ways: each run, and each player's best. */
export class Board {
  readonly run: RankIndex;
  readonly player: RankIndex;
  private best = new Uint32Array(0);

  constructor(
    private readonly table: RunTable,
    private readonly days: Days,
  ) {
    this.run = new RankIndex(table);
    this.player = new RankIndex(table);
  }

  /** The slot of a player's best run here, or 0. */
  bestOf(player: number): number {
    return this.best[player] ?? 0;
  }

  /** Among players; null if they have no run here. */
  rankOfPlayer(player: number): number | null {
    const best = this.bestOf(player);
    return best ? this.player.countAhead(this.table.keyOf(best)) + 1 : null;
  }

  /** Takes any listed run, and keeps it if it falls in this period. */
  add(slot: number): void {
    if (!this.covers(slot)) return;
    this.run.insert(slot);
    this.challenge(slot);
  }

  /** Takes runs of one player off the board. `remaining` are all their other listed runs. */
  remove(player: number, slots: number[], remaining: number[]): void {
    for (const slot of slots) if (this.covers(slot)) this.run.remove(slot);
    if (!slots.includes(this.bestOf(player))) return;
    this.player.remove(this.best[player]);
    this.best[player] = 0;
    for (const slot of remaining) if (this.covers(slot)) this.challenge(slot);
  }

  private covers(slot: number): boolean {
    const day = this.table.day[slot];
    return day >= this.days.from && day < this.days.to;
  }

  private challenge(slot: number): void {
    const player = this.table.player[slot];
    const holder = this.bestOf(player);
    if (holder) {
      if (this.table.isAhead(holder, this.table.keyOf(slot))) return;
      this.player.remove(holder);
    }
    this.best = withRoom(this.best, player + 1);
    this.best[player] = slot;
    this.player.insert(slot);
  }
}
