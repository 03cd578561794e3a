import { Injectable } from '@nestjs/common';
import {
  accept,
  LIMITS,
  runStream,
  type AdminRun,
  type AdminRunDetail,
  type Answer,
  type BodyOf,
  type LoggedEvent,
  type ModerationPage,
  type RunPage,
} from '#contracts';
import { firstBatch } from '#messaging';
import { Database, LazyPrisma } from '#postgres';
import { Host } from '#runtime';
import { NO_SUCH_RUN } from './domain/decide-run';
import { lastScoreOtherThan, runFrom, statusOf, type Run } from './domain/run';
import type { Event, PrismaClient } from './generated/client';
import { EventLog } from './log/event-log';
import { RunLookup } from './run-lookup';

/** No table lists unused tickets, so one search looks through at most this many, newest first. */
const TICKETS_PER_READ = 500;
const READS_PER_SEARCH = 10;

/** What the longest log leaves of a message for the rest of a run's events. */
const DETAIL_BYTES = 300 * 1024;

@Injectable()
export class AdminQueries {
  private readonly prisma: LazyPrisma<PrismaClient>;

  constructor(
    database: Database,
    private readonly host: Host,
    private readonly log: EventLog,
    private readonly lookup: RunLookup,
  ) {
    this.prisma = new LazyPrisma(database, async (adapter) => {
      const { PrismaClient } = await import('./generated/client.js');
      return new PrismaClient({ adapter });
    });
  }

  async detail(runId: string): Promise<Answer<AdminRunDetail>> {
    const rows = await this.prisma.query((client) =>
      client.event.findMany({ where: { stream: runStream(runId) }, orderBy: { version: 'asc' } }),
    );
    const history = rows.map(toLoggedEvent);
    const run = runFrom(history);
    if (!run) return NO_SUCH_RUN;

    const [opened, submitted, ...rest] = history;
    const latest = firstThatFit(rest.toReversed(), DETAIL_BYTES).reverse();
    const verified = rest.findLast((event) => event.type === 'RunVerified');
    return accept({
      ...run.ticket,
      ...this.summarise(run),
      banned: await this.lookup.isPlayerBanned(run),
      flags: verified?.data.flags ?? [],
      events: submitted ? [opened, submitted, ...latest] : [opened],
    });
  }

  async history({ before, limit }: BodyOf<'run-ticket.history'>): Promise<ModerationPage> {
    const rows = await this.prisma.query((client) =>
      client.moderationEvent.findMany({
        where: { position: { lt: before } },
        orderBy: { position: 'desc' },
        take: limit + 1,
      }),
    );
    const events = firstThatFit(rows.slice(0, limit).map(toLoggedEvent), LIMITS.messageBytes);
    return { events, nextBefore: events.length < rows.length ? events.at(-1)!.position : null };
  }

  async unused({ game, status, before, limit }: BodyOf<'run-ticket.unused'>): Promise<RunPage> {
    const runs: AdminRun[] = [];
    for (let reads = 0; reads < READS_PER_SEARCH; reads++) {
      const opened = await this.prisma.query((client) =>
        client.event.findMany({
          select: { position: true, stream: true },
          where: { type: 'RunOpened', position: { lt: before } },
          orderBy: { position: 'desc' },
          take: TICKETS_PER_READ,
        }),
      );
      const histories = await this.log.readStreams(
        opened.map(({ stream }) => stream),
        { logs: false },
      );
      for (const history of histories.values()) {
        const run = this.summarise(runFrom(history)!);
        if (run.status === status && (!game || run.game === game)) {
          if (runs.length === limit) return { runs, nextBefore: before! };
          runs.push(run);
        }
        before = history[0].position;
      }
      if (opened.length < TICKETS_PER_READ) return { runs, nextBefore: null };
    }
    return { runs, nextBefore: before! };
  }

  private summarise(run: Run): AdminRun {
    const { runId, game, rulesVersion } = run.ticket;
    const score = run.verdict === 'verified' ? run.scores.at(-1) : undefined;
    return {
      runId,
      game,
      rulesVersion,
      status: statusOf(run, this.host.now()),
      name: run.submission?.name ?? null,
      banned: false,
      score: score ?? null,
      previousScore: lastScoreOtherThan(run, score) ?? null,
      flags: [],
      createdAt: run.submission?.at ?? run.openedAt,
    };
  }
}

function toLoggedEvent(row: Event): LoggedEvent {
  return {
    ...row,
    position: Number(row.position),
    at: row.at.toISOString(),
  } as unknown as LoggedEvent;
}

function firstThatFit(events: LoggedEvent[], maxBytes: number): LoggedEvent[] {
  const weigh = (event: LoggedEvent): number => Buffer.byteLength(JSON.stringify(event));
  return firstBatch(events, { maxItems: Infinity, maxBytes, weigh });
}
