import { el } from '../../shell/dom';
import { axisStyle, plotIn, themeColour } from '../ui/plot';

const SHOWN_S = 120;

export interface Line {
  label: string;
  /** The name of one of the theme's colours. */
  colour: string;
  /** For samples that may have no neighbour to draw a line to. */
  dots?: boolean;
}

export interface Chart {
  element: HTMLElement;
  /** Times are in ms. A null is a gap. */
  draw(now: number, times: number[], values: (number | null)[]): void;
}

/** One line over the last two minutes, as wide as its element. */
export function chart({ label, colour, dots = false }: Line, signal: AbortSignal): Chart {
  const element = el('div', {
    class: 'chart',
    role: 'img',
    'aria-label': `${label}, over the last two minutes`,
  });
  const stroke = themeColour(colour);
  const axis = axisStyle();
  const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
  const ago = (seconds: number): string => (seconds ? `${Math.round(-seconds)} s ago` : 'now');
  const plot = plotIn(
    element,
    {
      scales: {
        x: { time: false, range: [-SHOWN_S, 0] },
        y: { range: (_plot, _min, max) => [0, Math.max(4, (max ?? 0) * 1.1)] },
      },
      axes: [
        { ...axis, size: 28, splits: [-100, -50, 0], values: (_, ticks) => ticks.map(ago) },
        { ...axis, size: 44, values: (_, ticks) => ticks.map((tick) => compact.format(tick)) },
      ],
      series: [
        { label: 'When', value: (_, seconds) => (seconds === null ? '–' : ago(seconds)) },
        {
          label,
          stroke,
          width: 2,
          fill: `${stroke}22`,
          points: { show: dots, size: 4, fill: stroke },
          value: (_, value) => (value === null ? '–' : compact.format(value)),
        },
      ],
    },
    signal,
  );
  return {
    element,
    draw: (now, times, values) => plot.setData([times.map((at) => (at - now) / 1000), values]),
  };
}
