import type { AdminClient, BoardWindow, GameSummary, Per } from '#client';
import { el } from '../../shell/dom';
import { gamePicker } from '../games/game-picker';
import { downloadForm } from '../ui/download';
import { field, select } from '../ui/forms';
import { note, panel } from '../ui/layout';

const PERIOD_EXAMPLES = { all: '', day: '2026-12-25', week: '2026-W52', month: '2026-12' };

export function boardExport(games: GameSummary[]): HTMLElement {
  const picker = gamePicker(games);
  const version = el('input', { type: 'number', min: 1, placeholder: 'Current' });
  const per = select([
    ['run', 'Every run'],
    ['player', 'Players’ best'],
  ]);
  const span = select([
    ['all', 'All time'],
    ['day', 'Day'],
    ['week', 'Week'],
    ['month', 'Month'],
  ]);
  const period = el('input', { disabled: true });
  span.onchange = () => {
    period.value = '';
    period.disabled = span.value === 'all';
    period.placeholder = PERIOD_EXAMPLES[span.value as BoardWindow];
  };
  const fields = [
    ...picker.fields,
    field('Rules version', version),
    field('Rows', per),
    field('Window', span),
    field('Period', period),
  ];
  const form = downloadForm('Download CSV', fields, (client) =>
    client.exportBoard({
      ...picker.chosen(),
      rulesVersion: version.valueAsNumber || undefined,
      per: per.value as Per,
      window: span.value as BoardWindow,
      period: period.value.trim() || undefined,
    }),
  );
  return panel(
    'Export a board',
    note('Every row, best first. With no period, the current one.'),
    form,
  );
}

export function logExport(): HTMLElement {
  const after = el('input', { type: 'number', min: 0, value: 0 });
  async function* lines(client: AdminClient): AsyncGenerator<string> {
    for await (const event of client.exportEvents({ after: Number(after.value) })) {
      yield `${JSON.stringify(event)}\n`;
    }
  }
  return panel(
    'Export the log',
    note(
      'One event a line. The browser holds the file until it is whole, so export a long log with the ',
      el('code', {}, 'replayboard'),
      ' command.',
    ),
    downloadForm('Download NDJSON', [field('After position', after)], lines),
  );
}
