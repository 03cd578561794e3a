import { Injectable } from '@nestjs/common';
import { Counter, Histogram, Registry } from 'prom-client';
import {
  FIRST_REQUEST,
  isVerdict,
  LOG_LIMITS,
  runIdOf,
  verdictWaitMs,
  type Committed,
  type LoggedEvent,
  type Waiter,
} from '#contracts';
import { EventStore } from '#event-store';
import { Bus, cutIntoBatches } from '#messaging';
import { Log } from '#runtime';
import { Followers } from './followers';

/** The gateway logs each ticket, and the leaderboard each verdict. */
const LEVELS: Partial<Record<LoggedEvent['type'], 'debug' | 'error'>> = {
  RunOpened: 'debug',
  RunVerified: 'debug',
  RunFailed: 'error',
};

/** Tells this replica's followers and all other processes of new events. It may fail: they find what they missed in the log. */
@Injectable()
export class Broadcaster {
  private unsent: Committed[] = [];
  private readonly appended: Counter<'type'>;
  private readonly waits: Histogram<'game'>;
  private readonly desyncs: Counter<'game' | 'rules_version'>;

  constructor(
    store: EventStore,
    registry: Registry,
    private readonly followers: Followers,
    private readonly bus: Bus,
    private readonly log: Log,
  ) {
    this.appended = new Counter({
      name: 'replayboard_events_appended_total',
      help: 'Events that this replica has committed to the log.',
      labelNames: ['type'],
      registers: [registry],
    });
    this.desyncs = new Counter({
      name: 'replayboard_desyncs_total',
      help: 'Verified runs whose client expected another score.',
      labelNames: ['game', 'rules_version'],
      registers: [registry],
    });
    this.waits = new Histogram({
      name: 'replayboard_verdict_wait_seconds',
      help: 'From a run’s submission to its first verdict.',
      labelNames: ['game'],
      buckets: [0.005, 0.025, 0.1, 0.25, 1, 5, 30, 120, 600],
      registers: [registry],
    });
    store.on('committed', (events) => events.forEach((event) => this.take(event)));
  }

  /** Has a verdict that was committed in this turn carry its waiter. False if it has gone already. */
  attach(position: number, waiter: Waiter): boolean {
    const verdict = this.unsent.findLast((event) => event.position === position);
    if (verdict) verdict.waiter = waiter;
    return verdict !== undefined;
  }

  private take(event: LoggedEvent): void {
    this.note(event);
    // Decisions that shared a commit resolve in one turn, and so share a message.
    if (this.unsent.push(event) === 1) process.nextTick(() => this.send());
  }

  private send(): void {
    for (const batch of cutIntoBatches(this.unsent, { maxItems: LOG_LIMITS.broadcastEvents })) {
      this.bus.emit('committed', batch);
    }
    this.followers.hear(this.unsent);
    this.unsent = [];
  }

  private note(event: LoggedEvent): void {
    const { type, position, stream, metadata } = event;
    this.appended.inc({ type });
    if (isVerdict(event) && event.data.request === FIRST_REQUEST)
      this.waits.observe({ game: event.data.submission.game }, verdictWaitMs(event) / 1000);
    if (type === 'RunVerified' && event.version === 3 && event.data.flags.includes('desync')) {
      const { game, rulesVersion } = event.data.submission;
      this.desyncs.inc({ game, rules_version: rulesVersion });
    }
    const runId = stream.startsWith('run:') ? runIdOf(stream) : undefined;
    // A bulk act is logged once, and not for each of its thousands of parts.
    const level = 'bulkId' in event.data && event.data.bulkId ? 'debug' : (LEVELS[type] ?? 'info');
    this.log[level]({ runId, requestId: metadata.requestId, position }, type);
  }
}
