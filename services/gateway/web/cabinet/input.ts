import type { Cabinet } from './cabinet';
import { toggleMute } from './sound';

const CONTROLS = 'a, button, input, select, summary';
/** Layout is fractional, so an element that fits may overhang by less than this. */
const OVERHANG_PX = 2;

export const hasOnlyTouch = matchMedia('(pointer: coarse)').matches;

export function isInView(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return top > -OVERHANG_PX && bottom < innerHeight + OVERHANG_PX;
}

/** The game is at the top of its page. */
export function bringIntoView({ screen }: Cabinet): void {
  if (!isInView(screen.parentElement!)) scrollTo({ top: 0 });
}

/** Whether a key press is for the game, and not for the browser, a control or a reader's scrolling. */
export function takesKey({ phase, screen }: Cabinet, event: KeyboardEvent): boolean {
  if (!isPlain(event) || phase === 'over') return false;
  if (event.code === 'Space' && isWithin(event, 'button, summary')) return false;
  if (phase !== 'attract') return true;
  return (event.target === document.body || isWithin(event, '.cabinet')) && isInView(screen);
}

/** A mouse plays on the screen. During a run, a finger plays anywhere but on a control or the board. */
export function takesPointer({ phase, screen }: Cabinet, event: PointerEvent): boolean {
  if (event.button !== 0 || phase === 'over' || isWithin(event, CONTROLS)) return false;
  if (event.pointerType === 'mouse') return screen.contains(event.target as Node);
  // A finger on the demo may only be scrolling past it.
  return phase !== 'attract' && !isWithin(event, '.standings');
}

/** What keys and fingers do in either game. */
export function listenToPage(cabinet: Cabinet): void {
  document.addEventListener('keydown', (event) => {
    if (!isPlain(event)) return;
    const key = event.repeat ? '' : event.key.toLowerCase();
    if (key === 'm') toggleMute();
    if (key === 'r' && cabinet.phase === 'over') cabinet.claim();
    if (key === 'escape') cabinet.cancelClaim();
    if (cabinet.phase === 'playing' && /^(Arrow|Page)/.test(event.code)) event.preventDefault();
  });

  // Despite `touch-action`, a browser may take the finger that is left of two for a scroll.
  cabinet.screen.addEventListener('touchmove', (event) => {
    if (cabinet.phase === 'playing' && event.cancelable) event.preventDefault();
  });

  // A browser makes no click of a tap while another finger is down.
  cabinet.screen.parentElement!.addEventListener('touchend', (event) => {
    // Outside a run, a lift that cannot be cancelled ends a scroll.
    if (!event.cancelable && cabinet.phase !== 'playing') return;
    for (const { target, clientX, clientY } of event.changedTouches) {
      const button = (target as Element).closest('button');
      if (!button?.contains(document.elementFromPoint(clientX, clientY))) continue;
      if (event.cancelable) event.preventDefault();
      button.click();
    }
  });

  document.addEventListener('click', (event) => {
    if (cabinet.phase !== 'playing') return;
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (isWithin(event, 'a:not([href^="#"])') && !opensElsewhere) {
      cabinet.machine.interrupt(
        () => confirm('Leave this page and end your run?') || event.preventDefault(),
      );
    }
    // Otherwise the space bar would press the last button clicked, and not play.
    if (event.detail > 0 && isWithin(event, 'a, button, summary'))
      cabinet.screen.focus({ preventScroll: true });
  });

  // The page is locked, so a player could not scroll back after turning the phone.
  addEventListener('resize', () => cabinet.phase === 'playing' && bringIntoView(cabinet));
}

function isPlain(event: KeyboardEvent): boolean {
  return !(event.ctrlKey || event.metaKey || event.altKey || isWithin(event, 'input'));
}

function isWithin({ target }: Event, selector: string): boolean {
  return target instanceof Element && target.closest(selector) !== null;
}
