import type { Play } from '../games/game';
import { definitionOf, type InputOf, type Inputs, type KitGame, type Start } from './definition';
import { printChange } from './log';
import { Simulation } from './simulation';

/** The server takes 900 KiB, and one tick can add a few hundred characters. */
const LONGEST_LOG = 899 * 1024;

/** Plays a run a step at a time, and writes its log. */
export class Recorder<State, I extends Inputs> extends Simulation<State, I> {
  private written = '';
  private writtenAt = 0;

  constructor(game: KitGame<State, I>, start: Start) {
    super(definitionOf(game, start), start);
  }

  /**
   * A button that is left out is released, and a number stays as it was. The rules get each number
   * rounded and within its range. After the end, this does nothing.
   */
  step(input: Partial<InputOf<I>> = {}): void {
    if (this.over) return;
    const { values, tick } = this;
    let changes = '';
    Object.entries(this.definition.inputs).forEach(([name, kind], index) => {
      const given = Number(input[name]);
      // Adding 0 turns -0 into 0.
      const value =
        kind === 'button'
          ? Number(Boolean(given))
          : Math.min(Math.max(Math.round(given), kind[0]), kind[1]) + 0;
      if (value === values[index] || Number.isNaN(value)) return;
      values[index] = value;
      const aboveLeast = kind === 'button' ? undefined : value - kind[0];
      changes += printChange(changes ? 0 : tick - this.writtenAt, index, aboveLeast);
    });
    this.advance(changes !== '');
    // The log ends before an input that was rejected.
    if (!changes || this.rejected !== undefined) return;
    this.written += changes;
    this.writtenAt = tick;
    this.over ||= this.written.length > LONGEST_LOG;
  }

  /** The part of the log that can no longer change, which is what a checkpoint covers. */
  completedLog(): string {
    return this.written;
  }

  toPlay(): Play {
    return { log: this.written + (this.tick - this.writtenAt || ''), durationMs: this.ms };
  }
}
