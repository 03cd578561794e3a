import type { Play } from '../game';
import { type Action, FREE, HOLD, readAction } from './actions';
import { MAX_ACTIONS } from './constants';
import { Engine } from './engine';
import { ActionList } from './log';
import { type Observation, observe } from './observation';

/** Plays a run and keeps its log. */
export class Recorder {
  /** For reading, cloning and `lookAhead`. Acting on it directly bypasses the log. */
  readonly engine: Engine;
  private readonly list = new ActionList();

  constructor(seed: number) {
    this.engine = new Engine(seed);
  }

  get actionCount(): number {
    return this.list.length;
  }

  /** True once the run is over, and after three hours of ticks, when only `endRun` still fits. */
  get finished(): boolean {
    return this.engine.status === 'over' || this.list.length >= MAX_ACTIONS - 1;
  }

  /** An action that is refused gives false and is not logged. One outside the grammar throws. */
  act(action: Action): boolean {
    const known = readAction(action);
    if (typeof known === 'string') throw new TypeError(`Not an action: ${known}.`);
    return this.record(known);
  }

  /** Plays one tick: short for `act({ type: 'tick', hold })`. */
  step(hold: boolean): boolean {
    return this.record(hold ? HOLD : FREE);
  }

  observe(): Observation {
    return observe(this.engine);
  }

  /** What a live run's checkpoint covers: the log without a last stretch of ticks, which may grow. */
  completedLog(): string {
    return this.list.completedLog();
  }

  /** The run so far: with a `name`, the body of a finish. */
  toPlay(): Play {
    return this.list.toPlay();
  }

  private record(action: Action): boolean {
    if (action.type === 'tick' && this.finished) return false;
    const accepted = this.engine.act(action);
    if (accepted) this.list.push(action);
    return accepted;
  }
}
