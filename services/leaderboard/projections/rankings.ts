import type { Catalogue } from '#catalogue';
import { BOARD_LIMITS, type Answer, type BoardScope } from '#contracts';
import type { NameFilter } from '#names';
import type { Change, Entered } from '../boards/changes';
import { Facts } from '../boards/facts';
import type { BoardKind, FoundBoard } from '../boards/kind';
import { RoundBoards } from '../boards/rounds/round-boards';
import type { Limits } from '../boards/runs/ladder';
import { RunBoards } from '../boards/runs/run-boards';
import { SummedBoards } from '../boards/sums/summed-boards';

/** One replica's copy of all boards. It is loaded from the tables, and then moved on by changes. */
export class Rankings {
  readonly facts = new Facts();
  readonly ordinary: RunBoards;
  readonly rounds: RoundBoards;
  readonly sums: SummedBoards;
  /** A new kind of board is one more of these. */
  private readonly kinds: BoardKind[];

  constructor(
    readonly catalogue: Catalogue,
    limits: Limits = BOARD_LIMITS,
  ) {
    this.ordinary = new RunBoards(catalogue, this.facts, limits);
    this.rounds = new RoundBoards(catalogue, this.facts, limits);
    this.sums = new SummedBoards(catalogue, this.ordinary, limits);
    // Sums come first, so that they know of a player's move before any read can come between.
    this.kinds = [this.sums, this.ordinary, this.rounds];
  }

  /** The next change must wait for this one. */
  async apply(change: Change): Promise<void> {
    const players = this.facts.apply(change);
    for (const kind of this.kinds) {
      const working = kind.apply(change, players);
      if (working) await working;
    }
  }

  filterNamesBy(filter: NameFilter): void {
    if (filter === this.facts.nameFilter) return;
    this.facts.nameFilter = filter;
    for (const boards of [this.ordinary, this.rounds]) boards.noteEdits();
  }

  find(scope: BoardScope, now: number, carried?: string): Answer<FoundBoard> {
    return this.kinds.flatMap((kind) => kind.find(scope, now, carried) ?? [])[0];
  }

  /** The boards on which a run's own ranks are given. */
  homeOf({ sharedSeed }: Pick<Entered, 'sharedSeed'>): RunBoards | RoundBoards {
    return sharedSeed ? this.rounds : this.ordinary;
  }
}
