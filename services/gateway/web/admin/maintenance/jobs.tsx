/** The long jobs that an owner can start. */
import type { VNode } from 'preact';
import type { BoardDifference, Check, CheckedRow, EndedRebuild, Reverification } from '#client';
import { formatCount, formatNumber } from '../../shell/format';
import { offer } from '../acts/dialog';
import { addressOf } from '../addresses';
import { GameSelect } from '../games/game-picker';
import { runLink } from '../labels';
import { usePulse } from '../overview/pulse';
import { admin, may } from '../session';
import { update, type Act } from '../state';
import { Form } from '../ui/forms';
import { Actions, Badge, Controls, Note, Panel, type Children } from '../ui/layout';
import { formatSpan, link, moment, progress, usersText } from '../ui/text';
import { Loaded, useRead } from '../ui/reads';
import { Table, type Columns } from '../ui/table';

const OF_THE_BOARDS = { subject: 'the boards', role: 'owner', noReason: true } as const;
const ENDED = 'It had already ended.';

const REBUILD: Act = {
  verb: 'Rebuild',
  ...OF_THE_BOARDS,
  consequence:
    'The whole log is read again, and Postgres holds two copies of the boards until the new one takes over.',
  send: (_, options) => admin().rebuild(options),
  done: 'The rebuild has started.',
};

const STOP_REBUILD: Act = {
  verb: 'Stop',
  ...OF_THE_BOARDS,
  subject: 'the rebuild',
  consequence: 'What it has built is thrown away, and the old boards go on serving.',
  danger: true,
  send: (_, options) => admin().stopRebuild(options),
  done: 'The rebuild is stopped.',
  idle: ENDED,
};

export function RebuildPanel(): VNode {
  const { projection } = usePulse().data ?? {};
  const { generation, rebuild, lastRebuild } = projection ?? {};
  const underWay = rebuild
    ? `Generation ${rebuild.generation} has read ${formatNumber(rebuild.checkpoint)} of ${formatCount(rebuild.target, 'event')}.`
    : 'No rebuild is under way.';
  return (
    <Panel
      title="Rebuild"
      note="Makes the boards again from the log. The old ones serve until the new catch up."
    >
      <Actions>
        {rebuild ? offer(STOP_REBUILD, 'Stop the rebuild') : offer(REBUILD, 'Rebuild boards')}
      </Actions>
      {projection === null && <Note>Unknown while the boards are out of reach.</Note>}
      <p class="live">{projection && `Generation ${generation} is serving. ${underWay}`}</p>
      {rebuild && progress('Rebuild', rebuild.checkpoint, rebuild.target)}
      <p>{lastRebuild && describeEnd(lastRebuild)}</p>
    </Panel>
  );
}

function describeEnd({ outcome, startedAt, endedAt, runs, changed }: EndedRebuild): Children {
  const took = formatSpan(Date.parse(endedAt) - Date.parse(startedAt));
  const [ended, effect] =
    outcome === 'stopped'
      ? ['was stopped', 'nothing']
      : ['finished', `${formatNumber(changed)} of ${formatCount(runs, 'run')}`];
  return [
    `The last rebuild ${ended} at `,
    moment(endedAt),
    `, after ${took}. It changed ${effect}.`,
  ];
}

const reverifyAll = (game: string): Act => ({
  verb: 'Re-verify',
  subject: `every ${game} run`,
  async reach() {
    const page = await admin()
      .runs({ game, limit: 1 })
      .catch(() => undefined);
    if (!page) return 'Its runs cannot be counted while the boards are out of reach.';
    return `This touches ${formatCount(page.total ?? 0, 'run')}.`;
  },
  consequence:
    'Verifiers replay them in the background, and new runs go first. Scores that differ are replaced.',
  send: (grounds, options) => admin().reverifyGame(game, grounds, options),
  done: 'The re-verification has started.',
});

