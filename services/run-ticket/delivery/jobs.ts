import { Injectable } from '@nestjs/common';
import type { Job, LoggedEvent } from '#contracts';
import { cutIntoBatches, JobQueue } from '#messaging';
import { Host } from '#runtime';
import { runFrom } from '../domain/run';
import { EventLog } from '../log/event-log';

/** Keeps the logs in memory at once under 65 MB. */
const RUNS_PER_READ = 100;

/** Turns runs that await a verdict into jobs on the queue. */
@Injectable()
export class Jobs {
  readonly queue: JobQueue;

  constructor(
    host: Host,
    private readonly log: EventLog,
  ) {
    this.queue = new JobQueue(host.bus, host.settings.natsReplicas, host.log);
  }

  /** Takes runs' events with their logs, and says how many of the runs still needed a job. */
  offer(histories: (readonly LoggedEvent[])[]): number {
    const jobs = histories.flatMap((history) => jobFor(history) ?? []);
    this.queue.offer(jobs);
    return jobs.length;
  }

  async offerStored(streams: string[]): Promise<number> {
    let offered = 0;
    for (const batch of cutIntoBatches(streams, { maxItems: RUNS_PER_READ })) {
      offered += this.offer([...(await this.log.readStreams(batch, { logs: true })).values()]);
    }
    return offered;
  }
}

function jobFor(history: readonly LoggedEvent[]): Job | undefined {
  const run = runFrom(history);
  const submitted = history.find((event) => event.type === 'RunSubmitted');
  if (!run?.awaiting || !submitted) return undefined;

  const { runId, game, rulesVersion, seed } = run.ticket;
  const { request, requestId } = run.awaiting;
  const { hash, log, durationMs } = submitted.data;
  const ticketAgeMs = Date.parse(submitted.at) - Date.parse(run.openedAt);
  return {
    runId,
    request,
    hash,
    requestId,
    game,
    rulesVersion,
    seed,
    log: log!,
    durationMs,
    ticketAgeMs,
  };
}
