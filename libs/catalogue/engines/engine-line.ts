import { DELIVERY_LIMITS, ENGINE_LIMITS } from '#contracts';
import { Unavailable } from '#messaging';
import type { Engine, EngineOrder, TimedFinding } from './engine';

const { expectedMs, jobsPerPull } = DELIVERY_LIMITS;
const { enginesPerRuleset, holdUpMs, tickMs } = ENGINE_LIMITS;

/** How much the newest run counts in the mean time of one. */
const NEWEST_WEIGHT = 0.2;
/** Until a run has been timed, so that a new verifier takes two and not all that there are. */
const UNTIMED_RUN_MS = expectedMs / 2;

/**
 * The runs that wait for one ruleset, and how long they take. They go one at a time, but one that
 * drags on is passed in a further engine, since it may hang.
 */
export class EngineLine {
  private readonly engines: Engine[];
  /** With the time at which each began its run, the oldest first. */
  private readonly busy = new Map<Engine, number>();
  private readonly waiting: (() => void)[] = [];
  private meanRunMs: number | undefined;
  private isClosed = false;
  private watching: NodeJS.Timeout | undefined;

  constructor(private readonly newEngine: () => Engine) {
    this.engines = [newEngine()];
  }

  start(): Promise<void> {
    return this.engines[0].start();
  }

  replay(input: EngineOrder): Promise<TimedFinding> {
    return new Promise((resolve, reject) =>
      this.join(() => this.take(input).then(resolve, reject)),
    );
  }

  /** Waits for the runs that are in line now, and then says how many more it could soon be done with. */
  async room(): Promise<number> {
    await new Promise<void>((resolve) => this.join(resolve));
    const runs = Math.floor(expectedMs / (this.meanRunMs ?? UNTIMED_RUN_MS));
    return Math.max(1, Math.min(runs, jobsPerPull));
  }

  /** How long these further runs would take. One that drags on is expected to go on so. */
  expectedMs(runs: number): number {
    const now = performance.now();
    const [since = now] = this.busy.values();
    const inLine = this.busy.size + this.waiting.length + runs;
    return Math.max(now - since, inLine * (this.meanRunMs ?? UNTIMED_RUN_MS));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.engines.map((engine) => engine.close()));
  }

  private join(begin: () => unknown): void {
    this.waiting.push(begin);
    this.moveUp();
  }

  private moveUp(): void {
    while (this.waiting.length > 0 && this.mayBegin()) this.waiting.shift()!();
    if (this.waiting.length === 0) return;
    this.watching ??= setTimeout(() => {
      this.watching = undefined;
      this.moveUp();
    }, tickMs).unref();
  }

  private mayBegin(): boolean {
    if (this.busy.size === 0) return true;
    const latest = Math.max(...this.busy.values());
    return this.busy.size < enginesPerRuleset && performance.now() - latest >= holdUpMs;
  }

  /** Closing kills the engines, which says nothing about their runs. */
  private refuseIfClosed(): void {
    if (this.isClosed) throw new Unavailable('the engine has been stopped');
  }

  private async take(input: EngineOrder): Promise<TimedFinding> {
    const { engines, busy } = this;
    this.refuseIfClosed();
    if (busy.size === engines.length) engines.push(this.newEngine());
    const engine = engines.find((each) => !busy.has(each))!;
    busy.set(engine, performance.now());
    try {
      const timed = await engine.replay(input);
      // One run that hung says nothing about the next.
      if (!('error' in timed.finding)) {
        this.meanRunMs ??= 1000 * timed.seconds;
        this.meanRunMs += NEWEST_WEIGHT * (1000 * timed.seconds - this.meanRunMs);
      }
      return timed;
    } finally {
      busy.delete(engine);
      this.moveUp();
      this.refuseIfClosed();
    }
  }
}
