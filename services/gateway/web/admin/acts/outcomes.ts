/** Sends a moderator's act and says how it ended, also when that is only known later. */
import { type ActOptions, newIdempotencyKey, ReplayboardError } from '#client';
import { byId, type Child, el, fill } from '../../shell/dom';
import { explain } from '../session';
import { button } from '../ui/forms';
import { notify } from '../ui/notice';

/** Makes one call, and words its outcome. */
export type Send = (options: ActOptions) => Promise<Child>;

const changes = new EventTarget();
const unsettled = new Set<AbortController>();

/** Calls `reload` after each act that has taken effect, until `signal` aborts. */
export function afterActs(signal: AbortSignal, reload: () => unknown): void {
  changes.addEventListener('change', () => void reload(), { signal });
}

/** Throws if the act was refused. One that got no answer is followed up in a banner. */
export async function carryOut(title: Node, send: Send, idempotencyKey: string): Promise<void> {
  try {
    notify(await send({ idempotencyKey }));
    changes.dispatchEvent(new Event('change'));
  } catch (error) {
    if (!isUnanswered(error) || !error.retryable) throw error;
    void followUp(title, send, idempotencyKey);
  }
}

/** For an act that needs no confirming. It gives false if the act was refused, and says why. */
export async function actAtOnce(title: string, send: Send): Promise<boolean> {
  try {
    await carryOut(new Text(title), send, newIdempotencyKey());
    return true;
  } catch (error) {
    notify(explainAct(error));
    return false;
  }
}

export function explainAct(error: unknown): string {
  const doubt = isUnanswered(error) ? ' The outcome is unknown: look in the history.' : '';
  return explain(error) + doubt;
}

export function abandonActs(): void {
  for (const asking of unsettled) asking.abort();
  fill(byId('unsettled'));
}

const isUnanswered = (error: unknown): error is ReplayboardError =>
  error instanceof ReplayboardError && error.outcomeUnknown;

/** The key makes a repeat safe: the server acts once, and gives each copy the same receipt. */
async function followUp(title: Node, send: Send, idempotencyKey: string): Promise<void> {
  const banner = el('div', { class: 'problem unknown' });
  const say = (words: Child, control: HTMLElement): void =>
    fill(banner, el('p', {}, el('strong', {}, title, ': '), words), control);
  const asking = new AbortController();
  say(
    'the outcome is unknown, since no answer came. Asking again; it will not happen twice.',
    button('Stop asking', () => asking.abort()),
  );
  byId('unsettled').append(banner);

  const dismiss = button('Dismiss', () => banner.remove());
  unsettled.add(asking);
  try {
    say(await send({ idempotencyKey, retryForMs: Infinity, signal: asking.signal }), dismiss);
    banner.className = 'problem settled';
    changes.dispatchEvent(new Event('change'));
  } catch (error) {
    const stopped = 'the outcome is unknown. If it happened, it is in the history.';
    say(asking.signal.aborted ? stopped : explainAct(error), dismiss);
  } finally {
    unsettled.delete(asking);
  }
}

addEventListener('beforeunload', (event) => {
  if (unsettled.size > 0) event.preventDefault();
});
