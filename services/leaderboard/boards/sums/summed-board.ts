import { setTimeout as sleep } from 'node:timers/promises';
import { accountKey, BOARD_LIMITS, type BoardTerms } from '#contracts';
import { Unavailable } from '#messaging';
import { RankIndex } from '../../index/index';
import { inTurn } from '../build-queue';
import { countryNumber, type ChangedPlayer } from '../facts';
import type { View } from '../kind';
import { filterFor, type Asked, type Filter, type Group } from '../runs/filters';
import type { Ladder, Limits } from '../runs/ladder';
import type { RunBoards } from '../runs/run-boards';
import { viewOfSums } from './sum-view';
import { Sums } from './sums';

/** There are many of these to ask for, so they are built one at a time. */
const QUEUED: Group[] = ['past', 'country', 'team'];

/** The sums of one definition: the whole board, and the filtered ones that were read lately. */
export class SummedBoard {
  /** Set until the whole board has been built. */
  building: Promise<void> | undefined;
  isDeleted = false;
  /** By id. */
  private readonly ladders: Map<number, Ladder>;
  private readonly whole: Sums;
  /** The least recently read is first. */
  private readonly kept = new Map<string, { sums: Sums; filter: Filter }>();

  /** Its game must be loaded. `revision` grows whenever a run comes or goes. */
  constructor(
    readonly terms: BoardTerms,
    private readonly boards: RunBoards,
    private readonly limits: Limits,
    public revision: number,
  ) {
    const { game, rulesVersion, modes = [undefined] } = terms;
    const ladders = modes.map((mode) => boards.ladders.open({ game, rulesVersion, mode })!);
    this.ladders = new Map(ladders.map((ladder) => [ladder.id, ladder]));
    this.whole = this.newSums();
    // A failure comes up again in the next read.
    const built = (): void => (this.building = undefined);
    this.building = this.whole.work().then(built, built);
  }

  /** Takes any run that has been listed or hidden, and says whether it is of its modes. */
  note(row: number, isListed: boolean, withAll: boolean): boolean {
    if (!this.ladders.has(this.boards.runs.ladder[row])) return false;
    this.whole.note(row, isListed, withAll);
    for (const { sums } of this.kept.values()) sums.note(row, isListed, withAll);
    return true;
  }

  refile({ player, formerCountry }: ChangedPlayer): void {
    const countries = [formerCountry, this.boards.facts.countryOf(player)];
    if (countries[0] === countries[1]) return;
    for (const { sums, filter } of this.kept.values())
      if (filter.country && countries.includes(filter.country)) sums.notePlayer(player);
  }

  view<T>(asked: Asked, use: (view: View) => T): Promise<T> {
    const { boards, terms } = this;
    const { players, country, team } = asked;
    const viewed = { boards, by: terms.by, team };
    if (!players) return this.read(asked, (sums) => use(viewOfSums({ sums, ...viewed })));

    // Friends are few, so their board is made for each read from their rows, or their teams', on the whole one.
    return this.read({ ...asked, country: undefined }, (sums) => {
      const { facts } = boards;
      const { standings } = sums;
      const friends = new RankIndex(standings.rows.order);
      for (const player of new Set(players.map((id) => facts.players.find(accountKey(id)))))
        if (!country || facts.countryOf(player) === countryNumber(country))
          for (const own of sums.rowsOf(player)) {
            const row = terms.by === 'team' ? standings.rowOfTeam(sums.rows.team[own]) : own;
            if (standings.rows.position[row]) friends.insert(row);
          }
      return use(viewOfSums({ sums, friends, ...viewed }));
    });
  }

  /** Hands sums to `use` once they are up to date. They may not be as soon as `use` has returned. */
  async read<T>(asked: Asked, use: (sums: Sums) => T): Promise<T> {
    // A small board is ready in a moment, and its maker should not have to ask twice.
    if (this.building)
      await Promise.race([this.building, sleep(BOARD_LIMITS.holdMs, null, { ref: false })]);
    for (;;) {
      if (this.building || this.isDeleted) throw new Unavailable('this board is being built');
      const sums = this.sumsFor(asked);
      if (sums.isReady()) return use(sums);
      await sums.work();
    }
  }

  /** A country or a team chooses whose sums are shown. Points are still won against everyone. */
  private sumsFor(asked: Asked): Sums {
    const { runs, facts } = this.boards;
    const team = this.terms.by === 'player' ? asked.team : undefined;
    const filter = filterFor({ ...asked, team }, runs, facts);
    if (!filter) return this.whole;

    let sums = this.kept.get(filter.key)?.sums;
    if (!sums) {
      const field = filterFor({ ...asked, team: undefined, country: undefined }, runs, facts);
      const made = (sums = this.newSums(filter, field));
      const isQueued = QUEUED.includes(filter.group);
      const built = made.work((job) => (isQueued ? inTurn(job, this.limits) : job()));
      built.then(() => this.makeRoom(made)).catch(() => undefined);
    }
    this.kept.delete(filter.key);
    this.kept.set(filter.key, { sums, filter });
    return sums;
  }

  private newSums(filter?: Filter, field?: Filter): Sums {
    const { terms, ladders, limits } = this;
    const { runs } = this.boards;
    const [from, to] = [terms.from, terms.to].map((time) => time && Date.parse(time));
    const isInTime = (row: number): boolean =>
      (from === undefined || runs.timeOf(row) >= +from) &&
      (to === undefined || runs.timeOf(row) < +to);
    const competes = (row: number): boolean => (field?.admits(row) ?? true) && isInTime(row);
    const counts = (row: number): boolean =>
      (filter?.admits(row) ?? true) &&
      (terms.by === 'player' || runs.team[row] > 0) &&
      ladders.has(runs.ladder[row]) &&
      isInTime(row);
    return new Sums({ terms, ladders: [...ladders.values()], runs, limits, competes, counts });
  }

  private makeRoom(newest: Sums): void {
    const { keptSums, keptSumShare, keptSumRows } = BOARD_LIMITS;
    const most = Math.max(keptSumRows, keptSumShare * this.whole.size);
    let rows = [...this.kept.values()].reduce((sum, { sums }) => sum + sums.size, 0);
    for (const [key, { sums }] of this.kept) {
      if (this.kept.size <= keptSums && rows <= most) return;
      if (sums === newest || sums.working) continue;
      this.kept.delete(key);
      rows -= sums.size;
    }
  }
}
