import type { Phase } from './cabinet';

const CONTROLS = 'a, button, input, select, summary';
/** Layout is fractional, so an element that fits may overhang by less than this. */
const OVERHANG_PX = 2;

export function isInView(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return top > -OVERHANG_PX && bottom < innerHeight + OVERHANG_PX;
}

/** Whether a key press is for the game, and not for the browser, a control or a reader's scrolling. */
export function keyIsTaken(event: KeyboardEvent, phase: Phase, screen: Element): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey || phase === 'over') return false;
  if (isWithin(event, event.code === 'Space' ? 'input, button, summary' : 'input')) return false;
  if (phase !== 'attract') return true;
  return (event.target === document.body || isWithin(event, '.cabinet')) && isInView(screen);
}

/** A mouse plays on the screen. During a run, a finger plays anywhere but on a control or the board. */
export function pointerIsTaken(event: PointerEvent, phase: Phase, screen: Element): boolean {
  if (event.button !== 0 || phase === 'over' || isWithin(event, CONTROLS)) return false;
  if (event.pointerType === 'mouse') return screen.contains(event.target as Node);
  // A finger on the demo may only be scrolling past it.
  return phase !== 'attract' && !isWithin(event, '.standings');
}

function isWithin({ target }: Event, selector: string): boolean {
  return target instanceof Element && target.closest(selector) !== null;
}
