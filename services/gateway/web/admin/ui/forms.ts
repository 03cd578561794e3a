import { type Attributes, type Child, el } from '../../shell/dom';

/** Each is a value and its label. */
export type Choices = readonly (readonly [string, string])[];

let idsMade = 0;

export function field(label: string, control: HTMLElement): HTMLElement {
  control.id = `field-${++idsMade}`;
  return el('div', { class: 'field' }, el('label', { for: control.id }, label), control);
}

export const check = (label: string, box: HTMLInputElement): HTMLElement =>
  el('label', { class: 'check' }, box, label);

/** An input that does not take a blank. */
export const requiredText = (attributes: Attributes = {}): HTMLInputElement =>
  el('input', { required: true, pattern: '.*\\S.*', autocomplete: 'off', ...attributes });

/** Put the list in the page, beside the input. */
export function suggestionsFor(input: HTMLInputElement, values: string[] = []): HTMLElement {
  const id = `suggestions-${++idsMade}`;
  input.setAttribute('list', id);
  return el('datalist', { id }, ...values.map((value) => el('option', { value })));
}

export function select(choices: Choices, chosen?: string | null): HTMLSelectElement {
  const options = choices.map(([value, label]) =>
    el('option', { value, selected: value === chosen }, label),
  );
  return el('select', {}, ...options);
}

export const actions = (...children: Child[]): HTMLElement =>
  el('div', { class: 'actions' }, ...children);

export function button(
  label: string,
  onClick: () => void,
  style?: 'primary' | 'danger',
): HTMLButtonElement {
  const element = el('button', { type: 'button', class: style }, label);
  element.onclick = onClick;
  return element;
}

/** Ignores a second submission while `act` is under way. A disabled button would lose the focus. */
export function onSubmit(
  form: HTMLFormElement,
  act: (submitter: HTMLElement | null) => Promise<void> | void,
): HTMLFormElement {
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = 'true';
    try {
      await act(event.submitter);
    } finally {
      form.ariaBusy = null;
    }
  };
  return form;
}
