import { byId, type Child, fill } from '../../shell/dom';

const SHOWN_MS = 15_000;
let timer: number | undefined;

/** Says how an act ended, to screen readers too. With nothing to say, it clears the last notice. */
export function notify(content?: Child): void {
  fill(byId('notice'), content);
  clearTimeout(timer);
  if (content) timer = setTimeout(() => notify(), SHOWN_MS);
}
