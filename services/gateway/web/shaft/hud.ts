import { tidehook } from '#games';
import { el, setText } from '../shell/dom';
import { formatMetres, formatNumber } from '../shell/format';

/** In the game's units: about a rope's length. */
const WATER_ALARM = 160;
/** The strongest draught, 55, shows as three arrows. */
const DRAUGHT_PER_ARROW = 20;
const CALM_DRAUGHT = 2;

/** The figures over the shaft. They are text, so that they stay sharp and can be read aloud. */
export class Hud {
  private readonly score = el('strong', { class: 'figure score' });
  private readonly height = el('strong', { class: 'figure' });
  private readonly stage = el('span', { class: 'label' });
  private readonly chain = el('span', { class: 'label' });
  private readonly links = Array.from({ length: tidehook.CHAIN_MAX }, () => el('i'));
  private readonly water = el('span', { class: 'water label' });
  private readonly draught = el('span', { class: 'draught label' });
  private readonly advice = el('p', { class: 'advice', role: 'status' });
  readonly element = el(
    'div',
    { class: 'hud' },
    el('div', {}, el('span', { class: 'label' }, 'Score'), this.score),
    el('div', { class: 'chain' }, this.chain, el('div', {}, ...this.links)),
    el('div', { class: 'height' }, this.stage, this.height),
    el('div', { class: 'weather' }, this.advice, this.water, this.draught),
  );

  show(seen: tidehook.Observation, advice: string): void {
    const { score, bestHeight, stage, chain, body, waterY, draught } = seen;
    const gap = body.y - tidehook.BODY_RADIUS - waterY;
    setText(this.score, formatNumber(score));
    setText(this.height, formatMetres(bestHeight));
    setText(this.stage, `Stage ${stage.number}`);
    setText(this.chain, `Chain ×${chain}`);
    setText(this.water, `Water ${formatMetres(gap)} below`);
    setText(this.draught, `Draught ${arrowsFor(draught)}`);
    setText(this.advice, advice);
    this.water.classList.toggle('bad', gap < WATER_ALARM);
    this.links.forEach((link, index) => link.classList.toggle('lit', index < chain));
  }
}

function arrowsFor(draught: number): string {
  const strength = Math.abs(draught);
  if (strength < CALM_DRAUGHT) return '–';
  return (draught < 0 ? '←' : '→').repeat(Math.ceil(strength / DRAUGHT_PER_ARROW));
}
