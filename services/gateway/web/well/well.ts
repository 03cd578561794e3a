import type { surge } from '#games';
import { el, setText } from '../shell/dom';
import { formatNumber } from '../shell/format';
import { prefersStillness } from '../shell/frames';
import { TileLayer } from './tile-layer';

const JOLT = [
  { translate: '0 0' },
  { translate: '0 -5px' },
  { translate: '0 2px' },
  { translate: '0 0' },
];
const FADE_UP = [
  { opacity: 1, translate: '0 0' },
  { opacity: 0, translate: '0 -0.6em' },
];
const FLASH = [{ opacity: 1 }, { opacity: 0 }];

const label = (text: string): HTMLElement => el('span', { class: 'label' }, text);

/** Draws a Surge session, for play, demos and replays alike. */
export class Well {
  private readonly layer = new TileLayer();
  private readonly score = el('strong', { class: 'figure score' });
  private readonly gain = el('span', { class: 'gain', 'aria-hidden': 'true' });
  private readonly combo = el('strong', { class: 'figure' });
  private readonly level = el('strong', { class: 'figure' });
  private readonly riseLabel = label('');
  private readonly chargeLabel = label('');
  private readonly bars = { combo: el('i'), rise: el('i'), charge: el('i') };
  private readonly tide = el('div', { class: 'tide' });
  private readonly steam = el('div', { class: 'steam' });
  private readonly pit = el(
    'div',
    { class: 'pit', role: 'img' },
    this.tide,
    this.layer.element,
    this.steam,
  );
  /** Hidden unless the page gives it a use. */
  readonly ventButton = el('button', { class: 'vent', type: 'button', hidden: true }, 'Vent');
  private session: surge.Session | undefined;
  private shownScore = 0;

  constructor(private readonly root: HTMLElement) {
    const meter = (name: keyof Well['bars']): HTMLElement =>
      el('div', { class: `meter ${name}` }, this.bars[name]);
    root.classList.add('well');
    root.append(
      el(
        'div',
        { class: 'readouts' },
        el('div', {}, label('Score'), this.score, this.gain),
        el('div', { class: 'combo-readout' }, label('Combo'), this.combo, meter('combo')),
        el('div', {}, label('Level'), this.level),
      ),
      this.pit,
      el(
        'div',
        { class: 'gauges' },
        el('div', {}, this.riseLabel, meter('rise')),
        el('div', {}, this.chargeLabel, meter('charge')),
        this.ventButton,
      ),
    );
  }

  /** Call on every frame. A session other than the last one is shown without animation. */
  draw(session: surge.Session): void {
    const state = session.state();
    const events = session.takeEvents();
    if (session !== this.session) {
      this.session = session;
      this.layer.clear();
      this.showBoard(state, []);
    } else if (events.length > 0) {
      if (!prefersStillness()) this.flourish(state, events);
      this.showBoard(state, events);
    }
    this.showGauges(state);
  }

  private showBoard(state: surge.GameState, events: surge.BoardEvent[]): void {
    this.layer.show(state.tiles, events);
    this.shownScore = state.score;
    const rows = state.grid.map((row) => row.map((value) => value || 'empty').join(', '));
    this.pit.setAttribute('aria-label', `The well, top row first: ${rows.join('; ')}`);
  }

  private flourish({ score }: surge.GameState, events: surge.BoardEvent[]): void {
    if (events.some(({ type }) => type === 'rise')) this.pit.animate(JOLT, 260);
    if (events.some(({ type }) => type === 'vent')) this.steam.animate(FLASH, 600);
    if (score === this.shownScore) return;
    setText(this.gain, `+${formatNumber(score - this.shownScore)}`);
    this.gain.animate(FADE_UP, 700);
  }

  private showGauges(state: surge.GameState): void {
    const { charge, chargeMax, canVent, risePressure } = state;
    const endangered = state.grid[0].some(Boolean);
    setText(this.score, formatNumber(state.score));
    setText(this.combo, `×${state.combo}`);
    setText(this.level, String(state.level));
    setText(
      this.riseLabel,
      `${endangered ? 'Crush' : 'Rise'} in ${(state.msToRise / 1000).toFixed(1)} s`,
    );
    setText(
      this.chargeLabel,
      canVent
        ? 'Vent ready'
        : charge === chargeMax
          ? 'Arms at rise'
          : `Charge ${charge}/${chargeMax}`,
    );
    this.bars.combo.style.scale = `${state.comboRemaining} 1`;
    this.bars.rise.style.scale = `${risePressure} 1`;
    this.bars.charge.style.scale = `${charge / chargeMax} 1`;
    this.tide.style.scale = `1 ${risePressure}`;
    this.root.classList.toggle('endangered', endangered);
    this.root.classList.toggle('chaining', state.combo > 1);
    this.root.classList.toggle('can-vent', canVent);
  }
}
