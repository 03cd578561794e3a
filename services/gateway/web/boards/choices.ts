import type { BoardWindow } from '#client';
import { button, el } from '../shell/dom';

export const WINDOW_NAMES: Record<BoardWindow, string> = {
  day: 'Day',
  week: 'Week',
  month: 'Month',
  all: 'All time',
};

/** A row of buttons of which one is pressed. */
export function choices<Value extends string>(
  label: string,
  names: Record<Value, string>,
  first: Value,
  onChoose: (value: Value) => void,
): HTMLElement {
  const press = (chosen: Value): void => {
    for (const each of buttons) each.ariaPressed = String(each.value === chosen);
  };
  const buttons = (Object.keys(names) as Value[]).map((value) =>
    button(
      names[value],
      () => {
        press(value);
        onChoose(value);
      },
      { value },
    ),
  );
  press(first);
  return el('div', { class: 'choices', role: 'group', 'aria-label': label }, ...buttons);
}
