/** Sends an act and says how it ended, also when that is only known later. */
import type { VNode } from 'preact';
import { newIdempotencyKey, ReplayboardError, type ModerationReceipt, type Stopped } from '#client';
import { queries } from '../../shell/queries';
import { actor, explain } from '../session';
import { state, update, type Act, type Send, type Unsettled } from '../state';
import { Button } from '../ui/forms';
import type { Children } from '../ui/layout';

const NOTICE_MS = 15_000;
let noticeTimer: number | undefined;

export function notify(notice: Children): void {
  update({ notice });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => update({ notice: undefined }), NOTICE_MS);
}

type Receipt = Partial<ModerationReceipt & Stopped>;

export function outcomeOf(
  receipt: Receipt,
  done: string,
  idle = 'It already stood that way.',
): string {
  if ((receipt.changed ?? receipt.stopped) === false) return idle;
  return receipt.applied === false ? `${done} The boards will show it shortly.` : done;
}

/** The act with its grounds, as `carryOut` and `actAtOnce` take it. */
export function prepared({ verb, subject, send, done, idle }: Act, reason: string): [string, Send] {
  const grounds = { reason, actor: actor() };
  const worded = (reply: unknown) => (done ? outcomeOf(reply as Receipt, done, idle) : reply);
  return [
    `${verb} ${subject}`,
    (options) => send(grounds, options).then(worded) as Promise<Children>,
  ];
}

/** Throws if the act was refused. One that got no sure answer is followed up in a banner. */
export async function carryOut(title: string, send: Send): Promise<void> {
  const idempotencyKey = newIdempotencyKey();
  try {
    notify(await send({ idempotencyKey }));
  } catch (error) {
    if (!(error instanceof ReplayboardError && error.outcomeUnknown)) throw error;
    void followUp(title, send, idempotencyKey);
  } finally {
    // A refusal, too, may mean that the page is out of date.
    void queries.invalidateQueries();
  }
}

/** For an act that needs no confirming. It gives false if the act was refused, and says why. */
export function actAtOnce(title: string, send: Send): Promise<boolean> {
  return carryOut(title, send).then(
    () => true,
    (error: unknown) => (notify(explain(error)), false),
  );
}

/** The key makes a repeat safe: the server acts once, and gives each copy the same receipt. */
async function followUp(title: string, send: Send, idempotencyKey: string): Promise<void> {
  const act: Unsettled = { title, asking: new AbortController() };
  const { signal } = act.asking;
  update({ unsettled: [...state.unsettled, act] });
  act.outcome = await send({ idempotencyKey, retryForMs: Infinity, signal }).catch((error) => {
    const doubt = 'the outcome is unknown. If it happened, it is in the history.';
    if (signal.aborted) return doubt;
    return (error as ReplayboardError).outcomeUnknown
      ? `${doubt} ${explain(error)}`
      : explain(error);
  });
  update();
  void queries.invalidateQueries();
}

const dismiss = (act: Unsettled): void =>
  update({ unsettled: state.unsettled.filter((each) => each !== act) });

export const UnsettledActs = (): VNode => (
  <div id="unsettled" role="status">
    {state.unsettled.map((act) => (
      <div class={`problem ${act.outcome ? 'settled' : 'unknown'}`}>
        <p>
          <strong>
            <bdi>{act.title}</bdi>:{' '}
          </strong>
          {act.outcome ??
            'the outcome is unknown, since no answer came. Asking again; it will not happen twice.'}
        </p>
        <Button
          label={act.outcome ? 'Dismiss' : 'Stop asking'}
          onClick={() => (act.outcome ? dismiss(act) : act.asking.abort())}
        />
      </div>
    ))}
  </div>
);

addEventListener('beforeunload', (event) => {
  if (state.unsettled.some(({ outcome }) => !outcome)) event.preventDefault();
});
