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
  const buttons = (Object.keys(names) as Value[]).map((value) =>
    button(
      names[value],
      () => {
        press(row, value);
        onChoose(value);
      },
      { value },
    ),
  );
  const row = el('div', { class: 'choices', role: 'group', 'aria-label': label }, ...buttons);
  press(row, first);
  return row;
}

export function press(row: HTMLElement, chosen: string): void {
  for (const each of row.querySelectorAll('button'))
    each.ariaPressed = String(each.value === chosen);
}
