import { MAX_SEED, tidehook } from '#games';
import { Ticker } from '../../../../libs/kit/browser/ticker';
import { prefersStillness } from '../shell/frames';
import { type Shaft, TICK_MS } from './shaft';

/** Ticks played before it is shown, so that it opens in mid-climb. */
const HEAD_START = 600;

/** Tidehook playing itself on a local seed. It has no ticket, so it cannot be posted. */
export class TidehookDemo {
  private readonly ticker = new Ticker(TICK_MS);
  private engine: tidehook.Engine;

  constructor(private readonly shaft: Shaft) {
    this.engine = this.open();
  }

  draw(frameMs: number): void {
    this.ticker.run(prefersStillness() ? 0 : frameMs, () => {
      const hold = tidehook.simpleHold(this.engine);
      if (this.engine.step(hold)) this.shaft.tick(tidehook.observe(this.engine), hold);
      else this.engine = this.open();
    });
    this.shaft.draw(this.ticker.blend, frameMs);
  }

  private open(): tidehook.Engine {
    const engine = new tidehook.Engine(Math.floor(Math.random() * MAX_SEED));
    engine.act({ type: 'start' });
    for (let tick = 0; tick < HEAD_START; tick++) engine.step(tidehook.simpleHold(engine));
    this.shaft.cut(tidehook.observe(engine));
    return engine;
  }
}
