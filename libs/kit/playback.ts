import { unwrap } from '../games/input';
import { maxTicksOf, type Definition, type Inputs, type Start } from './definition';
import { readLog, type ReadLog } from './log';
import { Simulation } from './simulation';

/** Steps through a log: for the server's verdict, a replay or a ghost. */
export class Playback<State, I extends Inputs> extends Simulation<State, I> {
  private readonly read: ReadLog;
  private next = 0;

  constructor(definition: Definition<State, I>, run: Start & { log: string }) {
    super(definition, run);
    this.read = unwrap(readLog(run.log, definition.inputs, maxTicksOf(definition)));
    this.over ||= this.read.ticks === 0;
  }

  /** Goes on until so many steps have been taken, or to the end. */
  stepTo(tick = Infinity): this {
    const { changes, ticks } = this.read;
    this.scope.run(() => {
      while (!this.over && this.tick < tick) {
        const first = this.next;
        for (; changes[this.next]?.tick === this.tick; this.next++)
          this.values[changes[this.next].input] = changes[this.next].value;
        this.advance(this.next > first);
        this.over ||= this.tick === ticks;
      }
    });
    return this;
  }
}
