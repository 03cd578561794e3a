import { el } from '../../shell/dom';

/** Nothing tells a page when the browser has saved a file. */
const SAVING_MS = 60_000;

export function saveFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  el('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}
