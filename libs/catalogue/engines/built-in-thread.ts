import { join } from 'node:path';
import { Piscina } from 'piscina';
import { ENGINE_LIMITS, type EngineInput } from '#contracts';
import { findGame } from '#games';
import { PACKAGE_ROOT } from '#runtime';
import type { EngineOptions, TimedFinding } from './engine';
import { judgeTimed } from './judge';
import type { Worker } from './module-engine';

/** A built-in game's memory is bounded, so a thread will do. So is its time, and a short run needs not even that. */
export class BuiltInThread implements Worker {
  private pool: Piscina | undefined;
  pid: number | undefined;

  constructor(
    private readonly slug: string,
    private readonly log: EngineOptions['log'],
  ) {}

  async load(): Promise<void> {
    this.pool ??= this.openPool();
    await this.pool.run(null);
    this.pid = process.pid;
  }

  replayHere(input: EngineInput): TimedFinding | undefined {
    const isShort = input.log.length <= ENGINE_LIMITS.inlineLog;
    return isShort ? judgeTimed(findGame(this.slug)!, input) : undefined;
  }

  async replay(input: EngineInput, signal: AbortSignal): Promise<TimedFinding> {
    try {
      return await this.pool!.run(input, { signal });
    } catch (error) {
      this.pid = undefined;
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
      this.pid = undefined;
      this.log?.warn({ game: this.slug, err: error }, 'an idle engine failed');
    });
  }
}
