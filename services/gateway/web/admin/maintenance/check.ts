import type { BoardDifference, Check, CheckedRow } from '#client';
import { type Child, el } from '../../shell/dom';
import { formatNumber } from '../../shell/format';
import { confirmAct } from '../acts/confirm';
import { afterActs } from '../acts/outcomes';
import { runLink } from '../runs/run-labels';
import { admin, may } from '../session';
import { actions, button } from '../ui/forms';
import { badge, countOf, moment, note, panel, usersText } from '../ui/layout';
import { loading } from '../ui/loading';
import { type Columns, table } from '../ui/table';

const RECHECK_MS = 1000;
const TONES = { running: 'warn', passed: 'good', differs: 'bad', failed: 'bad' } as const;

const COLUMNS: Columns<BoardDifference> = {
  Board: ({ board }) => usersText(board),
  Place: ({ place }) => formatNumber(place),
  'The log has': ({ expected }) => rowOf(expected),
  'The board has': ({ found }) => rowOf(found),
};

const start = (): void =>
  confirmAct(
    {
      verb: 'Check',
      subject: 'the boards',
      consequence:
        'Postgres sorts the whole log, once for each leaderboard replica. It changes nothing.',
    },
    async (options) => {
      await admin().check({}, options);
      return 'The check has started.';
    },
  );

export function checkPanel(signal: AbortSignal): HTMLElement {
  let recheck: number | undefined;
  const state = loading(async () => {
    const { checks } = await admin().checks();
    clearTimeout(recheck);
    if (!signal.aborted && checks.some(({ status }) => status === 'running'))
      recheck = setTimeout(state.reload, RECHECK_MS);
    if (checks.length === 0) return [note('None has been made since the leaderboard started.')];
    return checks.flatMap(describe);
  });
  afterActs(signal, state.reload);
  return panel(
    'Check',
    note('Compares every board and podium with a plain SQL sort of the log.'),
    may('owner') && actions(button('Check boards', start)),
    state.element,
  );
}

function describe(check: Check): Child[] {
  const { status, replica, startedAt, boards, podiums, rows, differences, error } = check;
  const extent = `${countOf(boards, 'board')} with ${countOf(rows, 'row')}, and ${countOf(podiums, 'podium')}`;
  return [
    el(
      'p',
      {},
      badge(status, TONES[status]),
      ` ${extent}, on ${replica} at `,
      moment(startedAt),
      '.',
    ),
    error !== null && el('p', { class: 'bad' }, error),
    differences.length > 0 && table(COLUMNS, differences),
  ];
}

function rowOf(row: CheckedRow | null): Child {
  if (!row) return '–';
  const { runId, score, name } = row;
  return el(
    'span',
    {},
    runLink(runId),
    ` ${formatNumber(score)} `,
    name !== null && usersText(name),
  );
}
