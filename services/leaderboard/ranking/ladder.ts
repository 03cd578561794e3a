import { setImmediate as turn } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { LIMITS } from '#contracts';
import { dayOf, type Days } from '../periods';
import { Board } from './board';
import { withRoom } from './columns';
import { Listings, type Listing } from './listings';
import { PlayerIds } from './player-ids';
import type { RankIndex } from './rank-index';
import { RunTable, type RankKey } from './run-table';

export interface RankedRun extends RankKey, Listing {
  player: string;
}

/** Bans and disqualifications, which are independent of each other and of any verdict. */
export interface Exclusions {
  /** Player keys. */
  banned: Set<string>;
  /** Submission positions. */
  disqualified: Set<number>;
}

const PERIODS_KEPT = 24;
/** After a rebuild the old boards are still being served, so a load must share the event loop. */
const SLOTS_PER_TURN = 20_000;

const HIDDEN = 0;
const LISTED = 1;
/** A later verdict took its place. */
const REPLACED = 2;

/** Every board of one game under one rules version. */
export class Ladder {
  /** Changes whenever anything on these boards may have. */
  revision = 0;
  readonly table = new RunTable();
  readonly players = new PlayerIds();
  readonly allTime = new Board(this.table, { from: 0, to: Infinity });
  /** Made when first asked for, and kept up to date from then on. */
  private readonly periods = new LRUCache<string, Board>({ max: PERIODS_KEPT });
  private readonly listings = new Listings();
  private top = { slots: '', text: '' };
  private staged: number[] = [];
  private boards = [this.allTime];
  private readonly daysPlayed = new Set<number>();
  private states = new Uint8Array(64);

  constructor(private readonly exclusions: Exclusions) {}

  board(days: Days | null): Board {
    if (!days) return this.allTime;
    const name = `${days.from}-${days.to}`;
    const kept = this.periods.get(name);
    if (kept) return kept;

    const board = new Board(this.table, days);
    // An empty one is not kept, so that a walk through the calendar cannot push out those in use.
    if (!this.wasPlayed(days)) return board;
    this.allTime.run.forEach((slot) => board.add(slot));
    this.periods.set(name, board);
    this.boards = [this.allTime, ...this.periods.values()];
    return board;
  }

  /** The JSON text of a stretch of one of these boards' indexes, with bounds from 0. */
  print(index: RankIndex, start: number, end: number): string {
    const rows = index
      .slice(start, end)
      .map((slot, offset) => this.listings.print(slot, start + offset + 1, this.table.score[slot]));
    return `[${rows.join()}]`;
  }

  printPodium(board: Board): string {
    return this.print(board.player, 0, LIMITS.podiumRows);
  }

  /** The all-time `"scores":[…],"podium":[…]`, which every finish shows and few change. */
  printTop(): string {
    const { run, player } = this.allTime;
    const slots = `${run.slice(0, LIMITS.topRows).join()} ${player.slice(0, LIMITS.podiumRows).join()}`;
    if (slots !== this.top.slots) {
      const text = `"scores":${this.print(run, 0, LIMITS.topRows)},"podium":${this.printPodium(this.allTime)}`;
      this.top = { slots, text };
    }
    return this.top.text;
  }

  /** A run's first verdict. A score of 0 is never listed. */
  add(run: RankedRun): void {
    const slot = this.keep(run);
    if (slot) this.list(slot);
  }

  /** For a bulk load: as `add`, but the run is not on the boards until `listStaged`. */
  stage(run: RankedRun): void {
    const slot = this.keep(run);
    if (slot) this.staged.push(slot);
  }

  /** Sorts first, so that each run is appended to the indexes rather than searched into them. */
  async listStaged(): Promise<void> {
    const slots = await this.table.sort(Uint32Array.from(this.staged));
    this.staged = [];
    for (let index = 0; index < slots.length; index++) {
      this.list(slots[index]);
      if (index % SLOTS_PER_TURN === 0) await turn();
    }
  }

  /** A later verdict; a failure counts as a score of 0. */
  replace(run: RankedRun): void {
    this.revision++;
    this.top.slots = '';
    // Nearly always it is the same as before, which takes no walk through the player's runs to see.
    const ahead = this.allTime.run.countAhead(run);
    const [there] = this.allTime.run.slice(ahead, ahead + 1);
    const { score, tieBreak, position } = this.table.keyOf(there ?? 0);
    if (position === run.position && score === run.score && tieBreak === run.tieBreak) {
      return this.listings.update(there, run);
    }

    const player = this.players.find(run.player);
    const earlier = this.table
      .slotsOf(player)
      .filter((slot) => this.table.position[slot] === run.position);
    this.unlist(player, earlier);
    for (const slot of earlier) this.states[slot] = REPLACED;
    this.add(run);
  }

  /** Brings one player's runs into line with the exclusions. */
  review(key: string): void {
    const player = this.players.find(key);
    const slots = this.table.slotsOf(player);
    this.unlist(
      player,
      slots.filter((slot) => this.isExcluded(key, slot)),
    );
    for (const slot of slots)
      if (this.states[slot] === HIDDEN && !this.isExcluded(key, slot)) this.list(slot);
  }

  /** Stores a run, and gives its slot if it belongs on the boards. */
  private keep(run: RankedRun): number | undefined {
    if (run.score === 0) return undefined;
    const day = dayOf(run.at);
    const slot = this.table.add(run, day, this.players.intern(run.player));
    this.states = withRoom(this.states, slot + 1);
    this.daysPlayed.add(day);
    this.listings.set(slot, run);
    return this.isExcluded(run.player, slot) ? undefined : slot;
  }

  private list(slot: number): void {
    this.revision++;
    this.states[slot] = LISTED;
    for (const board of this.boards) board.add(slot);
  }

  private unlist(player: number, slots: number[]): void {
    const isListed = (slot: number): boolean => this.states[slot] === LISTED;
    const leaving = slots.filter(isListed);
    if (leaving.length === 0) return;
    this.revision++;
    for (const slot of leaving) this.states[slot] = HIDDEN;
    const remaining = this.table.slotsOf(player).filter(isListed);
    for (const board of this.boards) board.remove(player, leaving, remaining);
  }

  private isExcluded(player: string, slot: number): boolean {
    return (
      this.exclusions.banned.has(player) ||
      this.exclusions.disqualified.has(this.table.position[slot])
    );
  }

  private wasPlayed({ from, to }: Days): boolean {
    for (let day = from; day < to; day++) if (this.daysPlayed.has(day)) return true;
    return false;
  }
}
