import type { Catalogue } from '#catalogue';
import { LRUCache } from 'lru-cache';
import { accountKey, BOARD_LIMITS, LIMITS, playerIdOf } from '#contracts';
import type { Answer, BoardScope, Course, Per } from '#contracts';
import { Order, Slicer } from '../../index/index';
import type { Change, Entered, Entry } from '../changes';
import type { ChangedPlayer, Facts } from '../facts';
import { isoTime } from '../iso-time';
import { printRows, type BoardKind, type FoundBoard, type View } from '../kind';
import { utcDayOf, type Period } from '../periods';
import type { Board } from './board';
import { filterFor } from './filters';
import { encodeLabel } from './label';
import type { Ladder, Limits } from './ladder';
import { Ladders } from './ladders';
import { HIDDEN, LISTED, RunTable, UNRANKED } from './run-table';

/** Where higher is better, 0 means that nothing was played. */
export const ranks = ({ order }: Ladder, score: number): boolean =>
  score !== 0 || order.lowerIsBetter;

/** What the kinds whose rows are single runs have in common. A run has one row in each at most. */
export abstract class RankedRuns implements BoardKind {
  readonly runs = new RunTable();
  readonly ladders: Ladders;
  /** How the top of a board is ranked in a finish's reply. */
  protected abstract readonly per: Per;
  private readonly slicer: Slicer;
  /** Counts the times that a row's text may have changed while the row kept its place. */
  edits = 0;
  private readonly tops = new LRUCache<Ladder, { rows: string; text: string }>({
    max: BOARD_LIMITS.keptPages,
  });

  constructor(
    protected readonly catalogue: Catalogue,
    readonly facts: Facts,
    limits: Limits,
  ) {
    this.ladders = new Ladders(catalogue, this.runs, limits);
    this.slicer = new Slicer(limits.movedRuns);
  }

  /** The course whose boards list such a run, if any of this kind does. */
  abstract courseOf(run: Entered): Course | undefined;
  abstract find(scope: BoardScope, now: number, carried?: string): Answer<FoundBoard> | undefined;

  apply({ table, action, row }: Change, players: ChangedPlayer[]): void | Promise<void> {
    if (table !== 'entries') return players.length > 0 ? this.refresh(players) : undefined;
    if (action === 'store') return this.judge(row);
    if (action === 'update') return this.moderate(this.runs.rowAt(row.position));
    return this.slicer.each(row.position, (position) => this.unrank(this.runs.rowAt(position)));
  }

  /** Among all runs of its ladder, for all time; null if that does not list it. */
  rankOfRun(position: number): number | null {
    const row = this.runs.rowAt(position);
    if (this.runs.state[row] !== LISTED) return null;
    return this.ladderOf(row).allTime.run.countAhead(this.runs.keyOf(row)) + 1;
  }

  paceOfRun(position: number): 'live' | undefined {
    return this.runs.live[this.runs.rowAt(position)] ? 'live' : undefined;
  }

  /** The first runs and the first players' bests of the all-time board, and then of the live one. */
  async leaders(course: Course, count: number): Promise<number[][]> {
    const tops = ({ rows }: View): number[][] =>
      [rows.run, rows.player].map((each) => each.slice(0, count));
    const live = await this.boardOf(course, null, { pace: 'live' }, 0).read(tops);
    return [...tops(this.viewOf(this.ladders.find(course).allTime)), ...live];
  }

  runOf(row: number): { runId: string; position: number; player: string } {
    const { runs, facts } = this;
    const player = facts.players.keyOf(runs.player[row]);
    return { runId: runs.runIdOf(row), position: runs.position[row], player };
  }

  /** A ladder's `"scores":[…],"podium":[…]`, which every finish shows and few change. */
  top(ladder: Ladder): string {
    const board = ladder.allTime;
    const shown = [
      board[this.per].slice(0, LIMITS.topRows),
      board.player.slice(0, LIMITS.podiumRows),
    ];
    const rows = `${this.edits} ${shown.join(' ')}`;
    const kept = this.tops.get(ladder);
    if (kept?.rows === rows) return kept.text;
    const text = printRows(this.viewOf(board), this.per, 0, LIMITS.topRows);
    this.tops.set(ladder, { rows, text });
    return text;
  }

  /** For a board of friends, `everyone` is the one that gives their `globalRank`. */
  viewOf(board: Board, everyone?: Board): View {
    return {
      rows: board,
      rankOf: (key) => board.rankOfPlayer(this.facts.players.find(key)),
      nameWith: (text, row) => this.facts.nameWith(text, this.runs.player[row]),
      playerOf: (row) => this.facts.players.keyOf(this.runs.player[row]),
      print: (row, rank, score = this.runs.score[row]) =>
        this.print(row, rank, score, everyone?.rankOfPlayer(this.runs.player[row])),
    };
  }

  boardOf(
    course: Course,
    period: Period | null,
    scope: Partial<BoardScope>,
    now: number,
  ): FoundBoard {
    const { runs, facts } = this;
    const isEmpty = scope.team && !facts.teams.find(scope.team);
    const ladder = isEmpty ? this.ladders.empty : this.ladders.find(course);
    const read: FoundBoard['read'] = (use) => {
      const asked = Object.assign({}, scope, { period, today: ladder.calendar.dayOf(now) });
      const filter = filterFor(asked, runs, facts);
      if (!scope.players) return ladder.read(filter, (board) => use(this.viewOf(board)));

      // Friends are few, so their board is made for each read from their bests among all players.
      return ladder.read(filterFor({ ...asked, country: undefined }, runs, facts), (everyone) => {
        const friends = new Set(scope.players!.map((id) => facts.players.find(accountKey(id))));
        const bests = [...friends].map((friend) => everyone.bests.get(friend));
        const board = ladder.newBoard(filter);
        for (const best of bests) if (best) board.add(best);
        return use(this.viewOf(board, everyone));
      });
    };
    return { course, period, carried: period?.name, revision: () => ladder.revision, read };
  }

