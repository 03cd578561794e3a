import { button, el, fill, setText } from '../shell/dom';
import { formatCount, formatNumber } from '../shell/format';

/** A game may have 10,000 modes. Only this many are ever on the page. */
const SHOWN_MODES = 12;

/** Buttons for a game's modes, with a field to narrow them down if there are many. */
export function modePicker(
  modes: readonly string[],
  first: string,
  onChoose: (mode: string) => void,
): HTMLElement {
  let chosen = first;
  const field = el('input', {
    type: 'search',
    placeholder: 'Find a mode',
    'aria-label': 'Find a mode',
  });
  const list = el('div', { class: 'modes', role: 'group', 'aria-label': 'Mode' });
  const note = el('small', { class: 'muted', role: 'status' });
  const form = el(
    'form',
    { class: 'mode-picker' },
    modes.length > SHOWN_MODES && field,
    list,
    note,
  );

  const choose = (mode: string): void => {
    chosen = mode;
    for (const each of list.querySelectorAll('button'))
      each.ariaPressed = String(each.value === mode);
    onChoose(mode);
  };
  const show = (): void => {
    const matches = matching(modes, field.value);
    const shown = matches.slice(0, SHOWN_MODES);
    if (field.value === '' && !shown.includes(chosen))
      shown.splice(0, SHOWN_MODES, chosen, ...shown.slice(0, -1));
    fill(
      list,
      ...shown.map((mode) =>
        button(mode, () => choose(mode), { value: mode, 'aria-pressed': String(mode === chosen) }),
      ),
    );
    const more = `${formatNumber(shown.length)} of ${formatCount(matches.length, 'mode')}. Type to find the others.`;
    setText(
      note,
      matches.length === 0
        ? 'No mode has that in its name.'
        : matches.length > shown.length
          ? more
          : '',
    );
  };
  field.addEventListener('input', show);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    list.querySelector('button')?.click();
  });
  show();
  return form;
}

/** In the game's order, except that a mode whose whole name was typed comes first. */
function matching(modes: readonly string[], typed: string): string[] {
  const text = typed.trim().toLowerCase();
  const isWhole = (mode: string): number => Number(mode.toLowerCase() === text);
  return modes
    .filter((mode) => mode.toLowerCase().includes(text))
    .sort((a, b) => isWhole(b) - isWhole(a));
}
