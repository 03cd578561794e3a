import type { VNode } from 'preact';
import type { ActivitySample, DesyncCount, Overview } from '#client';
import { formatCount, formatNumber } from '../../shell/format';
import { addressOf } from '../addresses';
import { Chart, type Line } from '../ui/chart';
import { Facts, Note, Panel } from '../ui/layout';
import { formatSpan, link, moment, progress } from '../ui/text';
import { Table, type Columns } from '../ui/table';
import { SHOWN_MS, usePulse, type Pulse } from './pulse';

const AGO = {
  scale: { range: [-SHOWN_MS / 1000, 0] as [number, number] },
  splits: [-100, -50, 0],
  format: (seconds: number) => (seconds ? `${Math.round(-seconds)} s ago` : 'now'),
};

const VERIFIER_COLUMNS: Columns<Overview['verifiers'][number]> = {
  Verifier: ({ id }) => <code>{id}</code>,
  Share: ({ id, share }) => (
    <span class="share">
      {progress(`Share of ${id}`, share, 1)}
      {Math.round(share * 100)}%
    </span>
  ),
  'Last minute': ({ recentJobs }) => formatNumber(recentJobs),
  'In all': ({ jobs }) => formatNumber(jobs),
  Started: ({ startedAt }) => moment(startedAt),
};

const DESYNC_COLUMNS: Columns<DesyncCount> = {
  Game: ({ game }) => game,
  'Rules version': ({ rulesVersion }) => rulesVersion,
  Runs: ({ game, runs }) => link(addressOf('runs', { game, flag: 'desync' }), formatNumber(runs)),
};

const perSecond = (rate: number): string =>
  `${formatNumber(rate < 100 ? rate : Math.round(rate))}/s`;

function timeToVerdict({ rates, backlog, verifiers }: Overview): string | null {
  if (typeof rates?.latencyMs === 'number' && verifiers.length > 0)
    return formatSpan(rates.latencyMs);
  if (backlog?.oldestPending) return `over ${formatSpan(backlog.oldestPending.ageMs)}`;
  return rates && backlog && (verifiers.length > 0 ? 'idle' : 'no verifier');
}

function Measures({ pulse }: { pulse: Pulse }): VNode {
  const { rates, backlog, backlogs } = pulse;
  // The second that is still being counted would always look like a dip.
  const seconds = pulse.activity?.slice(0, -1) ?? [];
  const counts = (key: Exclude<keyof ActivitySample, 'at'>) => seconds.map((each) => each[key]);
  /** The figure is null while the service that knows it is down. */
  const measure = (
    title: string,
    figure: string | null,
    line: Line,
    samples: { at: string }[] = seconds,
  ): VNode => (
    <Panel title={title} class="measure">
      <p class="figure">{figure ?? 'unknown'}</p>
      <Chart
        label={`${line.label as string}, over the last two minutes`}
        at={samples.map(({ at }) => (Date.parse(at) - Date.parse(pulse.at)) / 1000)}
        lines={[line]}
        x={AGO}
      />
    </Panel>
  );
  const submitted = { label: 'Submissions a second', colour: 'link', of: counts('submitted') };
  const judged = { label: 'Verdicts a second', colour: 'good', of: counts('verdicts') };
  const waiting = {
    label: 'Runs waiting',
    colour: 'accent',
    of: backlogs.map((each) => each.pending),
  };
  const waited = {
    label: 'Mean ms',
    colour: 'bad',
    of: counts('latencyMs'),
    points: { show: true },
  };
  return (
    <div class="columns">
      {measure('Submissions', rates && perSecond(rates.submitted), submitted)}
      {measure('Verdicts', rates && perSecond(rates.verdicts), judged)}
      {measure('Backlog', backlog && `${formatNumber(backlog.pending)} waiting`, waiting, backlogs)}
      {measure('Time to verdict', timeToVerdict(pulse), waited)}
    </div>
  );
}

export function OverviewView(): VNode {
  const { data: pulse } = usePulse();
  if (!pulse) return <Note>Loading…</Note>;
  const { head, projection, backlog, verifiers, desyncs } = pulse;
  const [lag, oldest] = [projection?.lag ?? null, backlog?.oldestPending];
  const facts = {
    'Events in the log': head === null ? 'unknown' : formatNumber(head),
    'Projection lag': lag === null ? 'unknown' : formatCount(lag, 'event'),
    Generation: `${projection?.generation ?? 'unknown'}${projection?.rebuild ? ', rebuilding' : ''}`,
    'Oldest pending run': oldest
      ? link(`#runs/${oldest.runId}`, formatSpan(oldest.ageMs))
      : backlog
        ? 'none'
        : 'unknown',
  };
  const noDesyncs = desyncs ? 'None.' : 'Unknown while the boards are out of reach.';
  return (
    <div class="stack live">
      <Measures pulse={pulse} />
      <Panel title="Log and boards">
        <Facts of={facts} />
      </Panel>
      <Panel title="Verifiers">
        <Table columns={VERIFIER_COLUMNS} items={verifiers} empty="None is answering." />
      </Panel>
      <Panel
        title="Desyncs"
        note="Runs whose game showed another score than the server’s replay gave."
      >
        <Table columns={DESYNC_COLUMNS} items={desyncs ?? []} empty={noDesyncs} />
      </Panel>
    </div>
  );
}