const stopReverifying = (game: string): Act => ({
  verb: 'Stop',
  subject: `re-verifying ${game}`,
  consequence: 'No more runs are sent. Those that were sent get their new verdicts and keep them.',
  role: 'owner',
  danger: true,
  send: (grounds, options) => admin().stopReverification(game, grounds, options),
  done: 'The re-verification is stopped.',
  idle: ENDED,
});

export function ReverificationPanel(): VNode {
  const { reverifications } = usePulse().data ?? {};
  return (
    <Panel
      title="Re-verification"
      note="Replays all of a game’s runs, as after mending its engine."
    >
      {may('owner') && (
        <Form submit={({ game }) => update({ asking: reverifyAll(game!) })}>
          <Controls>
            <GameSelect />
            <button>Re-verify all</button>
          </Controls>
        </Form>
      )}
      {reverifications === null && <Note>Unknown while the log is out of reach.</Note>}
      {reverifications?.length === 0 && <Note>No game has been re-verified.</Note>}
      <ol class="events live">{reverifications?.map(describeReverification)}</ol>
    </Panel>
  );
}

function describeReverification(job: Reverification): VNode {
  const { game, done, waiting, changed, failed, startedAt, endedAt } = job;
  const stage = !done ? 'under way' : waiting > 0 ? 'all sent' : 'finished';
  const isOver = job.stopped || stage === 'finished';
  return (
    <li key={job.id}>
      <h3>
        {game} <Badge of={job.stopped ? 'stopped' : stage} />
      </h3>
      {!endedAt && progress(`Re-verification of ${game}`, job.cursor, job.target)}
      <p>
        {formatCount(job.requested, 'run')} sent:{' '}
        {link(addressOf('runs', { game, rescored: true }), `${formatNumber(changed)} rescored`)}
        {`, ${formatNumber(failed)} failed or rejected`}
        {waiting > 0 && `, ${formatNumber(waiting)} waiting`}.
        {job.skipped > 0 && ` It skipped ${formatCount(job.skipped, 'run')} with a pruned log.`}
      </p>
      <Actions>{job.failedRunIds.map(runLink)}</Actions>
      <Note>{isOver ? ['Ended at ', moment(endedAt!)] : ['Started at ', moment(startedAt)]}</Note>
      {!isOver && offer(stopReverifying(game), `Stop re-verifying ${game}`)}
    </li>
  );
}

const CHECK: Act = {
  verb: 'Check',
  ...OF_THE_BOARDS,
  consequence:
    'Postgres sorts the whole log, once for each leaderboard replica. It changes nothing.',
  send: (_, options) => admin().check({}, options),
  done: 'The check has started.',
};

const rowOf = (row: CheckedRow | null): Children =>
  row ? [runLink(row.runId), ` ${formatNumber(row.score)} `, row.name && usersText(row.name)] : '–';

const DIFFERENCE_COLUMNS: Columns<BoardDifference> = {
  Board: ({ board }) => usersText(board),
  Place: ({ place }) => formatNumber(place),
  'The log has': ({ expected }) => rowOf(expected),
  'The board has': ({ found }) => rowOf(found),
};

export function CheckPanel(): VNode {
  const none = <Note>None has been made since the leaderboard started.</Note>;
  return (
    <Panel title="Check" note="Compares every board and podium with a plain SQL sort of the log.">
      <Actions>{offer(CHECK, 'Check boards')}</Actions>
      <Loaded read={useRead(['checks'], () => admin().checks())}>
        {({ checks }) => (checks.length > 0 ? checks.map(describeCheck) : none)}
      </Loaded>
    </Panel>
  );
}

function describeCheck(check: Check): VNode {
  const { status, replica, startedAt, boards, podiums, rows, differences, error } = check;
  return (
    <div>
      <p>
        <Badge of={status} /> {formatCount(boards, 'board')} with {formatCount(rows, 'row')}, and{' '}
        {formatCount(podiums, 'podium')}, on {replica} at {moment(startedAt)}.
      </p>
      <p class="bad">{error}</p>
      <Table columns={DIFFERENCE_COLUMNS} items={differences} />
    </div>
  );
}
