import { el } from '../../shell/dom';
import { countOf, formatSpan, note } from '../ui/layout';
import { axisStyle, plotIn, themeColour } from '../ui/plot';

/** Every run has the same scale, so that a moderator learns what a person's play looks like. */
const MARKS_MS = [1, 10, 100, 1000, 10_000];

const onScale = (ms: number): number => Math.min(Math.max(ms, MARKS_MS[0]), MARKS_MS.at(-1)!);

/** A dot for each input. A person's make a cloud, and a script's often a line. */
export function gapPlot(gapsMs: number[], signal: AbortSignal): HTMLElement {
  if (gapsMs.length === 0) return note('The run has fewer than two inputs.');
  const element = el('div', { class: 'chart', role: 'img', 'aria-label': 'Times between inputs' });
  const colour = themeColour('accent');
  const plot = plotIn(
    element,
    {
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: [0, gapsMs.length + 1] },
        y: { distr: 3, range: [MARKS_MS[0] / 2, MARKS_MS.at(-1)! * 2] },
      },
      axes: [
        { ...axisStyle(), size: 28, incrs: [1, 5, 10, 50, 100, 500, 1000, 5000, 10_000, 50_000] },
        {
          ...axisStyle(),
          size: 56,
          splits: MARKS_MS,
          filter: (_, marks) => marks,
          values: ['≤ 1 ms', '10 ms', '100 ms', '1 s', '≥ 10 s'],
        },
      ],
      series: [
        {},
        { stroke: colour, paths: () => null, points: { show: true, size: 4, fill: colour } },
      ],
    },
    signal,
  );
  plot.setData([gapsMs.map((_, index) => index + 1), gapsMs.map(onScale)]);

  const sorted = gapsMs.toSorted((a, b) => a - b);
  const [shortest, median, longest] = [0, sorted.length >> 1, -1].map((index) =>
    formatSpan(sorted.at(index)!),
  );
  const inputs = countOf(gapsMs.length + 1, 'input');
  return el(
    'div',
    {},
    el('h3', {}, 'Times between inputs'),
    element,
    note(
      `${inputs}, from left to right. Shortest ${shortest}, median ${median}, longest ${longest}.`,
    ),
  );
}
