import type { VNode } from 'preact';
import uPlot from 'uplot';
import type { DayStats, RejectionCount, Retention, Stats } from '#client';
import { formatScore } from '#contracts';
import { formatNumber } from '../../shell/format';
import { here, refine } from '../addresses';
import { GamePicker, useGames } from '../games/game-picker';
import { admin } from '../session';
import { Chart } from '../ui/chart';
import { Field, Form } from '../ui/forms';
import { Controls, Facts, Folded, Note, Panel } from '../ui/layout';
import { formatSpan, usersText } from '../ui/text';
import { Loaded, useRead } from '../ui/reads';
import { Table, type Columns } from '../ui/table';

const DAY_MS = 86_400_000;
const DAYS = {
  incrs: [1, 2, 7, 14, 30, 90, 365, 730],
  scale: {
    range: (_: uPlot, first: number, last: number) => [first - 0.5, last + 0.5] as [number, number],
  },
  format: (day: number) => new Date(day * DAY_MS).toISOString().slice(0, 10),
  space: 90,
};
const STATUSES = [
  ['verified', 'good'],
  ['pending', 'accent'],
  ['rejected', 'bad'],
  ['failed', 'muted'],
  ['disqualified', 'link'],
] as const;

const DAY_COLUMNS: Columns<DayStats> = {
  Date: ({ date }) => date,
  Active: ({ activePlayers }) => formatNumber(activePlayers),
  New: ({ newPlayers }) => formatNumber(newPlayers),
  ...Object.fromEntries(
    STATUSES.map(([status]) => [status, ({ runs }: DayStats) => formatNumber(runs[status])]),
  ),
};
const REJECTION_COLUMNS: Columns<RejectionCount> = {
  Reason: ({ cause }) => usersText(cause),
  Runs: ({ runs }) => formatNumber(runs),
};

const retained = ({ afterDays, players, returned, rate }: Retention): [string, string] => [
  `Day ${afterDays}`,
  rate === null
    ? '–'
    : `${Math.round(rate * 100)}%, ${formatNumber(returned)} of ${formatNumber(players)}`,
];

export function StatsView(): VNode {
  const { query } = here();
  const read = useRead(['stats', query], () => admin().stats(query), { everyMs: 10_000 });
  return (
    <>
      <Form class="panel" initial={query} submit={refine} isSearch>
        <Controls>
          <GamePicker any />
          <Field label="From (UTC)" name="from" type="date" />
          <Field label="To" name="to" type="date" />
          <button class="primary">Show</button>
        </Controls>
      </Form>
      <Loaded read={read}>{(stats) => <Figures key={stats.days.length} {...stats} />}</Loaded>
    </>
  );
}

function Figures({ days, retention, scores, rejections, timeToVerdictMs }: Stats): VNode {
  const scoreFormat = useGames().find(({ slug }) => slug === here().query.game)?.scoreFormat;
  const byScore = scoreFormat
    ? { format: (score: number) => formatScore(score, scoreFormat), space: 90 }
    : undefined;
  const at = days.map(({ date }) => Date.parse(date) / DAY_MS);
  // One day has no neighbour to draw a line to.
  const points = { show: days.length === 1 };
  const players = [
    { label: 'active', colour: 'link', points, of: days.map((day) => day.activePlayers) },
    { label: 'new', colour: 'accent', points, of: days.map((day) => day.newPlayers) },
  ];
  const runs = STATUSES.map(([label, colour]) => {
    return { label, colour, points, of: days.map((day) => day.runs[label]) };
  });
  const paths = uPlot.paths.bars!({ align: 1, size: [0.9, Infinity] });
  const bars = {
    label: 'Runs',
    colour: 'good',
    paths,
    of: [...scores.map((each) => each.runs), null],
  };
  const edges = [...scores.map(({ from }) => from), (scores.at(-1)?.to ?? 0) + 1];
  const waits = Object.entries(timeToVerdictMs ?? {}).map(([name, ms]) => [name, formatSpan(ms)]);
  return (
    <>
      <div class="columns">
        <Panel title="Players">
          <Chart label="Active and new players, by the day" at={at} lines={players} x={DAYS} />
        </Panel>
        <Panel title="Runs">
          <Chart label="Runs by status, by the day" at={at} lines={runs} x={DAYS} />
        </Panel>
        <Panel title="Scores" note="Of verified runs, less those of banned players.">
          {scores.length > 0 && (
            <Chart
              key={JSON.stringify(scoreFormat)}
              label="Runs by score"
              at={edges}
              lines={[bars]}
              x={byScore}
            />
          )}
        </Panel>
        <div class="stack">
          <Panel
            title="Retention"
            note="New players who played again, so many days after their first."
          >
            <Facts of={Object.fromEntries(retention.map(retained))} />
          </Panel>
          <Panel title="Time to verdict">
            {timeToVerdictMs ? (
              <Facts of={Object.fromEntries(waits)} />
            ) : (
              <Note>There was no verdict.</Note>
            )}
          </Panel>
        </div>
      </div>
      <Panel title="Rejections">
        <Table columns={REJECTION_COLUMNS} items={rejections} empty="None." />
      </Panel>
      <Folded title="Every day">
        <Table columns={DAY_COLUMNS} items={days.toReversed()} />
      </Folded>
    </>
  );
}
