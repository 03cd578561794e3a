import type { AdminClient } from '#client';
import { el, fill, setText } from '../../shell/dom';
import { formatNumber } from '../../shell/format';
import { api, explain } from '../session';
import { onSubmit } from './forms';
import { note } from './layout';
import { saveFile } from './save-file';

/** Text is handed to the browser in blobs of this length, which it may keep on disk. */
const BLOB_LENGTH = 1024 * 1024;

/** A plain link would need the token in its address. A broken export saves no file. */
export function downloadForm(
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
      const pieces = start(api((response) => (file = fileNameOf(response))).admin);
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
