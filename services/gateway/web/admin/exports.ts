import type { BoardWindow, Per } from '#client';
import { el, fill, setText } from '../shell/dom';
import { formatNumber } from '../shell/format';
import { field, GAME_CHOICES, onSubmit, select } from './forms';
import { note, panel } from './layout';
import { admin, explain } from './session';

/** Text is handed to the browser in blobs of this length, which it may keep on disk. */
const BLOB_LENGTH = 1024 * 1024;
/** Nothing tells a page when the browser has saved a file. */
const SAVING_MS = 60_000;

const PERIOD_EXAMPLES = { all: '', day: '2026-12-25', week: '2026-W52', month: '2026-12' };

interface Download {
  file: string;
  pieces: AsyncIterable<string>;
}

export function boardExport(): HTMLElement {
  const game = select(GAME_CHOICES);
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
    field('Game', game),
    field('Rows', per),
    field('Window', span),
    field('Period', period),
  ];
  const form = downloadForm('Download CSV', fields, () => {
    const query = {
      game: game.value,
      per: per.value as Per,
      window: span.value as BoardWindow,
      period: period.value.trim() || undefined,
    };
    const file = `${query.game}-${query.period ?? query.window}.csv`;
    return { file, pieces: admin().exportBoard(query) };
  });
  return panel(
    'Export a board',
    note('Every row, best first. With no period, the current one.'),
    form,
  );
}

export function logExport(): HTMLElement {
  const after = el('input', { type: 'number', min: 0, value: 0 });
  async function* lines(): AsyncGenerator<string> {
    for await (const event of admin().exportEvents({ after: Number(after.value) })) {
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
    downloadForm('Download NDJSON', [field('After position', after)], () => ({
      file: 'events.ndjson',
      pieces: lines(),
    })),
  );
}

/** A plain link would need the token in its address. A broken export saves no file. */
function downloadForm(label: string, fields: HTMLElement[], start: () => Download): HTMLElement {
  const status = note();
  const problem = el('p', { class: 'problem', role: 'alert' });
  const controls = el('div', { class: 'controls' }, ...fields, el('button', {}, label));
  return onSubmit(el('form', { class: 'stack' }, controls, status, problem), async () => {
    fill(problem);
    setText(status, 'Downloading…');
    try {
      const { file, pieces } = start();
      const blob = await gather(pieces, (mb) => setText(status, `Downloading… ${mb} MB`));
      const href = URL.createObjectURL(blob);
      el('a', { href, download: file }).click();
      setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
      setText(status, `Downloaded ${file}, ${formatNumber(blob.size)} bytes.`);
    } catch (error) {
      fill(status);
      fill(problem, explain(error));
    }
  });
}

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
