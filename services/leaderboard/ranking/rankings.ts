import type { Catalogue } from '#catalogue';
import { BOARD_LIMITS } from '#contracts';
import {
  withFlag,
  type BrokenRecord,
  type Change,
  type Details,
  type StoredEntry,
} from '../projection/changes';
import { Competitions } from './competitions';
import type { Ladder, LadderLimits } from './ladder';
import { coursesFor, Ladders, type Entered } from './ladders';
import { Players } from './players';
import { Podiums } from './podiums';
import { HIDDEN, LISTED, RunTable, UNRANKED, type RankedRun } from './run-table';
import { nextTurn } from './turns';

/** One replica's copy of all boards. It is loaded from the tables, and then moved on by changes. */
export class Rankings {
  readonly runs = new RunTable();
  readonly players = new Players();
  readonly ladders: Ladders;
  readonly podiums: Podiums;
  readonly competitions: Competitions;
  /** The position of each ban, by player key. */
  readonly bans = new Map<string, number>();
  /** These three are by the position of the submission. */
  readonly approved = new Set<number>();
  readonly disqualified = new Set<number>();
  readonly erased = new Set<number>();
  /** Counts the times that a row's text may have changed while it kept its slot. */
  edits = 0;
  private readonly staged = new Map<Ladder, number[]>();

  constructor(catalogue: Catalogue, limits?: LadderLimits) {
    this.ladders = new Ladders(catalogue, this.runs, limits);
    this.podiums = new Podiums(this.ladders);
    this.competitions = new Competitions(catalogue);
  }

  apply(change: Change): void {
    const { runs, players } = this;
    switch (change.kind) {
      case 'entry':
        return change.status === 'pending' ? undefined : this.judge(change);
      case 'disqualification':
        this.disqualified[change.disqualified ? 'add' : 'delete'](change.position);
        return this.moderate(runs.slotsAt(change.position), change.player);
      case 'approval':
        return void this.approved[change.approved ? 'add' : 'delete'](change.position);
      case 'flag':
        return runs.slotsAt(change.position).forEach((slot) => this.flag(slot, change.flag));
      case 'competition':
        return this.competitions.apply(change);
      case 'ban':
      case 'unban':
        if (change.kind === 'ban') this.bans.set(change.player, change.asOf);
        else this.bans.delete(change.player);
        return this.moderate(runs.slotsOf(players.find(change.player)), change.player);
      case 'name': {
        const player = players.intern(change.player);
        players.names.set(player, change.name);
        return runs.slotsOf(player).forEach((slot) => this.noteEdit(slot));
      }
      case 'country':
        return this.move(players.intern(change.player), change.country);
      case 'erasure':
        return this.erase(change.positions, change.player);
    }
  }

  /** Among all runs of a ladder, for all time; null if that does not list it. */
  rankOfRun({ id, allTime, order }: Ladder, position: number): number | null {
    const slot = this.runs.slotOn(id, position);
    return this.runs.state[slot] === LISTED ? allTime.run.countAhead(order.keyOf(slot)) + 1 : null;
  }

  /** If a run leads an ordinary all-time board, and another comes after it. */
  recordOf(position: number): Omit<BrokenRecord, 'asOf'> | undefined {
    const { runs } = this;
    for (const slot of runs.slotsAt(position)) {
      const { allTime, isRound } = this.ladderOf(slot);
      const [first, second] = allTime.run.slice(0, 2);
      if (isRound || first !== slot || !second) continue;
      return {
        kind: 'record',
        runId: runs.idOf(first),
        runPosition: position,
        previousRunId: runs.idOf(second),
        previousScore: runs.score[second],
        previousPosition: runs.position[second],
      };
    }
    return undefined;
  }

  /** For a bulk load, after the bans and disqualifications. `listStaged` puts them on the boards. */
  stage(entered: Entered, runs: RankedRun[]): void {
    for (const ladder of this.laddersFor(entered)) {
      const slots = this.staged.get(ladder) ?? [];
      this.staged.set(ladder, slots);
      for (const run of runs) {
        if (!ladder.order.ranks(run.score)) continue;
        const slot = this.keep(ladder, run);
        if (!this.isExcluded(slot, run.player)) slots.push(slot);
      }
    }
  }

