import { spawn } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { childrenOf, endFamily, identify, signal, type ProcessId } from './process-table';
import type { Site } from './site';
import { StartError } from './start-error';

export type Env = Record<string, string | undefined>;

export interface Launch {
  /** Unique in its stack. It names the log file. */
  name: string;
  command: string;
  args: string[];
  env: Env;
  user?: { uid: number; gid: number };
  /** A folder to open and hand over as descriptor 3. */
  folderAsFd?: string;
  input?: string;
  /** Write to our own output rather than to a log file. */
  inheritOutput?: boolean;
  stopSignal?: NodeJS.Signals;
  abortSignal?: NodeJS.Signals;
  beforeStart?: () => void;
  isReady?: () => Promise<boolean>;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

const READY_LIMIT_MS = 60_000;
/** Longer than a service's own limit on draining. */
const STOP_LIMIT_MS = 30_000;
const LOG_TAIL_BYTES = 4 * 1024 * 1024;

/** A program of the stack, which can be stopped and started again on the same ports. */
export class Child extends EventEmitter<{ exit: [Exit] }> {
  readonly name: string;
  readonly logFile: string;
  /** Resolves when the latest start has ended. */
  exited: Promise<Exit> = Promise.resolve({ code: null, signal: null });
  private id: ProcessId | undefined;

  constructor(
    private readonly site: Site,
    private readonly launch: Launch,
  ) {
    super();
    this.name = launch.name;
    this.logFile = join(site.logDir, `${launch.name}.log`);
  }

  /** Undefined while it is not running. */
  get pid(): number | undefined {
    return this.id?.pid;
  }

  /** Starts it unless it runs. Follow with `ready()` to wait until it serves. */
  start(): this {
    if (this.id) return this;
    this.site.assertOpen();
    const { command, args, env, user, folderAsFd, input, inheritOutput, abortSignal } = this.launch;
    this.launch.beforeStart?.();
    const log = inheritOutput ? undefined : openSync(this.logFile, 'a', 0o600);
    const folder = folderAsFd ? [openSync(folderAsFd, 'r')] : [];
    const child = spawn(command, args, {
      env,
      ...(user && { ...user, cwd: '/' }),
      stdio: [input ? 'pipe' : 'ignore', log ?? 'inherit', log ?? 'inherit', ...folder],
      // Out of Ctrl-C's reach, so that the services can drain before their servers stop.
      detached: true,
    });
    for (const fd of [log, ...folder]) if (fd !== undefined) closeSync(fd);
    // A program that ends without reading is reported by its exit code.
    child.stdin?.on('error', () => undefined).end(input);

    this.id = child.pid ? (identify(child.pid) ?? { pid: child.pid, born: '' }) : undefined;
    const discharge = this.id && this.site.enlist(this.id, abortSignal ?? 'SIGKILL');
    this.exited = new Promise((resolve) => {
      const ended = (code: number | null, signal: NodeJS.Signals | null): void => {
        this.id = undefined;
        discharge?.();
        resolve({ code, signal });
        this.emit('exit', { code, signal });
      };
      child.on('exit', ended).on('error', (error: NodeJS.ErrnoException) => {
        this.site.say(`Cannot run ${command}: ${error.code}`);
        ended(127, null);
      });
    });
    return this;
  }

  /** Rejects, with the end of its log, if it exits or takes too long. */
  async ready(limitMs = READY_LIMIT_MS): Promise<void> {
    const deadline = performance.now() + limitMs;
    while (!(this.id && (await this.launch.isReady?.()))) {
      if (!this.id) throw this.failure(describeExit(await this.exited));
      if (performance.now() > deadline) throw this.failure(`was not ready in ${limitMs / 1000} s`);
      await sleep(25);
    }
  }

  /** For a program that does one job and exits. */
  async run(): Promise<void> {
    const exit = await this.start().exited;
    if (exit.code !== 0) throw this.failure(describeExit(exit));
  }

  /** Lets it finish its work in hand. */
  async stop(): Promise<Exit> {
    if (this.id) signal(this.id, this.launch.stopSignal ?? 'SIGTERM');
    this.resume();
    const impatience = setTimeout(() => void this.kill(), STOP_LIMIT_MS);
    return this.exited.finally(() => clearTimeout(impatience));
  }

  /** SIGKILL, for it and its children: a crash. */
  async kill(): Promise<Exit> {
    const { exited } = this;
    if (this.id) await endFamily(this.id, 'SIGKILL');
    return exited;
  }

  pause(): void {
    this.signalFamily('SIGSTOP');
  }

  resume(): void {
    this.signalFamily('SIGCONT');
  }

  /** Over all its starts. */
  logs(): string[] {
    return this.launch.inheritOutput ? [] : lastLines(this.logFile);
  }

  private signalFamily(name: NodeJS.Signals): void {
    if (!this.id) return;
    signal(this.id, name);
    for (const member of childrenOf(this.id.pid)) signal(member, name);
  }

  private failure(what: string): StartError {
    return new StartError([`${this.name} ${what}`, ...this.logs().slice(-10)].join('\n  '));
  }
}

/** The lines of a log's last 4 MiB. */
export function lastLines(file: string): string[] {
  if (!existsSync(file)) return [];
  const fd = openSync(file, 'r');
  const { size } = fstatSync(fd);
  const tail = Buffer.alloc(Math.min(size, LOG_TAIL_BYTES));
  readSync(fd, tail, 0, tail.length, size - tail.length);
  closeSync(fd);
  // The first and last pieces may be parts of lines.
  return tail
    .toString()
    .split('\n')
    .slice(size > tail.length ? 1 : 0, -1);
}

export function describeExit({ code, signal }: Exit): string {
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}

/** A readiness check for a program with an HTTP probe. */
export async function answersOk(url: string, withinMs = 2000): Promise<boolean> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(withinMs) });
    await response.arrayBuffer();
    return response.ok;
  } catch {
    return false;
  }
}
