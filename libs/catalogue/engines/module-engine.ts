import { ENGINE_LIMITS, type EngineInput } from '#contracts';
import type { Engine, EngineOptions, TimedFinding } from './engine';
import { failure } from './finding';
import { afterWorkingFor } from './time-limit';

/** The thread or process in which a JavaScript or WebAssembly game is replayed. */
export interface Worker {
  /** Of the process that it runs in. Unset until it is loaded, and again once it has ended. */
  readonly pid: number | undefined;
  load(): Promise<void>;
  /** For a run that is sure to be short and harmless. */
  replayHere?(input: EngineInput): TimedFinding | undefined;
  /** Rejects if the worker ends, as it does at the signal. */
  replay(input: EngineInput, signal: AbortSignal): Promise<TimedFinding>;
  close(): Promise<void>;
}

/** Replays a game in a worker, which it loads again whenever that has ended. */
export class ModuleEngine implements Engine {
  /** Making one costs as much as a short replay, so it serves until it has been used. */
  private timeUp = new AbortController();

  constructor(
    private readonly slug: string,
    private readonly worker: Worker,
    private readonly options: EngineOptions,
  ) {}

  /** Apart from the replays, so that loading a game does not count against a run's time. */
  async start(): Promise<void> {
    if (this.worker.pid === undefined) await this.worker.load();
  }

  async replay(input: EngineInput): Promise<TimedFinding> {
    return this.worker.replayHere?.(input) ?? this.replayApart(input);
  }

  async close(): Promise<void> {
    await this.worker.close();
  }

  private async replayApart(input: EngineInput): Promise<TimedFinding> {
    const { timeLimitMs, log } = this.options;
    for (let tries = 1; ; tries++) {
      await this.start();
      if (this.timeUp.signal.aborted) this.timeUp = new AbortController();
      const { timeUp } = this;
      const start = performance.now();
      const cancel = afterWorkingFor(timeLimitMs, this.worker.pid!, () => timeUp.abort());
      try {
        return await this.worker.replay(input, timeUp.signal);
      } catch (error) {
        const cause = timeUp.signal.aborted
          ? `the engine did not finish within ${timeLimitMs} ms`
          : `the engine ended its worker: ${(error as Error | undefined)?.message}`;
        log?.warn({ game: this.slug, cause }, 'replacing an engine');
        if (timeUp.signal.aborted || tries >= ENGINE_LIMITS.crashesPerRun)
          return { finding: failure(cause), seconds: (performance.now() - start) / 1000 };
      } finally {
        cancel();
      }
    }
  }
}
