import { tidehook } from '#games';
import { el, setText } from '../shell/dom';
import { formatMetres, formatNumber } from '../shell/format';

/** In the game's units: about a rope's length. */
const WATER_ALARM = 160;

/** The figures over the shaft. They are text, so that they stay sharp and can be read aloud. */
export class Hud {
  private readonly score = el('strong', { class: 'figure score' });
  private readonly height = el('strong', { class: 'figure' });
  private readonly stage = el('span', { class: 'label' });
  private readonly chain = el('span', { class: 'label' });
  private readonly links = Array.from({ length: tidehook.CHAIN_MAX }, () => el('i'));
  private readonly water = el('p', { class: 'water label' });
  readonly element = el(
    'div',
    { class: 'hud' },
    el('div', {}, el('span', { class: 'label' }, 'Score'), this.score),
    el('div', { class: 'chain' }, this.chain, el('div', {}, ...this.links)),
    el('div', { class: 'height' }, this.stage, this.height),
    this.water,
  );

  show({ score, bestHeight, stage, chain, body, waterY }: tidehook.Observation): void {
    const gap = body.y - tidehook.BODY_RADIUS - waterY;
    setText(this.score, formatNumber(score));
    setText(this.height, formatMetres(bestHeight));
    setText(this.stage, `Stage ${stage.number}`);
    setText(this.chain, `Chain ×${chain}`);
    setText(this.water, `Water ${formatMetres(gap)} below`);
    this.water.classList.toggle('bad', gap < WATER_ALARM);
    this.links.forEach((link, index) => link.classList.toggle('lit', index < chain));
  }
}
