import { tidehook } from '#games';
import { AT_LIMIT, Cabinet, type Machine, type RunSoFar } from '../cabinet/cabinet';
import { TidehookDemo } from '../shaft/demo';
import { Shaft } from '../shaft/shaft';
import { Ticker } from '../shaft/ticker';
import { byId } from '../shell/dom';
import { formatProgress } from '../shell/format';
import { Button } from './button';

/**
 * A run opens on a rope, and to let go at once is to drown. So until one hold has lasted this
 * long, letting go only stops the clock again.
 */
const FIRST_HOLD_TICKS = tidehook.TICKS_PER_SECOND;

/** The one Tidehook game on the page. */
export class TidehookMachine implements Machine {
  readonly cabinet = new Cabinet(tidehook.game, this);
  private readonly shaft = new Shaft(this.cabinet.screen);
  private readonly button = new Button(this.cabinet, () => this.pressed());
  private readonly ticker = new Ticker();
  private readonly demo = new TidehookDemo(this.shaft);
  private run = new tidehook.Recorder(0);
  /** Time waits for a press, since to go on with the button up would be to let go of the rope. */
  private paused = true;
  private firstHoldTicks = 0;

  constructor() {
    byId('pause').addEventListener('click', () => this.pause());
    addEventListener('blur', () => this.pause());
    document.addEventListener('visibilitychange', () => document.hidden && this.pause());
    document.addEventListener('keydown', ({ code }) => code === 'Escape' && this.pause());
  }

  draw(frameMs: number): void {
    if (this.cabinet.phase === 'attract') return this.demo.draw(frameMs);
    if (this.running) this.ticker.run(frameMs, () => this.tick());
    this.shaft.draw(this.running ? this.ticker.blend : 1, frameMs);
  }

  begin(seed: number): void {
    this.run = new tidehook.Recorder(seed);
    this.run.act({ type: 'start' });
    this.shaft.cut(this.run.observe());
    this.paused = true;
    this.firstHoldTicks = 0;
    if (this.button.down) this.resume();
    else this.cabinet.prompt('Hold to swing. Let go when the fan lights up.');
  }

  stop(): void {
    this.run.act({ type: 'endRun' });
  }

  completedLog(): string {
    return this.run.completedLog();
  }

  soFar(): RunSoFar {
    const { score, bestHeight, stage } = this.run.observe();
    const progress = formatProgress({ height: bestHeight, stage: stage.number });
    return { play: this.run.toPlay(), score, progress };
  }

  private get running(): boolean {
    return this.cabinet.phase === 'playing' && !this.paused;
  }

  private tick(): void {
    if (!this.running) return;
    const hold = this.button.read();
    if (this.firstHoldTicks < FIRST_HOLD_TICKS) {
      this.firstHoldTicks = hold ? this.firstHoldTicks + 1 : 0;
      if (!hold) return this.waitForPress('Keep holding. Let go when the fan lights up.');
      // An earlier receipt would fix the run's start, and make a beginner's hesitation a pause.
      if (this.firstHoldTicks === FIRST_HOLD_TICKS) this.cabinet.pace.go();
    }
    this.run.step(hold);
    this.shaft.tick(this.run.observe(), hold);
    if (this.run.finished)
      this.cabinet.end(this.run.engine.live ? AT_LIMIT : { title: 'The water caught you' });
  }

  private pressed(): void {
    if (this.cabinet.phase === 'attract') this.cabinet.claim();
    else if (this.cabinet.phase === 'playing' && this.paused) this.resume();
  }

  private resume(): void {
    this.paused = false;
    if (this.firstHoldTicks === FIRST_HOLD_TICKS) this.cabinet.pace.go();
    this.button.skipToNow();
    this.cabinet.bringIntoView();
    this.cabinet.prompt('');
  }

  private pause(): void {
    this.button.letGo();
    if (this.cabinet.phase === 'playing') this.waitForPress('Paused. Hold to go on.');
  }

  private waitForPress(prompt: string): void {
    this.paused = true;
    this.cabinet.pace.pause();
    this.cabinet.prompt(prompt);
  }
}
