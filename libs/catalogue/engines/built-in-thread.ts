import { join } from 'node:path';
import { Piscina } from 'piscina';
import { ENGINE_LIMITS, type EngineInput } from '#contracts';
import { findGame } from '#games';
import { PACKAGE_ROOT } from '#runtime';
import type { EngineOptions, TimedFinding } from './engine';
import { judgeSome } from './judge';
import type { Worker } from './module-engine';

/** A built-in game's memory is bounded, so a thread will do. So is its time, and a short run needs not even that. */
export class BuiltInThread implements Worker {
  private pool: Piscina | undefined;
  isLoaded = false;

  constructor(
    private readonly slug: string,
    private readonly log: EngineOptions['log'],
  ) {}

  async load(): Promise<void> {
    this.pool ??= this.openPool();
    await this.pool.run([]);
    this.isLoaded = true;
  }

  async replay(inputs: EngineInput[], signal: AbortSignal): Promise<TimedFinding[]> {
    if (inputs.every(({ log }) => log.length <= ENGINE_LIMITS.inlineLog))
      return judgeSome(findGame(this.slug)!, inputs);
    try {
      return await this.pool!.run(inputs, { signal });
    } catch (error) {
      this.isLoaded = false;
      throw error;
    }
  }

  async close(): Promise<void> {
    await this.pool?.destroy();
  }

  /** Piscina replaces the thread whenever it ends. */
  private openPool(): Piscina {
    const pool = new Piscina({
      filename: join(PACKAGE_ROOT, 'dist/libs/catalogue/engines/built-in-worker.js'),
      workerData: this.slug,
      minThreads: 1,
      maxThreads: 1,
      resourceLimits: { maxOldGenerationSizeMb: ENGINE_LIMITS.workerHeapMb },
      atomics: 'disabled',
      recordTiming: false,
    });
    return pool.on('error', (error: unknown) => {
      this.isLoaded = false;
      this.log?.warn({ game: this.slug, err: error }, 'an idle engine failed');
    });
  }
}
