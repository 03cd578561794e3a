import { Injectable } from '@nestjs/common';
import { LOG_LIMITS, runStream, type Job } from '#contracts';
import { evolveRun, runDecider, streamsOfRun, type Run } from '#domain';
import { CommandHandler, EventStore } from '#event-store';
import { Batcher, JobQueue } from '#messaging';
import { Database } from '#postgres';
import { Clock } from '#runtime';
import { Archive, LOG_PRUNED } from '../log/archive';

const POSTPONE = {
  name: 'postpone-jobs',
  text: 'UPDATE run_ticket.pending SET offered_at = clock_timestamp() WHERE stream = ANY ($1)',
};

/** Turns runs that await a verdict into jobs on the queue. The reconciler makes good any failure. */
@Injectable()
export class Jobs {
  private readonly fresh = new Batcher(async (jobs: Job[]) => {
    this.queue.offer(jobs);
    return [];
  });
  private readonly stored = new Batcher((streams: string[]) => this.offerAll(streams), {
    maxItems: LOG_LIMITS.logsPerRead,
  });

  constructor(
    private readonly queue: JobQueue,
    private readonly store: EventStore,
    private readonly archive: Archive,
    private readonly database: Database,
    private readonly handler: CommandHandler,
    private readonly clock: Clock,
  ) {}

  /** For a run whose log is at hand. */
  offer(run: Run, log: string, trace?: string): void {
    const { runId, game, rulesVersion, mode, modeHash, vouched, seed } = run.ticket;
    const { hash, at } = run.submission!;
    const { request, requestId = '' } = run.awaiting!;
    const ticketAgeMs = Date.parse(at) - Date.parse(run.openedAt);
    const { durationMs = 0, sightings } = run;
    const input = {
      game,
      rulesVersion,
      mode,
      modeHash,
      vouched,
      seed,
      log,
      durationMs,
      ticketAgeMs,
      sightings,
    };
    this.fresh.add({ runId, request, requestId, hash, trace, ...input }).catch(() => undefined);
  }

  /** These runs are being replayed without a job, so the reconciler is not to offer one yet. */
  async postpone(runIds: string[]): Promise<void> {
    await this.database.query(POSTPONE, runIds.map(runStream));
  }

  /** Reads a run and its log, and says whether it still needed a job. */
  offerStored(stream: string): Promise<boolean> {
    return this.stored.add(stream);
  }

  private async offerAll(streams: string[]): Promise<boolean[]> {
    const histories = await Promise.all(streams.map((stream) => this.store.read(stream)));
    const runs = histories.map((history) => history.reduce(evolveRun, undefined));
    const owed = runs.filter((run): run is Run => run?.awaiting !== undefined);
    const logs = await this.archive.logsAt(owed.map((run) => run.submission!.position));
    for (const run of owed) {
      const log = logs.get(run.submission!.position);
      if (log !== undefined) this.offer(run, log);
      else if (run.verdict) await this.giveUp(run);
    }
    return runs.map((run) => run?.awaiting !== undefined);
  }

  /** Its log was pruned just as its re-verification was asked for. A failure keeps its score. */
  private giveUp({ ticket: { runId }, awaiting, submission }: Run): Promise<unknown> {
    const verdict = {
      ...{ runId, request: awaiting!.request, hash: submission!.hash },
      ...{ verifier: 'run-ticket', finding: { error: LOG_PRUNED.reason } },
    };
    return this.handler.handle(runDecider, {
      streams: (state) => streamsOfRun(state, runId),
      command: () => ({ type: 'judge' as const, verdict }),
      metadata: {},
      now: this.clock.now(),
    });
  }
}
