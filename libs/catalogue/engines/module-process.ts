import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { ENGINE_LIMITS, PROGRAM_LIMITS, type EngineInput } from '#contracts';
import { PACKAGE_ROOT } from '#runtime';
import type { WasmProgram } from '../program';
import type { PinnedFiles } from '../pinned-files';
import type { TimedFinding } from './engine';
import { afterHolding, overMemory } from './memory-limit';
import type { Worker } from './module-engine';
import type { Order, Report } from './module-worker';
import { describeEnd, guardGroup } from './process-group';

/** A studio's module gets a process, since a thread that runs out of memory can abort all the others. */
export class ModuleProcess implements Worker {
  private child: ChildProcess | undefined;
  private settle: ((report: Report) => void) | undefined;
  private closed = false;

  /** The first process fills `pinned`, and every later one loads from it. */
  constructor(
    private readonly source: string | WasmProgram,
    private readonly pinned: PinnedFiles,
  ) {}

  get pid(): number | undefined {
    return this.child?.pid;
  }

  async load(): Promise<void> {
    if (this.closed) throw new Error('it has been stopped');
    const child = fork(join(PACKAGE_ROOT, 'dist/libs/catalogue/engines/module-worker.js'), {
      execArgv: ['--v8-pool-size=1', `--max-old-space-size=${ENGINE_LIMITS.workerHeapMb}`],
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
      serialization: 'advanced',
      detached: true,
    });
    const hear = (report: Report): void => {
      if (this.child !== child) return;
      if (report.error !== undefined) this.discard();
      this.settle?.(report);
    };
    child
      .on('message', hear)
      .on('error', ({ message }) => hear({ error: message }))
      .on('exit', (code, signal) => {
        const cause = signal === 'SIGABRT' ? 'ran out of memory' : describeEnd(code, signal);
        hear({ error: `it ${cause}` });
      });
    if (child.pid !== undefined) guardGroup(child);
    this.child = child;
    await this.ask({ source: this.source, pinned: this.pinned });
  }

  async replay(input: EngineInput, signal: AbortSignal): Promise<TimedFinding> {
    const end = (): void => void this.child?.kill('SIGKILL');
    signal.addEventListener('abort', end);
    const stopWatching = this.watchMemory();
    try {
      return (await this.ask(input))!;
    } finally {
      signal.removeEventListener('abort', end);
      stopWatching?.();
      // An answer may have crossed the signal.
      if (signal.aborted) this.discard();
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    if (this.child?.kill('SIGKILL')) await once(this.child, 'exit');
  }

  private async ask(order: Order): Promise<TimedFinding | undefined> {
    const { timed, pinned, error } = await new Promise<Report>((resolve) => {
      this.settle = resolve;
      // Sending to a process that has gone fails, and `exit` reports that.
      this.child!.send(order, () => undefined);
    });
    if (error !== undefined) throw new Error(error);
    this.pinned.since ??= pinned?.since;
    for (const [file, bytes] of pinned?.bytes ?? []) {
      if (!this.pinned.bytes.has(file)) this.pinned.bytes.set(file, bytes);
    }
    return timed;
  }

  /** WebAssembly's memory lies outside the heap, and is otherwise measured only as a run ends. */
  private watchMemory(): (() => void) | undefined {
    if (typeof this.source === 'string') return undefined;
    const { maxMemoryMiB } = this.source;
    return afterHolding(maxMemoryMiB + PROGRAM_LIMITS.wasmHostMiB, this.pid!, () => {
      this.discard();
      this.settle?.({ error: `it ${overMemory(maxMemoryMiB)}` });
    });
  }

  private discard(): void {
    this.child?.kill('SIGKILL');
    this.child = undefined;
  }
}
