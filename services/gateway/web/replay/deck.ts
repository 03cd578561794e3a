import { byId, setText } from '../shell/dom';
import { formatTime } from '../shell/format';
import { everyFrame, prefersStillness } from '../shell/frames';
import type { Tape } from './tape';

const ARROW_STEPS_MS: Record<string, number | undefined> = {
  ArrowLeft: -5000,
  ArrowDown: -5000,
  ArrowRight: 5000,
  ArrowUp: 5000,
};

/** Space already presses, opens or types in these. */
const USES_SPACE = 'button, select, summary, dialog, input:not([type=range])';

/** Play, pause, speed and the seek bar. */
export class Deck {
  private readonly toggle = byId<HTMLButtonElement>('toggle');
  private readonly speed = byId<HTMLSelectElement>('speed');
  private readonly bar = byId<HTMLInputElement>('seek');
  private readonly time = byId('time');
  private playing = !prefersStillness();
  private atMs = 0;
  /** A drag asks for many seeks, of which each frame makes only the last. */
  private sought = true;

  constructor(
    private readonly tape: Tape,
    signal?: AbortSignal,
  ) {
    this.bar.max = String(tape.durationMs);
    this.bar.addEventListener('input', () => this.seek(this.bar.valueAsNumber));
    // The bar counts milliseconds, which is too fine a step for a key.
    this.bar.addEventListener('keydown', (event) => {
      const stepMs = ARROW_STEPS_MS[event.key];
      if (stepMs === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.seek(this.atMs + stepMs);
    });
    this.toggle.addEventListener('click', () => this.playOrPause());
    document.addEventListener('keydown', (event) => this.toggleOnSpace(event), { signal });
    // Having chosen a speed with the mouse, a viewer expects Space to pause, not to open the menu.
    this.speed.addEventListener('change', () => this.speed.matches(':hover') && this.speed.blur());
    everyFrame((frameMs) => this.draw(frameMs), signal);
  }

  private get ended(): boolean {
    return this.atMs >= this.tape.durationMs;
  }

  private toggleOnSpace(event: KeyboardEvent): void {
    if (event.code !== 'Space' || (event.target as Element).closest(USES_SPACE)) return;
    event.preventDefault();
    if (!event.repeat) this.playOrPause();
  }

  private playOrPause(): void {
    if (this.ended) this.seek(0);
    this.playing = !this.playing;
  }

  private seek(ms: number): void {
    this.atMs = Math.min(Math.max(ms, 0), this.tape.durationMs);
    this.sought = true;
  }

  private draw(frameMs: number): void {
    const { tape } = this;
    const tapeMs = this.playing ? frameMs * Number(this.speed.value) : 0;
    if (this.sought) {
      tape.seek(this.atMs);
    } else if (this.playing) {
      this.atMs = Math.min(this.atMs + tapeMs, tape.durationMs);
      tape.playTo(this.atMs);
    }
    this.sought = false;
    if (this.ended) this.playing = false;
    tape.draw(Math.max(frameMs, tapeMs));

    const time = `${formatTime(this.atMs)} / ${formatTime(tape.durationMs)}`;
    this.bar.valueAsNumber = this.atMs;
    this.bar.ariaValueText = time;
    setText(this.time, time);
    setText(this.toggle, this.playing ? 'Pause' : this.ended ? 'Replay' : 'Play');
  }
}
