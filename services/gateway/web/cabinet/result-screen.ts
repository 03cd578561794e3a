import { keep, keptRun, type KeptRun, onKeptElsewhere } from '../posting/outbox';
import { PostCard } from '../posting/post-card';
import { Tray } from '../posting/tray';
import { byId, fill, setText } from '../shell/dom';
import { formatCount, formatNumber } from '../shell/format';

/** A player is still tapping for a moment after the end. */
const SETTLE_MS = 700;

export interface Ending {
  title: string;
  reason?: string;
}

/** The game-over screen, where a run is named and posted. */
export class ResultScreen {
  card: PostCard | undefined;
  private readonly element = byId('result');
  private readonly tray = new Tray((unposted) => {
    byId('to-tray').hidden = unposted === 0;
    setText(byId('to-tray'), `${formatCount(unposted, 'run')} to post`);
  });

  constructor() {
    this.element.addEventListener('keydown', (event) => {
      const onBackground = event.target === this.element;
      // Keeps the game's keys, if they are still being pressed, from scrolling the page.
      const stray = onBackground && /^(Space|Arrow)/.test(event.code);
      const toForm = onBackground && event.key === 'Enter';
      if (stray || toForm || (event.repeat && ['Space', 'Enter'].includes(event.code)))
        event.preventDefault();
      if (toForm) this.card?.focusForm();
    });
    // Only without Web Locks can another tab's tray get at this run.
    onKeptElsewhere(() => void this.restore());
  }

  show(run: KeptRun, receipts: Promise<string[]>, ending: Ending, progress: string): void {
    const { element } = this;
    if (run.score > 0) keep(run);
    this.card = new PostCard(run, receipts);
    setText(byId('result-title'), ending.title);
    setText(byId('result-score'), formatNumber(run.score));
    setText(byId('result-detail'), ending.reason ?? progress);
    fill(byId('result-post'), this.card.element);
    element.hidden = false;
    element.classList.add('settling');
    // Never the name field: W, A, S and D would land in it, and a phone would raise its keyboard.
    element.focus({ preventScroll: true });
    setTimeout(() => element.classList.remove('settling'), SETTLE_MS);
  }

  /** A run that has scored and has no verdict yet moves to the tray. */
  hide(): void {
    const { card } = this;
    if (card && !card.settled && (!card.unposted || card.run.score > 0)) this.tray.add(card);
    this.card = undefined;
    this.element.hidden = true;
  }

  /** Stores the run again if another tab has discarded it, and not if that tab has posted it. */
  private async restore(): Promise<void> {
    const { card } = this;
    if (!card || card.run.score === 0 || keptRun(card.run.runId)) return;
    await card.checkTicket();
    if (card.unposted) keep(card.run);
  }
}
