import {
  ByteStore,
  RowTable,
  withRoom,
  withValue,
  type Column,
  type RankKey,
} from '../../index/index';
import { DAY_MS } from '#contracts';
import { UTC } from '../periods';
import {
  parseForm,
  readId,
  readLabel,
  timeOfDay,
  type EncodedLabel,
  type Form,
  type Label,
} from './label';

/** A run whose verdict can put it on a board. */
export interface RankedRun extends RankKey {
  /** Of the submission, in days since 1970 in UTC. */
  day: number;
  /** Whether its pace is `live`. */
  live: boolean;
  label: EncodedLabel;
  /** By its number in the `Facts`; 0 for none. */
  team: number;
}

/** Its latest verdict gave it no place, or its player was erased. */
export const UNRANKED = 0;
/** It has a place, but moderators keep it off the boards. */
export const HIDDEN = 1;
export const LISTED = 2;

/** So many positions of the log share one chain of rows. They hold about ten runs. */
const CHAINED_POSITIONS = 32;
const COLUMNS = [
  'day',
  'utcDay',
  'ladder',
  'team',
  'form',
  'label',
  'state',
  'live',
  'player',
  'earlier',
  'nearby',
];

/** Rows that each stand for one run: about 65 bytes for each, its label included. */
export class RunTable extends RowTable {
  /** By its game's calendar. */
  day: Column = new Uint8Array();
  private utcDay: Column = new Uint8Array();
  ladder: Column = new Uint8Array();
  team: Column = new Uint8Array();
  private form: Column = new Uint8Array();
  private label: Column = new Uint8Array();
  state = new Uint8Array();
  live = new Uint8Array();
  player = new Uint32Array();
  /** Each player's rows form a chain, newest first, that starts in `newest`. */
  earlier = new Uint32Array();
  newest = new Uint32Array(64);
  /** So do the rows of each stretch of the log, starting in `byStretch`. */
  private nearby = new Uint32Array();
  private byStretch = new Uint32Array(64);

  private readonly labels = new ByteStore();
  private readonly formNumbers = new Map<string, number>();
  private readonly forms: Form[] = [];

  /** Gives a run its row, which starts as `UNRANKED`. */
  addRun(run: RankedRun, player: number, ladder: number, calendar = UTC): number {
    const row = this.add(run);
    const day =
      calendar === UTC ? run.day : calendar.dayOf(run.day * DAY_MS + timeOfDay(run.label));
    this.day = withValue(this.day, row, day, row);
    this.utcDay = withValue(this.utcDay, row, run.day, row);
    this.ladder = withValue(this.ladder, row, ladder, row);
    this.team = withValue(this.team, row, run.team, row);
    this.player[row] = player;

    const stretch = Math.floor(run.position / CHAINED_POSITIONS);
    if (stretch >= this.byStretch.length) this.byStretch = withRoom(this.byStretch, stretch + 1);
    this.nearby[row] = this.byStretch[stretch];
    this.byStretch[stretch] = row;
    if (player >= this.newest.length) this.newest = withRoom(this.newest, player + 1);
    this.earlier[row] = this.newest[player];
    this.newest[player] = row;
    this.describe(row, run);
    return row;
  }

  /** Sets all but the key. A label that is replaced leaves its bytes unused until the next load. */
  describe(row: number, { live, label }: RankedRun): void {
    this.live[row] = live ? 1 : 0;
    let form = this.formNumbers.get(label.form);
    if (form === undefined)
      this.formNumbers.set(label.form, (form = this.forms.push(parseForm(label.form)) - 1));
    this.form = withValue(this.form, row, form, this.count + 1);
    if (this.label[row] && this.labels.has(label, this.label[row])) return;
    this.label = withValue(this.label, row, this.labels.add(label), this.count + 1);
  }

  /** Whether a later verdict leaves the run where it is, on every board. */
  isUnmoved(row: number, { score, tieBreak, live }: RankedRun): boolean {
    return this.score[row] === score && this.tieBreak[row] === tieBreak && this.live[row] === +live;
  }

  /** By the position of the run's submission; 0 if it has none. */
  rowAt(position: number): number {
    let row = this.byStretch[Math.floor(position / CHAINED_POSITIONS)] ?? 0;
    while (row && this.position[row] !== position) row = this.nearby[row];
    return row;
  }

  *rowsOf(player: number): Iterable<number> {
    for (let row = this.newest[player]; row; row = this.earlier[row]) yield row;
  }

  runIdOf(row: number): string {
    return readId(this.labels.readerAt(this.label[row]));
  }

  /** Of its submission, in milliseconds since 1970. */
  timeOf(row: number): number {
    const { bytes, at } = this.labels.readerAt(this.label[row]);
    return this.utcDay[row] * DAY_MS + timeOfDay({ bytes, start: at, end: at });
  }

  flagsOf(row: number): string[] {
    return this.forms[this.form[row]].flags;
  }

  /** `player` is the key of the run's player. */
  labelOf(row: number, player: string): Label {
    const reader = this.labels.readerAt(this.label[row]);
    return readLabel(reader, this.forms[this.form[row]], this.utcDay[row], player);
  }

  override grow(length: number): void {
    super.grow(length);
    const columns = this as unknown as Record<string, Column>;
    for (const name of COLUMNS) columns[name] = withRoom(columns[name], length);
  }
}