  /** The members `"name":…,"playerId":…` of every public row that shows a run's player. */
  whoOf(
    row: number,
    key = this.facts.players.keyOf(this.runs.player[row]),
    posted?: string,
  ): string {
    // A snapshot or a search may print a row long after it has left the board.
    if (this.runs.state[row] !== LISTED && this.facts.erased.has(this.runs.position[row]))
      return '"name":"An erased player","playerId":null';
    const playerId = playerIdOf(key);
    const name =
      (playerId && this.facts.names.get(this.runs.player[row])) ??
      posted ??
      this.runs.labelOf(row, key).name;
    const shown = this.facts.shownNames.of(this.runs.player[row], key, name);
    return `"name":${JSON.stringify(shown)},"playerId":${JSON.stringify(playerId)}`;
  }

  /** The text of any row may have changed. */
  noteEdits(): void {
    for (const ladder of this.ladders.all) ladder.revision++;
    this.edits++;
  }

  protected list(row: number): void {
    this.runs.state[row] = LISTED;
    this.ladderOf(row).add(row);
  }

  /** `withAll` says that all of its player's runs are going, so that none need take its place. */
  protected hide(row: number, withAll = false): void {
    this.runs.state[row] = HIDDEN;
    this.ladderOf(row).remove(row, withAll);
  }

  protected ladderOf(row: number): Ladder {
    return this.ladders.all[this.runs.ladder[row]];
  }

  /** The JSON is spliced from strings, as parsing the details to print them would double a read's cost. */
  private print(row: number, rank: number, score: number, globalRank?: number | null): string {
    const { runs, facts } = this;
    const key = facts.players.keyOf(runs.player[row]);
    const { runId, name, at, details } = runs.labelOf(row, key);
    const ranks = globalRank ? `"rank":${rank},"globalRank":${globalRank}` : `"rank":${rank}`;
    const who = this.whoOf(row, key, name);
    const pace = runs.live[row] ? '"pace":"live",' : '';
    return `{"id":"${runId}",${ranks},${pace}"score":${score},"createdAt":"${isoTime(at)}",${who},${details}}`;
  }

  private judge(entry: Entry): void {
    const { runs } = this;
    const { position, runId, name, player, score = 0, tieBreak = 0 } = entry;
    const course = entry.status === 'verified' && entry.listed && this.courseOf(entry);
    const ladder = course && this.ladders.open(course);
    let row = runs.rowAt(position);
    if (!ladder || !ranks(ladder, score)) return this.unrank(row);

    const at = Date.parse(entry.submittedAt);
    const label = encodeLabel({ runId, name, player, at, details: entry.details! });
    const run = {
      score,
      tieBreak,
      position,
      day: utcDayOf(at),
      live: entry.pace === 'live',
      label,
      team: entry.team ? this.facts.teams.intern(entry.team) : 0,
    };
    if (row) {
      // Nearly always a later verdict is the same as the last, and the run can stay where it is.
      if (!runs.isUnmoved(row, run)) this.unrank(row);
      runs.setKey(row, run);
      runs.describe(row, run);
      this.noteEdit(row);
    } else row = runs.addRun(run, this.facts.players.intern(player), ladder.id, ladder.calendar);
    if (runs.state[row] === UNRANKED) runs.state[row] = HIDDEN;
    this.moderate(row, player);
  }

  /** A player may have any number of runs, so this works in slices. */
  private async refresh(players: ChangedPlayer[]): Promise<void> {
    for (const { player, formerCountry } of players) {
      const [key, country] = [this.facts.players.keyOf(player), this.facts.countryOf(player)];
      const newestFirst: number[] = [];
      await this.slicer.each(this.runs.rowsOf(player), (row) => newestFirst.push(row));
      // In the order of their scores, each search of an index finds most of its way in the cache.
      const rows = await new Order(this.runs).sort(Uint32Array.from(newestFirst).reverse());
      await this.slicer.each(rows, (row) => {
        this.moderate(row, key);
        this.noteEdit(row);
        if (country !== formerCountry && this.runs.state[row] === LISTED)
          this.ladderOf(row).refile(row, [formerCountry, country]);
      });
    }
  }

  /** Brings a row into line with the bans and disqualifications. */
  private moderate(row: number, player?: string): void {
    const { runs, facts } = this;
    if (!row || runs.state[row] === UNRANKED) return;
    const isBanned = facts.bans.has(player ?? facts.players.keyOf(runs.player[row]));
    const isExcluded = isBanned || facts.disqualified.has(runs.position[row]);
    if (isExcluded && runs.state[row] === LISTED) this.hide(row, isBanned);
    if (!isExcluded && runs.state[row] === HIDDEN) this.list(row);
  }

  private unrank(row: number): void {
    if (this.runs.state[row] === LISTED) this.hide(row);
    this.runs.state[row] = UNRANKED;
  }

  private noteEdit(row: number): void {
    this.ladderOf(row).revision++;
    this.edits++;
  }
}
