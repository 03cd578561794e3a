import { Injectable } from '@nestjs/common';
import { Counter } from 'prom-client';
import { EVENTS_SUBJECT, runIdOf, type LoggedEvent } from '#contracts';
import { cutIntoBatches } from '#messaging';
import { Host } from '#runtime';
import { Jobs } from './jobs';

export interface Committed {
  event: LoggedEvent;
  /** Its stream, up to and with it. */
  history: readonly LoggedEvent[];
}

/** A name's key can be 2 KB and stands twice in a ban, beside a reason of up to 2 KB. */
const EVENTS_PER_MESSAGE = 100;

/** Tells the other services of new events. It may fail: they find what they missed in the log. */
@Injectable()
export class Publisher {
  private readonly appended: Counter<'type'>;

  constructor(
    private readonly host: Host,
    private readonly jobs: Jobs,
  ) {
    this.appended = new Counter({
      name: 'replayboard_events_appended_total',
      help: 'Events that this replica has committed to the log.',
      labelNames: ['type'],
      registers: [host.metrics],
    });
  }

  publish(committed: Committed[]): void {
    const ofType = (type: string): Committed[] =>
      committed.filter(({ event }) => event.type === type);
    this.jobs.offer(ofType('RunSubmitted').map(({ history }) => history));
    // Their logs must be read first. Should that fail, the reconciler offers them later.
    this.jobs
      .offerStored(ofType('ReverificationRequested').map(({ event }) => event.stream))
      .catch(() => undefined);

    const events = committed.map(({ event }) => withoutLog(event));
    for (const batch of cutIntoBatches(events, { maxItems: EVENTS_PER_MESSAGE })) {
      this.host.bus.publish(EVENTS_SUBJECT, batch);
    }
    for (const event of events) this.note(event);
  }

  private note(event: LoggedEvent): void {
    const { type, position, stream, data } = event;
    this.appended.inc({ type });
    const runId = stream.startsWith('run:') ? runIdOf(stream) : undefined;
    const requestId = 'requestId' in data ? data.requestId : undefined;
    // The gateway logs each ticket and the leaderboard each verdict already.
    const level =
      type === 'RunFailed'
        ? 'error'
        : type === 'RunOpened' || type === 'RunVerified'
          ? 'debug'
          : 'info';
    this.host.log[level]({ runId, requestId, position }, type);
  }
}

export function withoutLog(event: LoggedEvent): LoggedEvent {
  return event.type === 'RunSubmitted'
    ? { ...event, data: { ...event.data, log: undefined } }
    : event;
}
