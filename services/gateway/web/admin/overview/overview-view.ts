import type { ActivitySample, DesyncCount, Overview } from '#client';
import { el, setText } from '../../shell/dom';
import { formatNumber } from '../../shell/format';
import { chart, type Line } from './chart';
import { runsAddress } from '../addresses';
import { facts, formatSpan, moment, note, page, panel, progress, refill } from '../ui/layout';
import type { Pulse } from './pulse';
import { type Columns, table } from '../ui/table';

interface Measure extends Line {
  title: string;
  /** Undefined while the service that knows it is down. */
  figure(overview: Overview): string | undefined;
  points(overview: Overview, pulse: Pulse): [at: number, value: number | null][];
}

const perSecond = (rate: number | undefined): string | undefined =>
  rate === undefined ? undefined : `${formatNumber(rate < 100 ? rate : Math.round(rate))}/s`;

/** Leaves out the second that is still being counted, which would always look like a dip. */
const activityOf =
  (key: Exclude<keyof ActivitySample, 'at'>): Measure['points'] =>
  ({ activity }) =>
    (activity ?? []).slice(0, -1).map((sample) => [Date.parse(sample.at), sample[key]]);

function timeToVerdict({ rates, backlog, verifiers }: Overview): string | undefined {
  if (typeof rates?.latencyMs === 'number' && verifiers.length > 0)
    return formatSpan(rates.latencyMs);
  if (backlog?.oldestPending) return `over ${formatSpan(backlog.oldestPending.ageMs)}`;
  if (!rates || !backlog) return undefined;
  return verifiers.length > 0 ? 'idle' : 'no verifier';
}

const MEASURES: Measure[] = [
  {
    title: 'Submissions',
    label: 'Submissions a second',
    colour: 'link',
    figure: ({ rates }) => perSecond(rates?.submitted),
    points: activityOf('submitted'),
  },
  {
    title: 'Verdicts',
    label: 'Verdicts a second',
    colour: 'good',
    figure: ({ rates }) => perSecond(rates?.verdicts),
    points: activityOf('verdicts'),
  },
  {
    title: 'Backlog',
    label: 'Runs waiting',
    colour: 'accent',
    figure: ({ backlog }) => (backlog ? `${formatNumber(backlog.pending)} waiting` : undefined),
    points: (_, { backlogs }) => backlogs.map(({ at, pending }) => [at, pending]),
  },
  {
    title: 'Time to verdict',
    label: 'Mean ms',
    colour: 'bad',
    dots: true,
    figure: timeToVerdict,
    points: activityOf('latencyMs'),
  },
];

const VERIFIER_COLUMNS: Columns<Overview['verifiers'][number]> = {
  Verifier: ({ id }) => el('code', {}, id),
  Share: ({ id, share }) =>
    el(
      'span',
      { class: 'share' },
      progress(`Share of ${id}`, share, 1),
      `${Math.round(share * 100)}%`,
    ),
  'Last minute': ({ recentJobs }) => formatNumber(recentJobs),
  'In all': ({ jobs }) => formatNumber(jobs),
  Started: ({ startedAt }) => moment(startedAt),
};

const DESYNC_COLUMNS: Columns<DesyncCount> = {
  Game: ({ game }) => game,
  'Rules version': ({ rulesVersion }) => rulesVersion,
  Runs: ({ game, runs }) =>
    el('a', { href: runsAddress({ game, flag: 'desync' }) }, formatNumber(runs)),
};

export function overviewView(pulse: Pulse, signal: AbortSignal): HTMLElement {
  const verifiers = el('div', {}, note('Loading…'));
  const log = el('div', {}, note('Loading…'));
  const desyncs = el('div', {}, note('Loading…'));
  pulse.watch(signal, (overview) => {
    refill(desyncs, describeDesyncs(overview));
    const live = overview.verifiers;
    refill(verifiers, live.length > 0 ? table(VERIFIER_COLUMNS, live) : note('None is answering.'));
    if (!log.contains(document.activeElement)) refill(log, logFacts(overview));
  });
  return page(
    'Overview',
    el(
      'div',
      { class: 'columns live' },
      ...MEASURES.map((each) => measureCard(each, pulse, signal)),
    ),
    el(
      'div',
      { class: 'stack live' },
      panel('Log and boards', log),
      panel('Verifiers', verifiers),
      panel(
        'Desyncs',
        note('Runs whose game showed another score than the server’s replay gave.'),
        desyncs,
      ),
    ),
  );
}

function measureCard(measure: Measure, pulse: Pulse, signal: AbortSignal): HTMLElement {
  const figure = el('p', { class: 'figure' }, 'Loading…');
  const { element, draw } = chart(measure, signal);
  pulse.watch(signal, (overview) => {
    setText(figure, measure.figure(overview) ?? 'unknown');
    const points = measure.points(overview, pulse);
    draw(
      Date.parse(overview.at),
      points.map(([at]) => at),
      points.map(([, value]) => value),
    );
  });
  const card = panel(measure.title, figure, element);
  card.classList.add('measure');
  return card;
}

function describeDesyncs({ desyncs }: Overview): HTMLElement {
  if (!desyncs) return note('Unknown while the boards are out of reach.');
  return desyncs.length > 0 ? table(DESYNC_COLUMNS, desyncs) : el('p', {}, 'None.');
}

function logFacts({ head, projection, backlog }: Overview): HTMLElement {
  const count = (value: number | null | undefined, unit = ''): string =>
    typeof value === 'number' ? formatNumber(value) + unit : 'unknown';
  const oldest = backlog?.oldestPending;
  const wait = oldest && el('a', { href: `#runs/${oldest.runId}` }, formatSpan(oldest.ageMs));
  return facts([
    ['Events in the log', count(head)],
    ['Projection lag', count(projection?.lag, projection?.lag === 1 ? ' event' : ' events')],
    ['Generation', count(projection?.generation) + (projection?.rebuild ? ', rebuilding' : '')],
    ['Oldest pending run', wait ?? (backlog ? 'none' : 'unknown')],
  ]);
}
