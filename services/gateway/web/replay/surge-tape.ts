import type { AdminReplay } from '#client';
import { surge } from '#games';
import { Well } from '../well/well';
import type { Tape } from './tape';

export class SurgeTape implements Tape {
  readonly durationMs: number;
  private readonly actions: surge.TimedAction[];
  private readonly well: Well;
  private session: surge.Session;
  private played = 0;

  constructor(
    private readonly replay: AdminReplay,
    screen: HTMLElement,
  ) {
    this.actions = surge.decodeLog(replay.log);
    this.durationMs = replay.durationMs;
    this.well = new Well(screen);
    this.session = new surge.Session(replay.seed);
  }

  playTo(ms: number): void {
    // Straight to the engine, as on the server: a recorder would stop at its own limits.
    const { engine } = this.session;
    for (; this.actions[this.played]?.atMs <= ms; this.played++) {
      const { action, atMs } = this.actions[this.played];
      engine.advance(atMs);
      engine.act(action);
    }
    engine.advance(Math.floor(ms));
  }

  /** From the start each time: a run has 20,000 actions at most. */
  seek(ms: number): void {
    this.session = new surge.Session(this.replay.seed);
    this.played = 0;
    this.playTo(ms);
  }

  draw(): void {
    this.well.draw(this.session);
  }
}
