import type { AdminClient, BoardWindow, GameSummary, Per } from '#client';
import { el, fill, setText } from '../../shell/dom';
import { formatNumber } from '../../shell/format';
import { gamePicker } from '../games/game-picker';
import { admin, explain } from '../session';
import { field, onSubmit, select } from '../ui/forms';
import { note, panel } from '../ui/layout';
import { saveFile } from '../ui/save-file';

/** Text is handed to the browser in blobs of this length, which it may keep on disk. */
const BLOB_LENGTH = 1024 * 1024;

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

/** A plain link would need the token in its address. A broken export saves no file. */
function downloadForm(
  label: string,
  fields: HTMLElement[],
  start: (client: AdminClient) => AsyncIterable<string>,
): HTMLElement {
  const status = note();
  const problem = el('p', { class: 'problem', role: 'alert' });
  const controls = el('div', { class: 'controls' }, ...fields, el('button', {}, label));
  return onSubmit(el('form', { class: 'stack' }, controls, status, problem), async () => {
    fill(problem);
    setText(status, 'Downloading…');
    try {
      // The server names each export after what it holds.
      let file = '';
      const pieces = start(admin((response) => (file = fileNameOf(response))));
      const blob = await gather(pieces, (mb) => setText(status, `Downloading… ${mb} MB`));
      saveFile(file, blob);
      setText(status, `Downloaded ${file}, ${formatNumber(blob.size)} bytes.`);
    } catch (error) {
      fill(status);
      fill(problem, explain(error));
    }
  });
}

const fileNameOf = ({ headers }: Response): string =>
  /filename="(.+?)"/.exec(headers.get('content-disposition') ?? '')?.[1] ?? 'export';

async function gather(
  pieces: AsyncIterable<string>,
  onGrowth: (mb: number) => void,
): Promise<Blob> {
  const blobs: Blob[] = [];
  let text = '';
  for await (const piece of pieces) {
    text += piece;
    if (text.length < BLOB_LENGTH) continue;
    onGrowth(blobs.push(new Blob([text])));
    text = '';
  }
  return new Blob([...blobs, text]);
}
