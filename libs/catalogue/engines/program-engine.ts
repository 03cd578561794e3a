import { ENGINE_LIMITS } from '#contracts';
import type { ProgramCommand } from '../program';
import type { Engine, EngineOptions, EngineOrder, TimedFinding } from './engine';
import { failure } from './finding';
import { judgeAnswer } from './job-lines';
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

  async replay(order: EngineOrder): Promise<TimedFinding> {
    const start = performance.now();
    const { finding, timeline } = await this.judge(order);
    return { finding, timeline, seconds: (performance.now() - start) / 1000 };
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.running?.close();
    this.files.close();
  }

  private async judge(order: EngineOrder): Promise<Omit<TimedFinding, 'seconds'>> {
    for (let tries = 1; ; tries++) {
      await this.start();
      const fresh = this.running!.answers === 0;
      const limitMs = this.options.timeLimitMs * (fresh ? ENGINE_LIMITS.firstRunTimeLimits : 1);
      const answer = await this.running!.ask(order, limitMs);
      if (!(answer instanceof Breakdown)) return judgeAnswer(answer, order);

      const { kind, cause, lastOutput } = answer;
      this.options.log?.warn({ ruleset: this.ruleset, cause }, 'replacing a program');
      // A crash may come from outside, and any other breakdown may be an earlier run's doing.
      const blamed = kind === 'crash' ? tries >= ENGINE_LIMITS.crashesPerRun : fresh;
      if (blamed) return { finding: failure(`the program ${cause}`, lastOutput) };
    }
  }
}
