import { GAMES } from '#games';
import { el } from '../shell/dom';

/** Each is a value and its label. */
export type Choices = readonly (readonly [string, string])[];

export const GAME_CHOICES: Choices = GAMES.map(({ slug }) => [slug, slug]);

let fieldsMade = 0;

export function field(label: string, control: HTMLElement): HTMLElement {
  control.id = `field-${++fieldsMade}`;
  return el('div', { class: 'field' }, el('label', { for: control.id }, label), control);
}

export function select(choices: Choices, chosen?: string | null): HTMLSelectElement {
  const options = choices.map(([value, label]) =>
    el('option', { value, selected: value === chosen }, label),
  );
  return el('select', {}, ...options);
}

export function button(label: string, onClick: () => void, style?: 'danger'): HTMLButtonElement {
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
