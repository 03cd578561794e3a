import { inflateRawSync } from 'node:zlib';
import { Injectable } from '@nestjs/common';
import {
  LIMITS,
  LOG_LIMITS,
  refuse,
  withoutSecrets,
  type LoggedEvent,
  type PublishedEvent,
} from '#contracts';
import type { Run } from '#domain';
import { upcast, type RawEvent } from '#event-store';
import type { Event as Row } from '../generated/client';
import { Tables } from './tables';

export const LOG_PRUNED = refuse(
  'log_pruned',
  'The input log of this run has been pruned, so it has no replay. Its score stands.',
);

export function eventOf(row: Row): LoggedEvent {
  return upcast({ ...row, position: Number(row.position), at: row.at.toISOString() } as RawEvent);
}

/** Looks up events and input logs by position, and prints them for the API. */
@Injectable()
export class Archive {
  constructor(private readonly tables: Tables) {}

  /** In the order given. */
  async eventsAt(positions: (number | bigint)[]): Promise<LoggedEvent[]> {
    const where = { position: { in: positions.map(Number) } };
    const rows = await this.tables.query((client) => client.event.findMany({ where }));
    const byPosition = new Map(rows.map((row) => [Number(row.position), eventOf(row)]));
    return positions.map((position) => byPosition.get(Number(position))!);
  }

  /** The input logs of submissions, by position. One that the log no longer holds is left out. */
  async logsAt(positions: number[]): Promise<Map<number, string>> {
    const logs = new Map<number, string>();
    if (positions.length === 0) return logs;
    const where = { position: { in: positions } };
    const rows = await this.tables.query((client) => client.submittedLog.findMany({ where }));
    for (const { position, plain, deflated } of rows) {
      logs.set(Number(position), plain ?? inflateRawSync(deflated!).toString());
    }
    return logs;
  }

  /** Those of the submissions whose input log has been pruned or erased. */
  async withoutLogs(positions: number[]): Promise<Set<number>> {
    const held = await this.tables.query((client) =>
      client.submittedLog.findMany({
        select: { position: true },
        where: { position: { in: positions } },
      }),
    );
    const gone = new Set(positions);
    for (const { position } of held) gone.delete(Number(position));
    return gone;
  }

  async isPruned({ submission }: Pick<Run, 'submission'>): Promise<boolean> {
    return submission !== undefined && (await this.withoutLogs([submission.position])).size > 0;
  }

  /** As many of the events as fit, with their logs. The first is given whatever its size. */
  async publish(events: LoggedEvent[], maxBytes = LIMITS.messageBytes): Promise<PublishedEvent[]> {
    const page: PublishedEvent[] = [];
    let bytes = 0;
    while (page.length < events.length) {
      // One of the longest logs fills a page, so a few are read first, and then what seems to fit.
      const fitting = Math.ceil((maxBytes - bytes) / (bytes / page.length)) || 3;
      const count = Math.min(fitting, 3 * (page.length + 1), LOG_LIMITS.logsPerRead);
      const batch = events.slice(page.length, page.length + Math.max(1, count));
      const submissions = batch.filter(({ type }) => type === 'RunSubmitted');
      const logs = await this.logsAt(submissions.map(({ position }) => position));
      for (const event of batch) {
        const published = toPublished(event, logs.get(event.position));
        bytes += Buffer.byteLength(JSON.stringify(published));
        if (bytes > maxBytes && page.length > 0) return page;
        page.push(published);
      }
    }
    return page;
  }
}

/** See `published-events.ts` for why this is not the stored shape. */
function toPublished(event: LoggedEvent, log: string | undefined): PublishedEvent {
  const { positions, ...fields } = withoutSecrets(event).data as Record<string, unknown>;
  const { actor, requestId } = event.metadata;
  const asksOrAnswers = 'request' in fields || /^(RunSubmitted|Reverif)/.test(event.type);
  // An erasure leaves blanks, where a log that is merely absent is left out.
  if (event.erased && event.type === 'RunSubmitted') log = '';
  const data = { ...fields, v: 1, log, actor, requestId: asksOrAnswers ? requestId : undefined };
  return { ...event, data } as PublishedEvent;
}
