import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { Controller, type OnModuleDestroy } from '@nestjs/common';
import { CHECK_LIMITS, type BodyOf, type Check } from '#contracts';
import { Answers } from '#messaging';
import { Clock, Log } from '#runtime';
import { FullCheck } from './full-check';
import { PodiumTable } from './podium-table';
import { ServedBoards } from './served-boards';
import { SortedLog } from './sorted-log';
import { SumCheck } from './sum-check';

/** Runs a full check in the background when asked, and remembers the last one. */
@Controller()
export class ChecksController implements OnModuleDestroy {
  private latest: Check | null = null;
  private readonly stopping = new AbortController();

  constructor(
    private readonly sorted: SortedLog,
    private readonly served: ServedBoards,
    private readonly table: PodiumTable,
    private readonly sums: SumCheck,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  @Answers('leaderboard.check', { everyReplica: true })
  start({ game }: BodyOf<'leaderboard.check'>): Check {
    if (this.latest?.status === 'running') return this.latest;
    this.latest = {
      id: randomUUID(),
      replica: `${hostname()}-${process.pid}`,
      game: game ?? null,
      ...{ status: 'running', error: null, startedAt: this.now(), endedAt: null },
      ...{ boards: 0, podiums: 0, rows: 0, differing: 0, differences: [] },
    };
    void this.run(this.latest);
    return this.latest;
  }

  @Answers('leaderboard.last-check', { everyReplica: true })
  last(): Check | null {
    return this.latest;
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }

  private async run(report: Check): Promise<void> {
    try {
      const { movements } = await this.served.settle();
      const check = new FullCheck(this.served, this.table, movements, report);
      const asked = {
        game: report.game ?? undefined,
        time: report.startedAt,
        statementMs: CHECK_LIMITS.sortMs,
        signal: this.stopping.signal,
      };
      await this.sorted.sort(asked, (rows) => check.compare(rows));
      await check.end();
      await this.sums.compare(report, this.stopping.signal);
      report.status = report.differing > 0 ? 'differs' : 'passed';
    } catch (error) {
      report.status = 'failed';
      report.error = (error as Error).message;
    }
    report.endedAt = this.now();
    const { status, rows, differing, error: cause } = report;
    const line = { status, rows, differing, cause };
    this.log[status === 'passed' ? 'info' : 'warn'](line, 'checked the boards against the log');
  }

  private now(): string {
    return new Date(this.clock.now()).toISOString();
  }
}
