import { CELLS, SIZE } from './constants';
import type { BoardObserver, SpawnCause } from './engine';

export interface Tile {
  /** Stays with the tile for as long as it is on the board, and is never used again. */
  id: number;
  value: number;
  row: number;
  col: number;
}

/** One change to the board. Each `Tile` in it is a snapshot from that moment. */
export type BoardEvent =
  | { type: 'spawn'; tile: Tile; cause: SpawnCause }
  | { type: 'slide'; tile: Tile; from: { row: number; col: number } }
  /** `tile` has doubled and kept its id. `absorbed`, shown where it set out, slid into it. */
  | { type: 'merge'; tile: Tile; absorbed: Tile }
  /** Every tile moved up a row. Any that are `crushed` end the run. */
  | { type: 'rise'; crushed: Tile[] }
  /** Every tile moved down a row. */
  | { type: 'vent'; removed: Tile[] };

type Slot = Pick<Tile, 'id' | 'value'> | undefined;

const placeOf = (cell: number) => ({ row: Math.floor(cell / SIZE), col: cell % SIZE });
const emptySlots = (count: number) => new Array<Slot>(count).fill(undefined);

/** Gives the engine's anonymous cells an identity by following what it reports. It knows no rules. */
export class TileTracker implements BoardObserver {
  private slots = emptySlots(CELLS);
  private events: BoardEvent[] = [];
  private nextId = 1;

  /** The tiles in cells `first` up to `end`, in row-major order. */
  tiles(first = 0, end = CELLS): Tile[] {
    return this.slots
      .slice(first, end)
      .flatMap((slot, offset) => (slot ? [{ ...slot, ...placeOf(first + offset) }] : []));
  }

  takeEvents(): BoardEvent[] {
    return this.events.splice(0);
  }

  spawned(cell: number, value: number, cause: SpawnCause): void {
    this.slots[cell] = { id: this.nextId++, value };
    this.events.push({ type: 'spawn', tile: this.tileAt(cell), cause });
  }

  slid(from: number, to: number): void {
    this.slots[to] = this.slots[from];
    this.slots[from] = undefined;
    this.events.push({ type: 'slide', tile: this.tileAt(to), from: placeOf(from) });
  }

  merged(from: number, into: number): void {
    const absorbed = this.tileAt(from);
    this.slots[into] = { id: this.tileAt(into).id, value: absorbed.value * 2 };
    this.slots[from] = undefined;
    this.events.push({ type: 'merge', tile: this.tileAt(into), absorbed });
  }

  rose(): void {
    this.events.push({ type: 'rise', crushed: this.tiles(0, SIZE) });
    this.slots = [...this.slots.slice(SIZE), ...emptySlots(SIZE)];
  }

  vented(): void {
    this.events.push({ type: 'vent', removed: this.tiles(CELLS - SIZE) });
    this.slots = [...emptySlots(SIZE), ...this.slots.slice(0, -SIZE)];
  }

  private tileAt(cell: number): Tile {
    return this.tiles(cell, cell + 1)[0];
  }
}
