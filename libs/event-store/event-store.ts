import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import { JOB_LIMITS, withoutSecrets, type LoggedEvent, type Metadata } from '#contracts';
import type { NewEvent } from '#domain';
import { cutIntoBatches, Unavailable } from '#messaging';
import { Throttle } from '#runtime';
import { BatchedLog } from './batched-log';
import { RecentStreams } from './recent-streams';
import type { Candidate } from './rows';
import { UnknownEvent, upcast } from './upcast';

export interface Appending {
  /** Every stream that the decision read, as it found it. */
  histories: Map<string, LoggedEvent[]>;
  events: NewEvent[];
  metadata: Metadata;
  now: number;
  /** To keep for the command's repeats. If it has one already, nothing is appended. */
  answer?: object;
}

/**
 * The log, as a command sees it: read a stream, and append unless what was read has changed.
 * `committed` gives new events as a follower would read them.
 */
@Injectable()
export class EventStore extends EventEmitter<{ committed: [LoggedEvent[]] }> {
  readonly recent = new RecentStreams();

  constructor(
    private readonly log: BatchedLog,
    private readonly throttle: Throttle,
  ) {
    super();
  }

  /** A stream's events in order, without a run's log. */
  async read(stream: string): Promise<LoggedEvent[]> {
    try {
      const history = (await this.log.read(stream)).map(upcast);
      this.recent.noteRead(stream, history);
      return history;
    } catch (error) {
      // During an upgrade, a newer replica can answer.
      throw error instanceof UnknownEvent ? new Unavailable(error.message) : error;
    }
  }

  /** The same for many streams. A bulk act has thousands, so other commands' reads go in between. */
  async readAll(streams: string[]): Promise<LoggedEvent[][]> {
    const histories: LoggedEvent[][] = [];
    const until = performance.now() + JOB_LIMITS.restfulReadMs;
    for (const piece of cutIntoBatches(streams, { maxItems: JOB_LIMITS.pieceStreams })) {
      const startedAt = performance.now();
      histories.push(...(await Promise.all(piece.map((stream) => this.read(stream)))));
      if (histories.length < streams.length) await this.throttle.restSince(startedAt, { until });
    }
    return histories;
  }

  /** Gives the events as logged, or undefined if one of the streams has changed since it was read. */
  async append({
    histories,
    events,
    metadata,
    now,
    answer,
  }: Appending): Promise<LoggedEvent[] | undefined> {
    if (events.length === 0) return [];
    const at = new Date(now).toISOString();
    const { commandId = randomUUID(), requestId, actor } = metadata;
    const cause = { commandId, requestId, actor };
    const versions = new Map<string, number>();
    const candidates = events.map(({ stream, type, data, metadata: own }) => {
      const history = histories.get(stream);
      if (!history) throw new Error(`a decision wrote ${type} to a stream that it had not read`);
      const version = (versions.get(stream) ?? history.length) + 1;
      versions.set(stream, version);
      return {
        id: randomUUID(),
        stream,
        version,
        type,
        at,
        data,
        metadata: own ? Object.assign({}, cause, own) : cause,
      } as Candidate;
    });

    const { erasure } = events.at(-1)!;
    const first = await this.log.append({ histories, candidates, answer, erasure });
    if (first === undefined) return undefined;
    const logged = candidates.map((event, index) => upcast({ position: first + index, ...event }));
    for (const event of logged) this.recent.noteAppended(event);
    this.emit('committed', logged.map(asFollowed));
    return logged;
  }
}

/** Without what is long, and of use only to a replay. */
function asFollowed(event: LoggedEvent): LoggedEvent {
  if (event.type === 'RunOpened' && event.data.params)
    return { ...event, data: { ...event.data, params: undefined } };
  if (event.type !== 'RunSubmitted') return withoutSecrets(event);
  return { ...event, data: { ...event.data, log: undefined, sightings: undefined } };
}
