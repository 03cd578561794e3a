import { tidehook } from '#games';
import { AT_LIMIT, Cabinet, type Machine, type RunSoFar } from '../cabinet/cabinet';
import { bringIntoView } from '../cabinet/input';
import { sound, type Tone } from '../cabinet/sound';
import { Ticker } from '../../../../libs/kit/browser/ticker';
import { TidehookDemo } from '../shaft/demo';
import { Shaft, TICK_MS } from '../shaft/shaft';
import { formatProgress } from '../shell/format';
import { Button } from './button';

/**
 * A run opens on a rope, and to let go at once is to drown. So until one hold has lasted this
 * long, letting go only stops the clock again, unless the fan is lit.
 */
const FIRST_HOLD_TICKS = tidehook.TICKS_PER_SECOND;
/** In a pause, a press that is shorter than this only resumes, and a longer one is a hold. */
const TAP_MS = 250;
const CATCH: Tone = [220, 330, 0.08, 'square'];
const RELEASE: Tone = [300, 200, 0.1];
const cleanRelease = (chain: number): Tone => [440 * 1.06 ** chain, 880 * 1.06 ** chain, 0.2];

/** The one Tidehook game on the page. */
export class TidehookMachine implements Machine {
  readonly cabinet = new Cabinet(tidehook.game, this);
  private readonly shaft = new Shaft(this.cabinet.screen);
  private readonly button = new Button(this.cabinet, (down) => this.changed(down));
  private readonly ticker = new Ticker(TICK_MS);
  private readonly demo = new TidehookDemo(this.shaft);
  private run = new tidehook.Recorder(0);
  /** It is `waiting` for a hold in the first lesson, and `paused` when the player has asked. */
  private clock: 'waiting' | 'running' | 'paused' = 'waiting';
  private firstHoldTicks = 0;
  /** Holds the rope for a player who went on from a pause with the button up, until they press. */
  private latched = false;
  /** How long the press that will end a pause has lasted. */
  private pressedMs: number | undefined;

  constructor() {
    addEventListener('blur', () => this.interrupt());
    document.addEventListener('visibilitychange', () => document.hidden && this.interrupt());
    document.addEventListener('keydown', ({ code, repeat }) => {
      if (code === 'Escape' && !repeat) this.togglePause();
    });
  }

  get isPaused(): boolean {
    return this.clock === 'paused';
  }

  togglePause(): void {
    if (this.cabinet.phase !== 'playing') return;
    if (this.isPaused) this.resume();
    else this.pause();
  }

  interrupt(ask?: () => void): void {
    this.button.letGo();
    if (this.cabinet.phase === 'playing') this.pause();
    ask?.();
  }

  gameMs(): number {
    return this.run.engine.tick * TICK_MS;
  }

  draw(frameMs: number): void {
    if (this.cabinet.phase === 'attract') return this.demo.draw(frameMs);
    if (this.pressedMs !== undefined && (this.pressedMs += frameMs) >= TAP_MS) this.resume();
    if (this.running) this.ticker.run(frameMs, () => this.tick());
    this.shaft.draw(this.running ? this.ticker.blend : 1, frameMs);
  }

  begin(seed: number): void {
    this.run = new tidehook.Recorder(seed);
    this.run.act({ type: 'start' });
    this.shaft.cut(this.run.observe());
    this.firstHoldTicks = 0;
    this.resume();
  }

  stop(): void {
    this.pressedMs = undefined;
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
    return this.cabinet.phase === 'playing' && this.clock === 'running';
  }

  private get inLesson(): boolean {
    return this.firstHoldTicks < FIRST_HOLD_TICKS;
  }

  private tick(): void {
    if (!this.running) return;
    const hold = this.button.read() || this.latched;
    const before = this.run.observe();
    if (this.inLesson) {
      if (!hold && !before.releaseWouldBeClean) return this.waitForHold('Keep holding.');
      this.firstHoldTicks = hold ? this.firstHoldTicks + 1 : FIRST_HOLD_TICKS;
      // An earlier receipt would fix the run's start, and make a beginner's hesitation a pause.
      if (!this.inLesson) this.cabinet.pace!.go();
    }
    this.run.step(hold);
    const seen = this.run.observe();
    this.shaft.tick(seen, hold);
    if (seen.tether && !before.tether) sound(CATCH);
    if (before.tether && !seen.tether)
      sound(before.releaseWouldBeClean && !hold ? cleanRelease(seen.chain) : RELEASE);
    if (this.latched && !seen.tether) this.unlatch();
    if (this.run.finished)
      this.cabinet.end(this.run.engine.live ? AT_LIMIT : { title: 'The water caught you' });
  }

  private changed(down: boolean): void {
    const { cabinet } = this;
    if (cabinet.phase === 'attract' && down) cabinet.claim();
    if (cabinet.phase !== 'playing') return;
    if (this.isPaused && !this.inLesson) {
      // A thumb that was down when the pause began may lift without ending it.
      if (down) this.pressedMs = 0;
      else if (this.pressedMs !== undefined) this.resume();
    } else if (down && this.running) this.unlatch();
    else if (down && !cabinet.renewTicket()) this.resume();
  }

  private resume(): void {
    const { cabinet, button, inLesson } = this;
    this.pressedMs = undefined;
    this.latched = !inLesson && !button.down && this.run.observe().tether !== null;
    if (inLesson && !button.down) return this.waitForHold('Hold to swing.');
    this.clock = 'running';
    if (!inLesson) cabinet.pace!.go();
    button.skipToNow();
    bringIntoView(cabinet);
    cabinet.prompt(this.latched ? 'Still on the rope. Hold, and let go to fly.' : '');
  }

  private unlatch(): void {
    this.latched = false;
    this.cabinet.prompt('');
  }

  private pause(): void {
    [this.clock, this.pressedMs] = ['paused', undefined];
    this.cabinet.pace!.pause();
    this.cabinet.prompt('Paused. Tap or hold to go on.');
  }

  private waitForHold(words: string): void {
    [this.clock, this.firstHoldTicks] = ['waiting', 0];
    this.cabinet.prompt(`${words} Let go when the fan lights up.`);
  }
}
