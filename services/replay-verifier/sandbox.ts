import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { Job } from '#contracts';
import { Host, PACKAGE_ROOT } from '#runtime';
import type { Judged } from './worker';

const WORKER_FILE = join(PACKAGE_ROOT, 'dist/services/replay-verifier/worker.js');
const WORKER_HEAP_MB = 256;
const TICK_MS = 100;

/** Runs the engines in a worker thread, so that no run can hang or crash the verifier. */
@Injectable()
export class Sandbox implements OnModuleInit, OnModuleDestroy {
  private worker: Worker | undefined;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly host: Host) {}

  async onModuleInit(): Promise<void> {
    this.worker = await this.spawn();
  }

  async onModuleDestroy(): Promise<void> {
    await this.worker?.terminate();
  }

  /** Judges one batch after another. Rejects only if no worker can be started. */
  judge(jobs: Job[]): Promise<Judged[]> {
    const judged = this.turn.then(() => this.isolate(jobs));
    this.turn = judged.catch(() => undefined);
    return judged;
  }

  /** If a batch fails, each job runs alone, so that only one that fails by itself is blamed. */
  private async isolate(jobs: Job[]): Promise<Judged[]> {
    const together = await this.attempt(jobs);
    if (Array.isArray(together)) return together;
    this.host.log.warn(
      { jobs: jobs.length, cause: together },
      'a batch failed; replaying each job alone',
    );

    const judged: Judged[] = [];
    for (const job of jobs) {
      const start = performance.now();
      const alone = await this.attempt([job]);
      const seconds = (performance.now() - start) / 1000;
      judged.push(Array.isArray(alone) ? alone[0] : { finding: { error: alone }, seconds });
    }
    return judged;
  }

  /** The findings, or what became of the worker. */
  private async attempt(jobs: Job[]): Promise<Judged[] | string> {
    const worker = (this.worker ??= await this.spawn());
    const limitMs = this.host.settings.replayTimeLimitMs;

    const outcome = await new Promise<Judged[] | string>((resolve) => {
      const settle = (value: Judged[] | string): void => {
        clearInterval(clock);
        worker.off('message', settle).off('exit', died);
        resolve(value);
      };
      const died = (): void => settle('the engine ended its worker');
      // Counted in ticks, not read off a clock: time spent frozen must not fail an honest run.
      let ticks = 0;
      const clock = setInterval(() => {
        if (++ticks * TICK_MS >= limitMs) settle(`the engine did not finish within ${limitMs} ms`);
      }, TICK_MS);
      worker.on('message', settle).on('exit', died).postMessage(jobs);
    });

    if (!Array.isArray(outcome)) await worker.terminate();
    return outcome;
  }

  private async spawn(): Promise<Worker> {
    const worker = new Worker(WORKER_FILE, {
      workerData: this.host.substitutes.engineFile,
      resourceLimits: { maxOldGenerationSizeMb: WORKER_HEAP_MB },
    });
    worker.on('error', (error) => this.host.log.error({ err: error }, 'the engine worker failed'));
    worker.on('exit', () => {
      if (this.worker === worker) this.worker = undefined;
    });
    await once(worker, 'message');
    return worker;
  }
}
