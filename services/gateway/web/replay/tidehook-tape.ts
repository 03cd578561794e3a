import type { AdminReplay } from '#client';
import { tidehook } from '#games';
import { Shaft, TICK_MS } from '../shaft/shaft';
import type { Tape } from './tape';

/** A copy of the engine is kept for each minute, so that a seek replays no more than that. */
const CHECKPOINT_TICKS = 60 * tidehook.TICKS_PER_SECOND;

export class TidehookTape implements Tape {
  readonly durationMs: number;
  /** The input of each tick that the engine accepted. */
  private readonly holds: boolean[] = [];
  private readonly checkpoints: tidehook.Engine[] = [];
  private readonly shaft: Shaft;
  private engine: tidehook.Engine;
  private blend = 1;

  constructor({ seed, log }: AdminReplay, screen: HTMLElement) {
    const engine = new tidehook.Engine(seed);
    for (const action of tidehook.decodeLog(log)) {
      if (!engine.act(action) || action.type === 'endRun') continue;
      if (action.type === 'tick') this.holds.push(action.hold);
      if (engine.tick % CHECKPOINT_TICKS === 0) this.checkpoints.push(engine.clone());
    }
    this.engine = engine;
    this.durationMs = Math.ceil(this.holds.length * TICK_MS);
    this.shaft = new Shaft(screen);
  }

  playTo(ms: number): void {
    const tick = this.tickAt(ms);
    while (this.engine.tick < tick) {
      this.step();
      this.shaft.tick(tidehook.observe(this.engine), this.holds[this.engine.tick - 1]);
    }
    this.blend = Math.min(1, 1 + ms / TICK_MS - tick);
  }

  seek(ms: number): void {
    const tick = this.tickAt(ms);
    this.engine = this.checkpoints[Math.floor(tick / CHECKPOINT_TICKS)].clone();
    while (this.engine.tick < tick) this.step();
    this.shaft.cut(tidehook.observe(this.engine));
  }

  draw(frameMs: number): void {
    this.shaft.draw(this.blend, frameMs);
  }

  private tickAt(ms: number): number {
    return Math.min(Math.ceil(ms / TICK_MS), this.holds.length);
  }

  private step(): void {
    this.engine.step(this.holds[this.engine.tick]);
  }
}
