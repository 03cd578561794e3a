import type { Definition, InputOf, Inputs } from '../definition';
import { firstValues } from '../log';

const DIRECTIONS: Record<string, string[] | undefined> = {
  left: ['ArrowLeft', 'KeyA'],
  right: ['ArrowRight', 'KeyD'],
  up: ['ArrowUp', 'KeyW'],
  down: ['ArrowDown', 'KeyS'],
};
const OTHER_KEYS = ['Space', 'KeyX', 'KeyZ', 'KeyC', 'KeyV'];
const RANGE_KEYS = [
  ['ArrowLeft', 'ArrowRight'],
  ['ArrowUp', 'ArrowDown'],
];
/** A held key takes a number through its whole range in this time. */
const SWEEP_S = 1.2;

interface Range {
  name: string;
  least: number;
  greatest: number;
  value: number;
  keys: readonly string[];
}

/**
 * Turns keys, the mouse and fingers into a game's inputs. The pointer's place across and down the
 * canvas gives the first two ranges. On a touch screen, each button also gets one under the canvas.
 */
export class Controls<I extends Inputs> {
  private readonly buttons = new Map<string, readonly string[]>();
  private readonly ranges: Range[] = [];
  /** Keys by their codes, and pointers by their ids, with the button that each holds. */
  private readonly held = new Map<string | number, string | undefined>();
  /** A press that ends between two ticks still counts for one. */
  private readonly pressed = new Set<string | undefined>();

  /** `onPress` is told of each press. In a turn-based game, one that is a `move` makes a step. */
  constructor(
    private readonly definition: Pick<Definition<unknown, I>, 'inputs' | 'keys' | 'hz'>,
    canvas: HTMLCanvasElement,
    signal: AbortSignal,
    private readonly onPress: (move: boolean) => void = () => undefined,
  ) {
    const { inputs, keys } = definition;
    const [values, spare] = [firstValues(inputs), [...OTHER_KEYS]];
    Object.entries(inputs).forEach(([name, kind], index) => {
      const own = keys?.[name];
      if (kind === 'button') this.buttons.set(name, own ?? DIRECTIONS[name] ?? spare.splice(0, 1));
      else {
        const [least, greatest] = kind;
        const keys = own ?? RANGE_KEYS[this.ranges.length] ?? [];
        this.ranges.push({ name, least, greatest, value: values[index], keys });
      }
    });

    const action = [...this.buttons.keys()].find((name) => !DIRECTIONS[name]);
    const point = (event: PointerEvent): void => this.point(event, canvas.getBoundingClientRect());
    const listening = { signal };
    canvas.style.touchAction = 'none';
    canvas.addEventListener('pointermove', point, listening);
    canvas.addEventListener(
      'pointerdown',
      (event) => {
        point(event);
        const onlySteers = event.pointerType === 'touch' && this.ranges.length > 0 && definition.hz;
        this.press(
          event.pointerId,
          onlySteers ? undefined : action,
          Boolean(action ?? this.ranges[0]),
        );
      },
      listening,
    );
    addEventListener('keydown', (event) => this.pressKey(event), listening);
    addEventListener('keyup', ({ code }) => this.held.delete(code), listening);
    for (const end of ['pointerup', 'pointercancel'] as const)
      addEventListener(end, ({ pointerId }) => this.held.delete(pointerId), listening);
    addEventListener('blur', () => this.held.clear(), listening);
    if (matchMedia('(pointer: coarse)').matches) this.addPad(canvas, signal);
  }

  /** As they stand. */
  get input(): InputOf<I> {
    const down = new Set([...this.pressed, ...(this.definition.hz ? this.held.values() : [])]);
    return Object.fromEntries([
      ...[...this.buttons.keys()].map((name) => [name, down.has(name)]),
      ...this.ranges.map(({ name, value }) => [name, Math.round(value)]),
    ]);
  }

  /** The input for one step. */
  take(): InputOf<I> {
    const { hz } = this.definition;
    for (const range of hz ? this.ranges : []) {
      const [lower, raise] = range.keys.map((code) => Number(this.held.has(code)));
      this.move(range, ((raise - lower || 0) * (range.greatest - range.least)) / (SWEEP_S * hz!));
    }
    const { input } = this;
    this.pressed.clear();
    return input;
  }

  private pressKey(event: KeyboardEvent): void {
    const { code, target } = event;
    const isTyping = target instanceof Element && target.matches('input, textarea, select');
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const [button] = [...this.buttons].find(([, keys]) => keys.includes(code)) ?? [];
    const range = this.ranges.find(({ keys }) => keys.includes(code));
    const confirms = this.buttons.size === 0 && (code === 'Space' || code === 'Enter');
    if (!button && !range && !confirms) return;
    event.preventDefault();
    if (range && !this.definition.hz) this.move(range, range.keys[0] === code ? -1 : 1);
    if (!event.repeat) this.press(code, button, Boolean(button) || confirms);
  }

  private press(by: string | number, button: string | undefined, move: boolean): void {
    this.held.set(by, button);
    this.pressed.add(button);
    this.onPress(move);
  }

  private point({ clientX, clientY }: PointerEvent, { x, y, width, height }: DOMRect): void {
    [(clientX - x) / width, (clientY - y) / height].forEach((share, index) => {
      const range = this.ranges.at(index);
      // Each value gets an equal part of the canvas.
      const steps = range && Math.floor(share * (range.greatest - range.least + 1));
      if (range) this.move(range, range.least + steps! - range.value);
    });
  }

  private move(range: Range, by: number): void {
    range.value = Math.min(Math.max(range.value + by, range.least), range.greatest);
  }

  private addPad(canvas: HTMLCanvasElement, signal: AbortSignal): void {
    const pad = document.createElement('div');
    pad.style.cssText = 'display:flex;gap:8px;padding:8px;touch-action:none;user-select:none';
    for (const name of this.buttons.keys()) {
      const button = pad.appendChild(document.createElement('button'));
      button.textContent = name;
      button.style.cssText = 'flex:1;min-height:56px;font:inherit;touch-action:none';
      button.addEventListener('pointerdown', ({ pointerId }) => this.press(pointerId, name, true));
    }
    canvas.after(pad);
    signal.addEventListener('abort', () => pad.remove());
  }
}
