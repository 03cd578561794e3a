import { randomUUID } from 'node:crypto';
import { ENGINE_LIMITS, type EngineInput, type Finding } from '#contracts';
import type { ProgramCommand } from '../catalogue';
import type { Engine, EngineOptions, TimedFinding } from './engine';
import { checkedFinding, failure, rejection } from './finding';
import type { ProgramFiles } from './program-files';
import { Breakdown, ProgramProcess } from './program-process';

/** Replays a manifest's game in its program, which it keeps alive and replaces when it fails. */
export class ProgramEngine implements Engine {
  private running: ProgramProcess | undefined;
  private closed = false;

  constructor(
    private readonly ruleset: string,
    private readonly program: ProgramCommand,
    private readonly files: ProgramFiles,
    private readonly options: EngineOptions,
  ) {}

  async start(): Promise<void> {
    if (this.closed) throw new Error('it has been stopped');
    if (this.running && !this.running.breakdown) return;
    const next = new ProgramProcess(this.files.asAtStart(this.program), (output) =>
      this.options.log?.info({ ruleset: this.ruleset, output }, 'the program printed'),
    );
    await next.started;
    this.running = next;
  }

  async replay(input: EngineInput): Promise<TimedFinding> {
    const start = performance.now();
    return { finding: await this.judge(input), seconds: (performance.now() - start) / 1000 };
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.running?.close();
    this.files.close();
  }

  private async judge(input: EngineInput): Promise<Finding> {
    const { seed, mode = null, modeData, params, log, durationMs } = input;
    const question = { id: randomUUID(), seed, mode, log, modeData, params };
    for (let tries = 1; ; tries++) {
      await this.start();
      const fresh = this.running!.answers === 0;
      const limitMs = this.options.timeLimitMs * (fresh ? ENGINE_LIMITS.firstRunTimeLimits : 1);
      const answer = await this.running!.ask(question, limitMs);
      if (!(answer instanceof Breakdown)) {
        // A program may print both members every time, with the error null or empty.
        if (answer.error || (answer.error === '' && answer.score === undefined)) {
          return rejection(answer.error);
        }
        return checkedFinding(answer, answer.flags ?? [], durationMs);
      }

      const { kind, cause, lastOutput } = answer;
      this.options.log?.warn({ ruleset: this.ruleset, cause }, 'replacing a program');
      // A hang or a flood may be an earlier run's doing, and a crash may come from outside.
      const blamed = kind === 'crash' ? tries >= ENGINE_LIMITS.crashesPerRun : fresh;
      if (blamed) return failure(`the program ${cause}`, lastOutput);
    }
  }
}
