import type { Cabinet } from '../cabinet/cabinet';
import { takesKey, takesPointer } from '../cabinet/input';

const KEYS = ['Space', 'ArrowUp'];

/** The game's one button: down while any key, finger or mouse button is. */
export class Button {
  private readonly holders = new Set<string | number>();
  /** Changes that no tick has seen yet, so that a tap between two ticks still counts. */
  private unseen: boolean[] = [];

  constructor(
    cabinet: Cabinet,
    private readonly onChange: (down: boolean) => void,
  ) {
    const { screen } = cabinet;
    document.addEventListener('keydown', (event) => {
      if (!KEYS.includes(event.code) || !takesKey(cabinet, event)) return;
      event.preventDefault();
      if (!event.repeat) this.set(event.code, true);
    });
    document.addEventListener('keyup', (event) => this.set(event.code, false));
    document.addEventListener('pointerdown', (event) => {
      if (takesPointer(cabinet, event)) this.set(event.pointerId, true);
    });
    screen.addEventListener('click', () => cabinet.phase === 'attract' && cabinet.claim());
    for (const type of ['pointerup', 'pointercancel'] as const) {
      document.addEventListener(type, (event) => this.set(event.pointerId, false));
    }
    // A long touch would open it.
    document.addEventListener('contextmenu', (event) => this.down && event.preventDefault());
  }

  get down(): boolean {
    return this.holders.size > 0;
  }

  /** The input of the next tick. */
  read(): boolean {
    return this.unseen.shift() ?? this.down;
  }

  /** Makes the next tick see the button as it is now. */
  skipToNow(): void {
    this.unseen = [this.down];
  }

  /** For when the page loses focus, after which it hears of no release. It tells of no change. */
  letGo(): void {
    this.holders.clear();
  }

  private set(holder: string | number, down: boolean): void {
    const wasDown = this.down;
    if (down) this.holders.add(holder);
    else this.holders.delete(holder);
    if (this.down === wasDown) return;
    this.unseen.push(this.down);
    this.onChange(this.down);
  }
}
