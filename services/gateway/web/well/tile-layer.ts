import type { surge } from '#games';
import { el, setText } from '../shell/dom';
import { prefersStillness } from '../shell/frames';

/** The last power of two with a colour of its own. */
const LAST_SHADE = 11;
/** As long as the longest way out in well.css. */
const LEAVE_MS = 420;
const POP = [{ scale: 1 }, { scale: 1.18 }, { scale: 1 }];

/** One element for each tile id, so that CSS transitions carry tiles from cell to cell. */
export class TileLayer {
  readonly element = el('div', { class: 'tiles' });
  private readonly tiles = new Map<number, HTMLElement>();

  clear(): void {
    this.tiles.clear();
    this.element.replaceChildren();
  }

  /** `tiles` is the board now, and `events` tell how it got there. */
  show(tiles: surge.Tile[], events: surge.BoardEvent[]): void {
    const entrances = new Map<number, string>();
    for (const event of events) {
      if (event.type === 'spawn') entrances.set(event.tile.id, `from-${event.cause}`);
      if (event.type === 'merge') this.merge(event.tile, event.absorbed);
      if (event.type === 'vent')
        for (const tile of event.removed) this.leave({ ...tile, row: tile.row + 1 }, 'vented');
      if (event.type === 'rise') for (const tile of event.crushed) this.leave(tile, 'crushed');
    }
    for (const tile of tiles) {
      const element = this.tiles.get(tile.id) ?? this.add(tile, entrances.get(tile.id));
      place(element, tile);
      setText(element, String(tile.value));
      element.dataset.shade = String(Math.min(Math.log2(tile.value), LAST_SHADE));
      element.style.setProperty('--digits', String(String(tile.value).length));
    }
  }

  private add({ id }: surge.Tile, entrance = ''): HTMLElement {
    const element = el('div', { class: `tile ${entrance}` });
    this.tiles.set(id, element);
    this.element.append(element);
    return element;
  }

  private merge(tile: surge.Tile, absorbed: surge.Tile): void {
    this.leave({ ...tile, id: absorbed.id }, 'absorbed');
    if (!prefersStillness()) this.tiles.get(tile.id)?.animate(POP, { duration: 180, delay: 60 });
  }

  private leave(tile: surge.Tile, exit: string): void {
    const element = this.tiles.get(tile.id);
    if (!element) return;
    this.tiles.delete(tile.id);
    place(element, tile);
    element.className = `tile leaving ${exit}`;
    setTimeout(() => element.remove(), LEAVE_MS);
  }
}

function place(element: HTMLElement, { row, col }: surge.Tile): void {
  element.style.translate = `${col * 100}% ${row * 100}%`;
}
