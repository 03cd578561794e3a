import type { Inputs } from '../definition';
import type { Playback } from '../playback';
import type { Recorder } from '../recorder';
import { Controls } from './controls';
import type { Screen } from './screen';
import { everyFrame, Ticker } from './ticker';

/** Lets a person play one run: its controls, a fixed time step at any frame rate, and its pauses. */
export class Stage<State, I extends Inputs> {
  isPaused = false;
  private readonly controls: Controls<I>;
  private readonly ending = new AbortController();

  /** `onChange` is told after each frame's steps, at a pause and its end, and when the run ends. */
  constructor(
    readonly run: Recorder<State, I>,
    private readonly screen: Screen,
    private readonly onChange: () => void,
    private readonly ghosts: Playback<State, I>[] = [],
  ) {
    const { hz } = run.definition;
    const { signal } = this.ending;
    this.controls = new Controls(run.definition, screen.canvas, signal, (move) => {
      this.pause(false);
      if (hz || !move) return;
      this.step();
      this.tell();
    });
    const togglePause = ({ code, repeat }: KeyboardEvent): unknown =>
      code === 'Escape' && !repeat && this.pause(!this.isPaused);
    addEventListener('keydown', togglePause, { signal });
    addEventListener('blur', () => this.pause(true), { signal });
    document.addEventListener('visibilitychange', () => document.hidden && this.pause(true), {
      signal,
    });

    const ticker = new Ticker(hz ? 1000 / hz : Infinity);
    everyFrame((frameMs) => {
      const { tick } = run;
      if (!this.isPaused) ticker.run(frameMs, () => this.step());
      this.draw();
      if (run.tick > tick || run.over) this.tell();
    }, signal);
  }

  get hasEnded(): boolean {
    return this.ending.signal.aborted;
  }

  pause(isPaused: boolean): void {
    if (isPaused === this.isPaused || !this.run.definition.hz || this.hasEnded) return;
    this.isPaused = isPaused;
    this.onChange();
  }

  /** The run counts as far as it has got. */
  end(): void {
    if (this.hasEnded) return;
    this.ending.abort();
    this.isPaused = false;
    this.draw();
    this.onChange();
  }

  private step(): void {
    this.run.step(this.controls.take());
    for (const ghost of this.ghosts) ghost.stepTo(this.run.tick);
  }

  private tell(): void {
    if (this.run.over) this.end();
    else this.onChange();
  }

  private draw(): void {
    const { screen, run, ghosts, controls } = this;
    screen.draw(run, ghosts, controls.input);
    if (!this.isPaused) return;
    const { width, height } = screen.canvas;
    const context = screen.canvas.getContext('2d')!;
    context.save();
    context.fillStyle = '#0009';
    context.fillRect(0, 0, width, height);
    Object.assign(context, {
      fillStyle: '#fff',
      textAlign: 'center',
      font: `${width / 12}px system-ui`,
    });
    context.fillText('Paused', width / 2, height / 2);
    context.restore();
  }
}
