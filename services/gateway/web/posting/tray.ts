import { el } from '../shell/dom';
import { formatNumber } from '../shell/format';
import { keptRuns } from './outbox';
import { PostCard } from './post-card';

/** Runs that outlived their game-over screen: those from before a reload, and posts still trying. */
export class Tray {
  private readonly element = el('aside', { class: 'tray', 'aria-label': 'Earlier runs' });

  constructor() {
    document.body.append(this.element);
    for (const run of keptRuns()) this.add(new PostCard(run));
  }

  add(card: PostCard): void {
    const { gameName, score } = card.run;
    const title = el('strong', {}, `Your earlier ${gameName} run: ${formatNumber(score)}`);
    const dismiss = el('button', { type: 'button' }, 'Dismiss');
    const slip = el('section', { class: 'panel' }, el('header', {}, title, dismiss), card.element);
    dismiss.addEventListener('click', () => {
      // A post under way goes on unseen, and comes back at the next visit if it has not landed.
      if (!card.underWay) card.discard();
      slip.remove();
    });
    this.element.append(slip);
  }
}
