import { dayOf } from '../periods';
import { withRoom } from './columns';
import { PackedTexts } from './packed-texts';

/** What gives a run its place among others. No two runs share a `position`. */
export interface RankKey {
  score: number;
  tieBreak: number;
  position: number;
}

/** A run whose verdict can put it on a board. */
export interface RankedRun extends RankKey {
  runId: string;
  name: string;
  /** The player's key. */
  player: string;
  /** Of the submission, in milliseconds since 1970. */
  at: number;
  /** Whether its pace is `live`. */
  live: boolean;
  /** The rest of its row, as the JSON text of its `Details`. */
  details: string;
}

type Texts = Pick<RankedRun, 'name' | 'details'>;

/** Its latest verdict gave it no place, or its player was erased. */
export const UNRANKED = 0;
/** It has a place, unless moderators keep it off the boards. */
export const HIDDEN = 1;
export const LISTED = 2;

const ID_BYTES = 16;
/** All details start so, and a million copies of it are worth saving. */
const DETAILS_START = '{"durationMs":';

/**
 * The runs of all boards, in columns. A run is known by its slot, from 1. Its row's text is here
 * too, since fetching rows from Postgres would cost more than all the rest of a read. A run that is
 * on both a round's ladder and an ordinary one has a slot for each.
 */
export class RunTable {
  score = new Float64Array(64);
  tieBreak = new Float64Array(64);
  position = new Float64Array(64);
  at = new Float64Array(64);
  player = new Uint32Array(64);
  ladder = new Uint32Array(64);
  state = new Uint8Array(64);
  live = new Uint8Array(64);
  /** Each player's slots form a chain, newest first, that starts in `newest`. */
  earlier = new Uint32Array(64);
  newest = new Uint32Array(64);
  /** The slot that the same run had before this one was added, or 0. */
  twin = new Uint32Array(64);
  private count = 0;
  private slotByPosition = new Uint32Array(64);
  private ids = Buffer.alloc(64 * ID_BYTES);
  private readonly texts = new PackedTexts();

  /** Gives a run its slot. */
  add(run: RankedRun, player: number, ladder: number): number {
    const slot = ++this.count;
    if (slot === this.score.length) this.grow();
    this.position[slot] = run.position;
    this.at[slot] = run.at;
    this.player[slot] = player;
    this.ladder[slot] = ladder;
    this.ids.write(hexOf(run.runId), slot * ID_BYTES, 'hex');
    this.slotByPosition = withRoom(this.slotByPosition, run.position + 1);
    this.twin[slot] = this.slotByPosition[run.position];
    this.slotByPosition[run.position] = slot;
    this.newest = withRoom(this.newest, player + 1);
    this.earlier[slot] = this.newest[player];
    this.newest[player] = slot;
    this.update(slot, run);
    return slot;
  }

  /** Takes a later verdict. If that moves the run, it must be on no board meanwhile. */
  update(slot: number, run: RankedRun): void {
    this.score[slot] = run.score;
    this.tieBreak[slot] = run.tieBreak;
    this.live[slot] = Number(run.live);
    this.setTexts(slot, run);
  }

  /** Whether a later verdict leaves the run where it is, on every board. */
  isUnmoved(slot: number, { score, tieBreak, live }: RankedRun): boolean {
    return (
      this.score[slot] === score &&
      this.tieBreak[slot] === tieBreak &&
      this.live[slot] === Number(live)
    );
  }

  setTexts(slot: number, { name, details }: Texts): void {
    // A tidied name holds no line break.
    this.texts.set(slot, `${name}\n${details.slice(DETAILS_START.length)}`);
  }

  forgetText(slot: number): void {
    this.texts.delete(slot);
  }

  /** By the position of the run's submission. */
  slotsAt(position: number): number[] {
    const slots: number[] = [];
    for (let slot = this.slotByPosition[position]; slot; slot = this.twin[slot]) slots.push(slot);
    return slots;
  }

  /** 0 if the run has none on this ladder. */
  slotOn(ladder: number, position: number): number {
    let slot = this.slotByPosition[position] ?? 0;
    while (slot && this.ladder[slot] !== ladder) slot = this.twin[slot];
    return slot;
  }

  slotsOf(player: number): number[] {
    const slots: number[] = [];
    for (let slot = this.newest[player]; slot; slot = this.earlier[slot]) slots.push(slot);
    return slots;
  }

  dayOf(slot: number): number {
    return dayOf(this.at[slot]);
  }

  idOf(slot: number): string {
    const hex = this.ids.toString('hex', slot * ID_BYTES, (slot + 1) * ID_BYTES);
    return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
  }

  textsOf(slot: number): Texts {
    const text = this.texts.get(slot)!;
    const cut = text.indexOf('\n');
    return { name: text.slice(0, cut), details: DETAILS_START + text.slice(cut + 1) };
  }

  hasFlags(slot: number): boolean {
    const text = this.texts.get(slot);
    return text !== undefined && !text.includes('"flags":[]', text.indexOf('\n'));
  }

  private grow(): void {
    const length = this.count + 1;
    for (const column of ['score', 'tieBreak', 'position', 'at'] as const)
      this[column] = withRoom(this[column], length);
    for (const column of ['player', 'ladder', 'earlier', 'twin'] as const)
      this[column] = withRoom(this[column], length);
    for (const column of ['state', 'live'] as const) this[column] = withRoom(this[column], length);
    const ids = Buffer.alloc(this.score.length * ID_BYTES);
    ids.set(this.ids);
    this.ids = ids;
  }
}

/** Slicing is faster than replacing, and a load does this for every run. */
function hexOf(uuid: string): string {
  return (
    uuid.slice(0, 8) + uuid.slice(9, 13) + uuid.slice(14, 18) + uuid.slice(19, 23) + uuid.slice(24)
  );
}
