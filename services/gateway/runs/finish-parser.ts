import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { Answer } from '#contracts';
import type { Deadline } from '../deadline';
import { parseFinish, type Finish, type Ruleset } from './finish-body';

/** At worst a few milliseconds of the event loop. Nearly every finish is smaller. */
const INLINE_BYTES = 64 * 1024;
/** With two, one slow body leaves a way round it. */
const MAX_WORKERS = 2;
const IDLE_MS = 5000;

interface Task {
  body: Buffer;
  ruleset: Ruleset;
  deadline: Deadline;
  resolve: (finish: Answer<Finish>) => void;
  reject: (error: unknown) => void;
}

/** Parses finish bodies, the large ones in threads that exist only while there is such work. */
@Injectable()
export class FinishParser implements OnApplicationShutdown {
  /** Smallest first. */
  private readonly tasks: Task[] = [];
  private readonly idle = new Map<Worker, NodeJS.Timeout>();
  private working = 0;

  /** May take `body` away from the caller. */
  parse(
    body: Buffer,
    ruleset: Ruleset,
    deadline: Deadline,
  ): Answer<Finish> | Promise<Answer<Finish>> {
    if (body.length <= INLINE_BYTES) return parseFinish(body, ruleset);
    return deadline.meet(
      new Promise((resolve, reject) => {
        this.tasks.push({ body, ruleset, deadline, resolve, reject });
        this.tasks.sort((a, b) => a.body.length - b.body.length);
        if (this.working < MAX_WORKERS) void this.work();
      }),
    );
  }

  onApplicationShutdown(): void {
    for (const worker of this.idle.keys()) this.dismiss(worker);
  }

  private async work(): Promise<void> {
    this.working++;
    for (let task; (task = this.tasks.shift());) {
      if (task.deadline.leftMs > 0) await this.inWorker(task).then(task.resolve, task.reject);
    }
    this.working--;
  }

  /** A worker that throws has ended, and so is not kept. */
  private async inWorker({ body, ruleset }: Task): Promise<Answer<Finish>> {
    const [rested] = this.idle.keys();
    const worker = rested ?? new Worker(join(__dirname, 'finish-worker.js'));
    clearTimeout(this.idle.get(worker));
    this.idle.delete(worker);

    const ownsMemory = body.length === body.buffer.byteLength;
    worker.postMessage({ body, ruleset }, ownsMemory ? [body.buffer as ArrayBuffer] : []);
    const [finish] = await once(worker, 'message');
    this.idle.set(
      worker,
      setTimeout(() => this.dismiss(worker), IDLE_MS),
    );
    return finish;
  }

  private dismiss(worker: Worker): void {
    clearTimeout(this.idle.get(worker));
    this.idle.delete(worker);
    void worker.terminate();
  }
}
