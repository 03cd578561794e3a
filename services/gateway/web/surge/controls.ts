import type { surge } from '#games';
import { takesKey, takesPointer } from '../cabinet/input';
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
    if (!action || !takesKey(machine.cabinet, event)) return;
    event.preventDefault();
    if (!event.repeat) machine.press(action);
  });
}

/** A swipe counts as soon as it is long enough, without waiting for the finger to lift. */
export function listenForSwipes(machine: SurgeMachine): void {
  const starts = new Map<number, PointerEvent>();
  document.addEventListener('pointerdown', (event) => {
    if (takesPointer(machine.cabinet, event)) starts.set(event.pointerId, event);
  });
  for (const type of ['pointerup', 'pointercancel'] as const) {
    document.addEventListener(type, ({ pointerId }) => starts.delete(pointerId));
  }
  document.addEventListener('pointermove', (event) => {
    const start = starts.get(event.pointerId);
    if (!start) return;
    const dx = event.clientX - start.clientX;
    const dy = event.clientY - start.clientY;
    if (Math.hypot(dx, dy) < SWIPE_PX) return;
    starts.delete(event.pointerId);
    if (Math.abs(dx) > Math.abs(dy)) machine.press(dx > 0 ? 'right' : 'left');
    else machine.press(dy > 0 ? 'down' : 'up');
  });
}
