import { byId } from '../shell/dom';

const SHOWN_MS = 10_000;
let timer: number | undefined;

/** Says how an action ended, to screen readers too. */
export function notify(text: string): void {
  byId('notice').textContent = text;
  clearTimeout(timer);
  if (text) timer = setTimeout(() => notify(''), SHOWN_MS);
}
