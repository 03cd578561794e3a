import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { ENGINE_LIMITS, GAME_LIMITS, PROGRAM_LIMITS, type EngineInput } from '#contracts';
import type { ProgramCommand } from '../program';
import { answerIn, byLines, jobLine, outputLimit, tailWith, type Answer } from './job-lines';
import { afterHolding, holdsOver, overMemory } from './memory-limit';
import { afterWorkingFor } from './time-limit';
import { describeEnd, guardGroup } from './process-group';

/** What a runtime needs to find itself. Nothing else is passed on, so no secret is. */
const INHERITED =
  /^(PATH|HOME|TMPDIR|TZ|LANG|LC_\w+|LD_LIBRARY_PATH|PYTHONPATH|VIRTUAL_ENV|JAVA_HOME|DOTNET_ROOT)$/;

/** How a process failed to answer, and the last that it printed. */
export class Breakdown {
  constructor(
    readonly kind: 'crash' | 'hang' | 'flood' | 'memory',
    readonly cause: string,
    readonly lastOutput: string,
  ) {}
}

interface Question {
  id: string;
  outputBytes: number;
  settle(answer: Answer | Breakdown): void;
}

/** One life of a game's program, with which it exchanges one JSON object a line. */
export class ProgramProcess {
  /** Rejects if the command cannot be run. */
  readonly started: Promise<unknown>;
  answers = 0;
  breakdown: Breakdown | undefined;

  private readonly child: ChildProcessWithoutNullStreams;
  private readonly exited: Promise<unknown>;
  private waiting: Question | undefined;
  /** Since the last question or answer. */
  private output = { bytes: 0, lines: 0, tail: '' };
  /** Of work, since its memory was last read after an answer. */
  private unreadMs = Infinity;

  constructor(
    private readonly program: ProgramCommand,
    private readonly logLine: (line: string) => void,
  ) {
    const [file, ...args] = program.command;
    const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
    const env = { ...Object.fromEntries(inherited), PYTHONUNBUFFERED: '1' };
    // In a process group of its own, so that whatever it starts can be ended with it.
    this.child = spawn(file, args, { cwd: program.folder, env, detached: true });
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

  async ask(input: EngineInput, limitMs: number): Promise<Answer | Breakdown> {
    if (this.breakdown) return this.breakdown;
    const [id, pid, { maxMemoryMiB }] = [randomUUID(), this.child.pid!, this.program];
    const askedAt = performance.now();
    const outgrow = (): void => this.end('memory', overMemory(maxMemoryMiB));
    const answer = await new Promise<Answer | Breakdown>((resolve) => {
      const cancels = [
        afterWorkingFor(limitMs, pid, () =>
          this.end('hang', `did not answer within ${limitMs} ms`),
        ),
        afterHolding(maxMemoryMiB, pid, outgrow),
      ];
      const settle = (given: Answer | Breakdown): void => {
        for (const cancel of cancels) cancel();
        this.waiting = undefined;
        this.output = { bytes: 0, lines: 0, tail: '' };
        resolve(given);
      };
      this.waiting = { id, outputBytes: outputLimit(input.log), settle };
      this.output.bytes = 0;
      this.child.stdin.write(jobLine(id, input));
    });
    if (answer instanceof Breakdown) return answer;
    // Most runs end before the first reading, and a leak would never be seen.
    this.unreadMs += performance.now() - askedAt;
    if (this.unreadMs < PROGRAM_LIMITS.workPerReadingMs) return answer;
    this.unreadMs = 0;
    if (!(await holdsOver(maxMemoryMiB, pid))) return answer;
    outgrow();
    return this.breakdown!;
  }

  async close(): Promise<void> {
    this.end('crash', 'was stopped');
    await this.exited;
  }

  private readLines(stream: Readable, take: (line: string) => unknown): void {
    const print = byLines(take);
    stream.setEncoding('utf8').on('data', (text: string) => {
      const limit = this.waiting?.outputBytes ?? ENGINE_LIMITS.outputBytesPerRun;
      if ((this.output.bytes += Buffer.byteLength(text)) <= limit) print(text);
      else this.end('flood', `printed over ${limit} bytes without an answer`);
    });
    stream.on('end', () => print('\n'));
  }

  private takeAnswer(line: string): boolean {
    const answer = this.waiting && answerIn(line, this.waiting.id);
    if (!answer) return false;
    this.answers++;
    this.waiting!.settle(answer);
    return true;
  }

  private note(line: string): void {
    this.output.tail = tailWith(this.output.tail, line);
    if (line.trim() && ++this.output.lines <= ENGINE_LIMITS.loggedLinesPerRun) {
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
