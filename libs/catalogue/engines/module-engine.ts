import { join } from 'node:path';
import { Piscina } from 'piscina';
import { ENGINE_LIMITS, type EngineInput } from '#contracts';
import { PACKAGE_ROOT } from '#runtime';
import type { LoadedGame } from '../catalogue';
import { afterRunningFor, type Engine, type EngineOptions, type TimedFinding } from './engine';
import { failure } from './finding';

/** Replays a JavaScript game in a worker thread, which Piscina replaces whenever it ends. */
export class ModuleEngine implements Engine {
  private pool: Piscina | undefined;
  private loaded = false;
  /** Making one costs as much as a short replay, so it serves until it has been used. */
  private timeUp = new AbortController();

  constructor(
    private readonly source: LoadedGame,
    private readonly options: EngineOptions,
  ) {}

  /** Apart from the replays, so that loading a game does not count against a run's time. */
  async start(): Promise<void> {
    this.pool ??= this.openPool();
    await this.pool.run(null, { name: 'load' });
    this.loaded = true;
  }

  /** If a batch fails, each run is replayed alone, so that only one that fails alone is blamed. */
  async replay(inputs: EngineInput[]): Promise<TimedFinding[]> {
    const together = await this.attempt(inputs);
    if (Array.isArray(together)) return together;
    const facts = { game: this.source.game.slug, jobs: inputs.length, cause: together };
    this.options.log?.warn(facts, 'a batch failed; replaying each job alone');

    const findings: TimedFinding[] = [];
    for (const input of inputs) {
      const start = performance.now();
      const alone = await this.attempt([input]);
      const seconds = (performance.now() - start) / 1000;
      findings.push(Array.isArray(alone) ? alone[0] : { finding: failure(alone), seconds });
    }
    return findings;
  }

  async close(): Promise<void> {
    await this.pool?.destroy();
  }

  /** The findings, or what became of the worker. */
  private async attempt(inputs: EngineInput[]): Promise<TimedFinding[] | string> {
    if (!this.loaded) await this.start();
    const { timeLimitMs } = this.options;
    if (this.timeUp.signal.aborted) this.timeUp = new AbortController();
    const { timeUp } = this;
    const cancel = afterRunningFor(timeLimitMs, () => timeUp.abort());
    try {
      return await this.pool!.run(inputs, { name: 'replay', signal: timeUp.signal });
    } catch (error) {
      this.loaded = false;
      if (timeUp.signal.aborted) return `the engine did not finish within ${timeLimitMs} ms`;
      return `the engine ended its worker: ${(error as Error | undefined)?.message}`;
    } finally {
      cancel();
    }
  }

  private openPool(): Piscina {
    const { game, file } = this.source;
    const pool = new Piscina({
      filename: join(PACKAGE_ROOT, 'dist/libs/catalogue/engines/module-worker.js'),
      name: 'replay',
      workerData: { slug: game.slug, file },
      minThreads: 1,
      maxThreads: 1,
      resourceLimits: { maxOldGenerationSizeMb: ENGINE_LIMITS.workerHeapMb },
      // Otherwise an idle worker blocks its event loop, and holds back what the game has printed.
      atomics: 'disabled',
      recordTiming: false,
    });
    return pool.on('error', (error: unknown) => {
      this.loaded = false;
      this.options.log?.warn({ game: game.slug, err: error }, 'an idle engine failed');
    });
  }
}
