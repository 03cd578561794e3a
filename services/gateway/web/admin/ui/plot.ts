import uPlot from 'uplot';

const HEIGHT = 170;

export const themeColour = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

export const axisStyle = (): uPlot.Axis => ({
  stroke: themeColour('muted'),
  grid: { stroke: themeColour('line'), width: 1 },
  ticks: { show: false },
});

/** An empty plot that stays as wide as its element, until `signal` aborts. */
export function plotIn(
  element: HTMLElement,
  options: Omit<uPlot.Options, 'width' | 'height'>,
  signal: AbortSignal,
): uPlot {
  const plot = new uPlot(
    {
      width: 0,
      height: HEIGHT,
      cursor: { y: false, drag: { x: false } },
      padding: [8, 16, 0, 0],
      ...options,
    },
    [[], []],
    element,
  );
  const resizing = new ResizeObserver(() =>
    plot.setSize({ width: element.clientWidth, height: HEIGHT }),
  );
  resizing.observe(element);
  signal.addEventListener('abort', () => {
    resizing.disconnect();
    plot.destroy();
  });
  return plot;
}
