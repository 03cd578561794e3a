import { Injectable } from '@nestjs/common';
import {
  GATEWAY_LIMITS,
  GATEWAY_WAITS,
  type ActivitySample,
  type Overview,
  type VerifierStatus,
} from '#contracts';
import { Bus } from '#messaging';
import { Clock, Settings } from '#runtime';
import { nullIfUnavailable } from '../../http/deadline';
import { ReadinessCheck } from '../health/readiness-check';

const PROMPTLY = { withinMs: GATEWAY_WAITS.overviewMs };
const { rateSeconds } = GATEWAY_LIMITS;

@Injectable()
export class Overviews {
  constructor(
    private readonly bus: Bus,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly readiness: ReadinessCheck,
  ) {}

  async gather(): Promise<Overview> {
    const { bus } = this;
    const [log, boards, verifiers, { parts }] = await Promise.all([
      bus.request('run-ticket.overview', null, PROMPTLY).catch(nullIfUnavailable),
      bus.request('leaderboard.overview', null, PROMPTLY).catch(nullIfUnavailable),
      bus.requestAll('replay-verifier.status', null, GATEWAY_WAITS.rollCallMs).catch(() => []),
      this.readiness.check(),
    ]);
    return {
      at: new Date(this.clock.now()).toISOString(),
      postgres: parts.postgres,
      studioSignIn: this.settings.auth !== undefined,
      rates: boards && ratesOf(boards.activity),
      activity: boards && boards.activity,
      backlog: log && log.backlog,
      head: log && log.head,
      projection: boards && {
        generation: boards.generation,
        checkpoint: boards.checkpoint,
        // The two were asked at slightly different times.
        lag: log && Math.max(0, log.head - boards.checkpoint),
        rebuild: boards.rebuild,
        lastRebuild: boards.lastRebuild,
      },
      verifiers: withShares(verifiers),
      reverifications: log && log.reverifications,
      desyncs: boards && boards.desyncs,
    };
  }
}

function ratesOf(activity: ActivitySample[]): Overview['rates'] {
  const recent = activity.slice(-rateSeconds);
  const timed = recent.filter(({ latencyMs }) => latencyMs !== null);
  const timedVerdicts = sum(timed, ({ verdicts }) => verdicts);
  const waitedMs = sum(timed, ({ verdicts, latencyMs }) => verdicts * (latencyMs ?? 0));
  return {
    opened: sum(recent, ({ opened }) => opened) / rateSeconds,
    submitted: sum(recent, ({ submitted }) => submitted) / rateSeconds,
    verdicts: sum(recent, ({ verdicts }) => verdicts) / rateSeconds,
    latencyMs: timedVerdicts > 0 ? waitedMs / timedVerdicts : null,
  };
}

function withShares(verifiers: VerifierStatus[]): Overview['verifiers'] {
  const jobs = sum(verifiers, ({ recentJobs }) => recentJobs);
  return verifiers
    .map((verifier) => ({ ...verifier, share: jobs > 0 ? verifier.recentJobs / jobs : 0 }))
    .sort((a, b) => a.id.localeCompare(b.id));
}

function sum<T>(items: T[], of: (item: T) => number): number {
  return items.reduce((total, item) => total + of(item), 0);
}
