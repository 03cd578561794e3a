import type { Play } from '../game';
import { type Action, MAX_ACTIONS, MAX_DURATION_MS } from './constants';
import { type BoardObserver, Engine } from './engine';
import { encodeLog, type TimedAction } from './log';

/**
 * Plays a run and keeps its log. Times are cut to whole milliseconds before the engine sees them,
 * so the score here is the score that the server verifies.
 */
export class Recorder {
  /** For reading and cloning. Acting on it directly bypasses the log. */
  readonly engine: Engine;
  private readonly actions: TimedAction[] = [];

  constructor(seed: number, observer?: BoardObserver) {
    this.engine = new Engine(seed, observer);
  }

  get actionCount(): number {
    return this.actions.length;
  }

  /** True after the crush, and at the limit of actions or time. Nothing changes from then on. */
  get finished(): boolean {
    const { over, elapsedMs } = this.engine;
    return over || this.actions.length >= MAX_ACTIONS || elapsedMs >= MAX_DURATION_MS;
  }

  /** Lets time run on to `atMs` from the start of the run. */
  advance(atMs: number): void {
    if (Number.isNaN(atMs)) throw new RangeError('atMs must be a number of milliseconds.');
    if (!this.finished) this.engine.advance(Math.min(Math.floor(atMs), MAX_DURATION_MS));
  }

  /** Advances to `atMs` and acts. An action that changes nothing gives false and is not logged. */
  act(action: Action, atMs: number = this.engine.elapsedMs): boolean {
    if (this.finished) return false;
    this.advance(atMs);
    const changed = this.engine.act(action);
    if (changed) this.actions.push({ action, atMs: this.engine.elapsedMs });
    return changed;
  }

  /** What a live run's checkpoint covers. No entry of Surge's log changes once it is made. */
  completedLog(): string {
    return encodeLog(this.actions);
  }

  /** The run so far: with a `name`, the body of a finish. */
  toPlay(): Play {
    return { log: encodeLog(this.actions), durationMs: this.engine.elapsedMs };
  }
}
