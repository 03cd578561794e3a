import { keep, type KeptRun } from '../posting/outbox';
import { PostCard } from '../posting/post-card';
import { Tray } from '../posting/tray';
import { byId, fill, setText } from '../shell/dom';
import { formatNumber } from '../shell/format';

/** A player is still pressing keys and tapping for a moment after the end. */
const SETTLE_MS = 700;

export interface Ending {
  title: string;
  reason?: string;
}

/** The game-over screen, where a run is named and posted. */
export class ResultScreen {
  private readonly element = byId('result');
  private readonly tray = new Tray();
  private card: PostCard | undefined;

  constructor() {
    // Keeps the game's button, if it is still down, from scrolling the page or typing.
    this.element.addEventListener('keydown', (event) => {
      const stray = event.target === this.element && /^(Space|Arrow)/.test(event.code);
      if (stray || (event.repeat && event.code === 'Space')) event.preventDefault();
    });
  }

  show(run: KeptRun, ending: Ending, progress: string): void {
    const { element } = this;
    if (run.score > 0) keep(run);
    const card = new PostCard(run, () => {
      if (document.activeElement === card.element && this.card === card) byId('again').focus();
    });
    this.card = card;
    setText(byId('result-title'), ending.title);
    setText(byId('result-score'), formatNumber(run.score));
    setText(byId('result-detail'), ending.reason ?? progress);
    fill(byId('result-post'), card.element);
    element.hidden = false;
    element.classList.add('settling');
    element.focus({ preventScroll: true });
    setTimeout(() => {
      element.classList.remove('settling');
      // On a phone, focus would raise the keyboard over the score.
      if (document.activeElement === element && matchMedia('(pointer: fine)').matches)
        card.focusName();
    }, SETTLE_MS);
  }

  /** Playing again drops a run that was never posted. One that is being posted goes on trying. */
  hide(): void {
    if (this.card?.underWay) this.tray.add(this.card);
    else this.card?.discard();
    this.card = undefined;
    this.element.hidden = true;
  }
}
