import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';

const HEIGHT = 170;
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const compact = (value: number): string => COMPACT.format(value);

const colourOf = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

export interface Line extends uPlot.Series {
  /** The name of one of the theme's colours. */
  colour: string;
  /** A null is a gap. */
  of: (number | null)[];
}

/** An axis with its scale. `format` words its marks, and a value in the legend. */
type Dimension = Omit<uPlot.Axis, 'scale'> & {
  scale?: uPlot.Scale;
  format?: (value: number) => string;
};

interface ChartProps {
  label: string;
  at: number[];
  lines: Line[];
  x?: Dimension;
  y?: Dimension;
}

function axisOf({ scale, format = compact, ...own }: Dimension, size: number): uPlot.Axis {
  const style = { stroke: colourOf('muted'), grid: { stroke: colourOf('line'), width: 1 }, size };
  return { ...style, ticks: { show: false }, values: (_, marks) => marks.map(format), ...own };
}

function optionsOf({ lines, x = {}, y = {} }: ChartProps): uPlot.Options {
  const worded = (along: Dimension) => (_: uPlot, value: number | null) =>
    value === null ? '–' : (along.format ?? compact)(value);
  const series = lines.map(({ colour, of, points, ...line }): uPlot.Series => {
    const stroke = colourOf(colour);
    const fill = lines.length === 1 ? `${stroke}33` : undefined;
    const dots = { show: false, size: 4, fill: stroke, ...points };
    return { stroke, fill, width: 2, points: dots, value: worded(y), ...line };
  });
  return {
    width: 0,
    height: HEIGHT,
    padding: [8, 16, 0, 0],
    cursor: { y: false, drag: { x: false } },
    scales: {
      x: { time: false, ...x.scale },
      y: { range: (_plot, _min, max) => [0, Math.max(4, (max ?? 0) * 1.1)], ...y.scale },
    },
    axes: [axisOf(x, 28), axisOf(y, 52)],
    series: [{ label: 'At', value: worded(x) }, ...series],
  };
}

/** As wide as its place. Only its numbers may change. */
export function Chart(props: ChartProps): VNode {
  const [element, plot] = [useRef<HTMLDivElement>(null), useRef<uPlot>(null)];
  useEffect(() => {
    const made = (plot.current = new uPlot(optionsOf(props), [], element.current!));
    const resizing = new ResizeObserver(([{ contentRect }]) =>
      made.setSize({ width: contentRect.width, height: HEIGHT }),
    );
    resizing.observe(element.current!);
    return () => {
      resizing.disconnect();
      made.destroy();
    };
  }, []);
  useEffect(() => plot.current!.setData([props.at, ...props.lines.map(({ of }) => of)]));
  const style = props.lines.length > 1 ? 'chart keyed' : 'chart';
  return <div ref={element} class={style} role="img" aria-label={props.label} />;
}
