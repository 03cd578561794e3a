import type { Grounds, ModerationReceipt } from '#client';
import { LIMITS } from '#contracts';
import { type Child, el, fill } from '../shell/dom';
import { button, field, onSubmit } from './forms';
import { note } from './layout';
import { notify } from './notice';
import { explain } from './session';

const ACTOR_KEY = 'replayboard.adminActor';

export interface Question {
  /** The confirming button's label, which the title begins with. */
  verb: string;
  subject: Child;
  consequence: string;
  danger?: boolean;
}

/**
 * Asks, and runs `act`, which says how it ended. After a failure the dialog stays, with what was
 * typed. Resolves when the dialog has closed and nothing is under way.
 */
export function confirmAction(
  { verb, subject, consequence, danger }: Question,
  act: () => Promise<string>,
  ...fields: HTMLElement[]
): Promise<void> {
  const problem = el('p', { class: 'problem', role: 'alert' });
  const form = el(
    'form',
    { class: 'stack' },
    el('h2', { id: 'question' }, `${verb} `, subject, '?'),
    note(consequence),
    ...fields,
    problem,
    el(
      'div',
      { class: 'actions' },
      button('Cancel', () => dialog.close()),
      el('button', { class: danger ? 'danger' : 'primary' }, verb),
    ),
  );
  const dialog = el('dialog', { class: 'panel', 'aria-labelledby': 'question' }, form);

  async function attempt(): Promise<void> {
    fill(problem);
    try {
      notify(await act());
      dialog.close();
    } catch (error) {
      if (dialog.open) fill(problem, explain(error));
      else notify(explain(error));
    }
  }
  let underWay: Promise<void> | undefined;
  onSubmit(form, () => (underWay = attempt()));

  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(underWay);
    };
  });
}

export interface Moderation extends Question {
  send(grounds: Grounds): Promise<ModerationReceipt>;
  /** What to say once the boards show it, while they do not yet, and if things already stood so. */
  outcomes: { applied: string; recorded?: string; unchanged?: string };
}

/** A confirmation that also asks who is acting and why. */
export function moderate(moderation: Moderation): Promise<void> {
  const reason = el('input', {
    required: true,
    pattern: '.*\\S.*',
    maxlength: LIMITS.reasonLength,
    autocomplete: 'off',
  });
  const actor = el('input', {
    placeholder: 'admin',
    value: sessionStorage.getItem(ACTOR_KEY) ?? '',
  });
  const {
    applied,
    recorded = 'Recorded. The boards will show it shortly.',
    unchanged = 'It already stood that way, so nothing was recorded.',
  } = moderation.outcomes;

  async function act(): Promise<string> {
    sessionStorage.setItem(ACTOR_KEY, actor.value);
    const receipt = await moderation.send({
      reason: reason.value,
      actor: actor.value.trim() || undefined,
    });
    if (!receipt.changed) return unchanged;
    return receipt.applied ? applied : recorded;
  }
  return confirmAction(
    moderation,
    act,
    field('Reason, kept in the log', reason),
    field('Your name (optional)', actor),
  );
}
