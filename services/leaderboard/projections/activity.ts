import { Injectable } from '@nestjs/common';
import {
  BOARD_LIMITS,
  FIRST_REQUEST,
  isVerdict,
  runIdOf,
  verdictWaitMs,
  type ActivitySample,
  type LoggedEvent,
} from '#contracts';
import { Clock, Throttle, Log } from '#runtime';

const SECONDS_KEPT = BOARD_LIMITS.activitySeconds;

interface Tally {
  second: number;
  opened: number;
  submitted: number;
  verdicts: number;
  firstVerdicts: number;
  waitedMs: number;
}

/** What the log has gained lately, second by second. Every replica sees every event, so any can tell. */
@Injectable()
export class Activity {
  private readonly ring: Tally[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly log: Log,
    private readonly throttle: Throttle,
  ) {}

  note(events: LoggedEvent[]): void {
    const now = this.clock.now();
    for (const event of events) this.count(event, now);
  }

  private count(event: LoggedEvent, now: number): void {
    const at = Date.parse(event.at);
    // Catching up after an outage is not activity.
    if (at < now - (SECONDS_KEPT - 1) * 1000) return;
    const tally = this.tallyOf(Math.floor(at / 1000));
    this.ring[tally.second % SECONDS_KEPT] = tally;

    if (event.type === 'RunOpened') {
      tally.opened++;
      this.throttle.notePlay();
    }
    if (event.type === 'RunSubmitted') tally.submitted++;
    if (!isVerdict(event) || event.erased) return;
    tally.verdicts++;
    const runId = runIdOf(event.stream);
    this.log.info({ runId, requestId: event.metadata.requestId }, 'projected');
    if (event.data.request !== FIRST_REQUEST) return;
    tally.firstVerdicts++;
    tally.waitedMs += verdictWaitMs(event);
  }

  samples(): ActivitySample[] {
    const first = Math.floor(this.clock.now() / 1000) - SECONDS_KEPT + 1;
    return Array.from({ length: SECONDS_KEPT }, (_, index) => {
      const { second, firstVerdicts, waitedMs, ...counts } = this.tallyOf(first + index);
      const latencyMs = firstVerdicts > 0 ? waitedMs / firstVerdicts : null;
      return { at: new Date(second * 1000).toISOString(), ...counts, latencyMs };
    });
  }

  private tallyOf(second: number): Tally {
    const kept = this.ring[second % SECONDS_KEPT];
    if (kept?.second === second) return kept;
    return { second, opened: 0, submitted: 0, verdicts: 0, firstVerdicts: 0, waitedMs: 0 };
  }
}
