import type { EngineInput } from '#contracts';
import { afterRunningFor, type Engine, type EngineOptions, type TimedFinding } from './engine';
import { failure } from './finding';

/** The thread or process in which a JavaScript game is replayed. */
export interface Worker {
  /** False again once it has ended. */
  readonly isLoaded: boolean;
  load(): Promise<void>;
  /** Gives the findings of the first few. Rejects if the worker ends, as it does at the signal. */
  replay(inputs: EngineInput[], signal: AbortSignal): Promise<TimedFinding[]>;
  close(): Promise<void>;
}

/** Replays a JavaScript game in a worker, which it loads again whenever that has ended. */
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
    if (!this.worker.isLoaded) await this.worker.load();
  }

  /** If a batch fails, each run is replayed alone, so that only one that fails alone is blamed. */
  async replay(inputs: EngineInput[]): Promise<TimedFinding[]> {
    const findings: TimedFinding[] = [];
    let most = inputs.length;
    while (findings.length < inputs.length) {
      const batch = inputs.slice(findings.length, findings.length + most);
      const start = performance.now();
      const found = await this.attempt(batch);
      if (Array.isArray(found)) findings.push(...found);
      else if (batch.length === 1)
        findings.push({ finding: failure(found), seconds: (performance.now() - start) / 1000 });
      else {
        const facts = { game: this.slug, jobs: batch.length, cause: found };
        this.options.log?.warn(facts, 'a batch failed; replaying each job alone');
        most = 1;
      }
    }
    return findings;
  }

  async close(): Promise<void> {
    await this.worker.close();
  }

  /** The findings, or what became of the worker. */
  private async attempt(inputs: EngineInput[]): Promise<TimedFinding[] | string> {
    await this.start();
    const { timeLimitMs } = this.options;
    if (this.timeUp.signal.aborted) this.timeUp = new AbortController();
    const { timeUp } = this;
    const cancel = afterRunningFor(timeLimitMs, () => timeUp.abort());
    try {
      return await this.worker.replay(inputs, timeUp.signal);
    } catch (error) {
      if (timeUp.signal.aborted) return `the engine did not finish within ${timeLimitMs} ms`;
      return `the engine ended its worker: ${(error as Error | undefined)?.message}`;
    } finally {
      cancel();
    }
  }
}
