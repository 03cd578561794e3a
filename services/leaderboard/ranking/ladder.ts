import { LRUCache } from 'lru-cache';
import { Board, type Days } from './board';
import { withRoom } from './columns';
import { PlayerIds } from './player-ids';
import { RunTable, type RankKey } from './run-table';

export interface RankedRun extends RankKey {
  player: string;
  day: number;
}

/** Bans and disqualifications, which are independent of each other and of any verdict. */
export interface Exclusions {
  /** Player keys. */
  banned: Set<string>;
  /** Submission positions. */
  disqualified: Set<number>;
}

const PERIODS_KEPT = 24;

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

  /** A run's first verdict. A score of 0 is never listed. */
  add(run: RankedRun): void {
    if (run.score === 0) return;
    const slot = this.table.add(run, run.day, this.players.intern(run.player));
    this.states = withRoom(this.states, slot + 1);
    this.daysPlayed.add(run.day);
    if (!this.isExcluded(run.player, slot)) this.list(slot);
  }

  /** A later verdict; a failure counts as a score of 0. */
  replace(run: RankedRun): void {
    this.revision++;
    // Nearly always it is the same as before, which takes no walk through the player's runs to see.
    const ahead = this.allTime.run.countAhead(run);
    const [there] = this.allTime.run.slice(ahead, ahead + 1);
    const { score, tieBreak, position } = this.table.keyOf(there ?? 0);
    if (position === run.position && score === run.score && tieBreak === run.tieBreak) return;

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