  /** Sorts first, so that each run is appended to the indexes rather than searched into them. */
  async listStaged(): Promise<void> {
    let listed = 0;
    for (const [ladder, slots] of this.staged) {
      for (const slot of await ladder.order.sort(Uint32Array.from(slots))) {
        this.runs.state[slot] = LISTED;
        ladder.add(slot);
        // After a rebuild the old boards are still being served.
        if (++listed % BOARD_LIMITS.sliceRuns === 0) await nextTurn();
      }
    }
    this.staged.clear();
  }

  private laddersFor(entered: Entered): Ladder[] {
    return coursesFor(entered).flatMap((course) => this.ladders.open(course) ?? []);
  }

  private judge(entry: StoredEntry): void {
    const { position, runId, name, player, score = 0, tieBreak = 0 } = entry;
    const mayRank = entry.status === 'verified' && entry.listed;
    const ladders = this.laddersFor(entry).filter(({ order }) => mayRank && order.ranks(score));
    for (const slot of this.runs.slotsAt(position))
      if (!ladders.includes(this.ladderOf(slot))) this.unrank(slot);

    const [at, details] = [Date.parse(entry.submittedAt), JSON.stringify(entry.details)];
    const live = entry.pace === 'live';
    const run = { score, tieBreak, position, runId, name, player, at, live, details };
    for (const ladder of ladders) this.rank(ladder, run);
  }

  private rank(ladder: Ladder, run: RankedRun): void {
    const { runs } = this;
    let slot = runs.slotOn(ladder.id, run.position);
    if (slot) {
      // Nearly always a later verdict is the same as the last, and the run can stay where it is.
      if (!runs.isUnmoved(slot, run)) this.hide(slot);
      runs.update(slot, run);
      if (runs.state[slot] === UNRANKED) runs.state[slot] = HIDDEN;
      this.noteEdit(slot);
    } else slot = this.keep(ladder, run);
    this.moderate([slot], run.player);
  }

  /** A run without a place needs none: the verdict that gives it one will have the flag. */
  private flag(slot: number, flag: string): void {
    if (this.runs.state[slot] === UNRANKED) return;
    const { name, details } = this.runs.textsOf(slot);
    const flagged = withFlag(JSON.parse(details) as Details, flag);
    this.runs.setTexts(slot, { name, details: JSON.stringify(flagged) });
    this.noteEdit(slot);
  }

  private keep(ladder: Ladder, run: RankedRun): number {
    const slot = this.runs.add(run, this.players.intern(run.player), ladder.id);
    this.runs.state[slot] = HIDDEN;
    return slot;
  }

  /** Takes a player off the boards and puts them back, as a member of another country. */
  private move(player: number, country: string | null): void {
    const listed = this.runs.slotsOf(player).filter((slot) => this.runs.state[slot] === LISTED);
    for (const slot of listed) this.hide(slot);
    this.players.setCountry(player, country);
    for (const slot of listed) this.list(slot);
  }

  private erase(positions: number[], account: string | undefined): void {
    for (const position of positions) {
      this.erased.add(position);
      for (const slot of this.runs.slotsAt(position)) {
        this.unrank(slot);
        this.runs.forgetText(slot);
      }
    }
    for (const [key, position] of this.bans) {
      if (this.erased.has(position)) this.apply({ kind: 'unban', player: key, asOf: position });
    }
    if (!account) return;
    this.players.names.delete(this.players.find(account));
    this.players.setCountry(this.players.find(account), null);
  }

  /** Brings runs of one player into line with the bans and disqualifications. */
  private moderate(slots: number[], key: string): void {
    for (const slot of slots) {
      if (this.isExcluded(slot, key)) this.hide(slot);
      else if (this.runs.state[slot] === HIDDEN) this.list(slot);
    }
  }

  private isExcluded(slot: number, key: string): boolean {
    return this.bans.has(key) || this.disqualified.has(this.runs.position[slot]);
  }

  private list(slot: number): void {
    this.runs.state[slot] = LISTED;
    this.ladderOf(slot).add(slot);
    this.podiums.added(this.ladderOf(slot), slot);
  }

  private hide(slot: number): void {
    if (this.runs.state[slot] !== LISTED) return;
    this.runs.state[slot] = HIDDEN;
    this.ladderOf(slot).remove(slot);
    this.podiums.removed(this.ladderOf(slot), slot);
  }

  private unrank(slot: number): void {
    this.hide(slot);
    this.runs.state[slot] = UNRANKED;
  }

  private noteEdit(slot: number): void {
    this.ladderOf(slot).revision++;
    this.edits++;
  }

  private ladderOf(slot: number): Ladder {
    return this.ladders.all[this.runs.ladder[slot]];
  }
}
