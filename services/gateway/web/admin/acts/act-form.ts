import { newIdempotencyKey } from '#client';
import { type Child, el, fill } from '../../shell/dom';
import { carryOut, explainAct, type Send } from './outcomes';
import { actions, onSubmit } from '../ui/forms';

/**
 * A form whose submission is an act. `prepare` reads the fields once, so that a repeat sends what
 * the first try did. After a refusal, what was typed stays.
 */
export function actForm(verb: string, prepare: () => Send, ...fields: Child[]): HTMLFormElement {
  const problem = el('p', { class: 'problem', role: 'alert' });
  const submit = actions(el('button', { class: 'primary' }, verb));
  return onSubmit(el('form', { class: 'stack' }, ...fields, problem, submit), async () => {
    fill(problem);
    try {
      await carryOut(new Text(verb), prepare(), newIdempotencyKey());
    } catch (error) {
      fill(problem, explainAct(error));
    }
  });
}
