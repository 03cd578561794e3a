import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { ENGINE_LIMITS, GAME_LIMITS } from '#contracts';
import { isRecord } from '#games';
import type { ProgramCommand } from '../catalogue';
import { afterWorkingFor } from './time-limit';
import { describeEnd, guardGroup } from './process-group';

/** What a runtime needs to find itself. Nothing else is passed on, so no secret is. */
const INHERITED =
  /^(PATH|HOME|TMPDIR|TZ|LANG|LC_\w+|LD_LIBRARY_PATH|PYTHONPATH|VIRTUAL_ENV|JAVA_HOME|DOTNET_ROOT)$/;

/** How a process failed to answer, and the last that it printed. */
export class Breakdown {
  constructor(
    readonly kind: 'crash' | 'hang' | 'flood',
    readonly cause: string,
    readonly lastOutput: string,
  ) {}
}

type Answer = Record<string, unknown>;

/** One life of a game's program, with which it exchanges one JSON object a line. */
export class ProgramProcess {
  /** Rejects if the command cannot be run. */
  readonly started: Promise<unknown>;
  answers = 0;
  breakdown: Breakdown | undefined;

  private readonly child: ChildProcessWithoutNullStreams;
  private readonly exited: Promise<unknown>;
  private waiting: { id: string; settle: (answer: Answer | Breakdown) => void } | undefined;
  /** Since the last question or answer. */
  private output = { bytes: 0, lines: 0, tail: '' };

  constructor(
    { command: [program, ...args], folder }: ProgramCommand,
    private readonly logLine: (line: string) => void,
  ) {
    const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
    const env = { ...Object.fromEntries(inherited), PYTHONUNBUFFERED: '1' };
    // In a process group of its own, so that whatever it starts can be ended with it.
    this.child = spawn(program, args, { cwd: folder, env, detached: true });
    this.started = once(this.child, 'spawn');
    this.exited = once(this.child, 'exit').catch(() => undefined);
    if (this.child.pid === undefined) return;

    guardGroup(this.child);
    this.child.on('close', (code, signal) => this.end('crash', describeEnd(code, signal)));
    // Writing to a program that has gone fails, and `close` reports that.
    this.child.stdin.on('error', () => undefined);
    this.readLines(this.child.stdout, (line) => this.takeAnswer(line) || this.note(line));
    this.readLines(this.child.stderr, (line) => this.note(line));
  }

  ask(question: { id: string }, limitMs: number): Promise<Answer | Breakdown> {
    if (this.breakdown) return Promise.resolve(this.breakdown);
    return new Promise((resolve) => {
      const cancel = afterWorkingFor(limitMs, this.child.pid!, () =>
        this.end('hang', `did not answer within ${limitMs} ms`),
      );
      const settle = (answer: Answer | Breakdown): void => {
        cancel();
        this.waiting = undefined;
        this.output = { bytes: 0, lines: 0, tail: '' };
        resolve(answer);
      };
      this.waiting = { id: question.id, settle };
      this.output.bytes = 0;
      this.child.stdin.write(`${asciiJson(question)}\n`);
    });
  }

  async close(): Promise<void> {
    this.end('crash', 'was stopped');
    await this.exited;
  }

  private readLines(stream: Readable, take: (line: string) => unknown): void {
    let unfinished = '';
    stream.setEncoding('utf8').on('data', (text: string) => {
      this.output.bytes += Buffer.byteLength(text);
      if (this.output.bytes > ENGINE_LIMITS.outputBytesPerRun) {
        const cause = `printed over ${ENGINE_LIMITS.outputBytesPerRun} bytes without an answer`;
        return this.end('flood', cause);
      }
      const lines = (unfinished + text).split('\n');
      unfinished = lines.pop()!.slice(0, ENGINE_LIMITS.outputBytesPerRun);
      lines.forEach(take);
    });
    stream.on('end', () => take(unfinished));
  }

  private takeAnswer(line: string): boolean {
    if (!this.waiting || !line.includes(this.waiting.id)) return false;
    let answer: unknown;
    try {
      // A banner that lacks its line break, or a byte order mark, may stand before the object.
      answer = JSON.parse(line.slice(line.indexOf('{')));
    } catch {
      return false;
    }
    if (!isRecord(answer) || answer.id !== this.waiting.id) return false;
    this.answers++;
    this.waiting.settle(answer);
    return true;
  }

  private note(line: string): void {
    if (!line.trim()) return;
    this.output.tail = `${this.output.tail}${line}\n`.slice(-GAME_LIMITS.stackLength);
    if (++this.output.lines <= ENGINE_LIMITS.loggedLinesPerRun) {
      this.logLine(line.slice(0, GAME_LIMITS.reasonLength).trimEnd());
    }
  }

  private end(kind: Breakdown['kind'], cause: string): void {
    if (this.breakdown || this.child.pid === undefined) return;
    this.breakdown = new Breakdown(kind, cause, this.output.tail);
    this.child.kill('SIGKILL');
    for (const stream of [this.child.stdin, this.child.stdout, this.child.stderr]) stream.destroy();
    this.waiting?.settle(this.breakdown);
  }
}

/** Reads the same whichever encoding the program takes its input to have. */
function asciiJson(value: unknown): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[\u007f-\uffff]/g, escape);
}
