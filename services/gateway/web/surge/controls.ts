import type { surge } from '#games';
import type { SurgeMachine } from './machine';

/** By position, so that WASD keeps its shape on any layout. */
const KEYS: Record<string, surge.Action | undefined> = {
  ArrowUp: 'up',
  ArrowRight: 'right',
  ArrowDown: 'down',
  ArrowLeft: 'left',
  KeyW: 'up',
  KeyD: 'right',
  KeyS: 'down',
  KeyA: 'left',
  KeyV: 'vent',
  Space: 'vent',
};
const SWIPE_PX = 22;

export function listenForKeys(machine: SurgeMachine): void {
  document.addEventListener('keydown', (event) => {
    const action = KEYS[event.code];
    if (!action || !machine.cabinet.takesKey(event)) return;
    event.preventDefault();
    if (!event.repeat) machine.act(action);
  });
}

/** A swipe counts as soon as it is long enough, without waiting for the finger to lift. */
export function listenForSwipes(machine: SurgeMachine): void {
  let start: PointerEvent | undefined;
  document.addEventListener('pointerdown', (event) => {
    start = machine.cabinet.takesPointer(event) ? event : undefined;
  });
  for (const type of ['pointerup', 'pointercancel'] as const) {
    document.addEventListener(type, () => (start = undefined));
  }
  document.addEventListener('pointermove', (event) => {
    if (event.pointerId !== start?.pointerId) return;
    const dx = event.clientX - start.clientX;
    const dy = event.clientY - start.clientY;
    if (Math.hypot(dx, dy) < SWIPE_PX) return;
    start = undefined;
    if (Math.abs(dx) > Math.abs(dy)) machine.act(dx > 0 ? 'right' : 'left');
    else machine.act(dy > 0 ? 'down' : 'up');
  });
}
