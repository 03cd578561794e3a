import { DELIVERY_LIMITS, type EngineInput } from '#contracts';
import type { Engine, TimedFinding } from './engine';

/** How much the newest batch counts in the mean time of a run. */
const NEWEST_WEIGHT = 0.25;
const { expectedMs, jobsPerPull } = DELIVERY_LIMITS;
/** Until a run has been timed, so that a new verifier takes two and not all that there are. */
const UNTIMED_RUN_MS = expectedMs / 2;

/** The runs that wait for one engine. It gives them their turns, and knows how long they take. */
export class EngineLine {
  private turn: Promise<unknown> = Promise.resolve();
  private runsInLine = 0;
  private meanRunMs: number | undefined;
  private busySince: number | undefined;

  constructor(readonly engine: Engine) {}

  replay(inputs: EngineInput[]): Promise<TimedFinding[]> {
    this.runsInLine += inputs.length;
    const findings = this.turn.then(() => this.takeTurn(inputs));
    this.turn = findings.catch(() => undefined);
    return findings;
  }

  /** How long these further runs would take. A batch that drags on is expected to go on so. */
  expectedMs(runs: number): number {
    const busyMs = this.busySince === undefined ? 0 : performance.now() - this.busySince;
    return Math.max(busyMs, (this.runsInLine + runs) * (this.meanRunMs ?? UNTIMED_RUN_MS));
  }

  /** Waits for the runs that are in line now, and then says how many more it could soon be done with. */
  async room(): Promise<number> {
    await this.turn;
    const runs = Math.floor(expectedMs / (this.meanRunMs ?? UNTIMED_RUN_MS));
    return Math.max(1, Math.min(runs, jobsPerPull));
  }

  private async takeTurn(inputs: EngineInput[]): Promise<TimedFinding[]> {
    this.busySince = performance.now();
    try {
      const findings = await this.engine.replay(inputs);
      // One run that hung says nothing about the next.
      const sound = findings.filter(({ finding }) => !('error' in finding));
      if (sound.length > 0) {
        const runMs = (1000 * sound.reduce((sum, { seconds }) => sum + seconds, 0)) / sound.length;
        this.meanRunMs ??= runMs;
        this.meanRunMs += NEWEST_WEIGHT * (runMs - this.meanRunMs);
      }
      return findings;
    } finally {
      this.runsInLine -= inputs.length;
      this.busySince = undefined;
    }
  }
}
