import type { ActivitySample, Overview, VerifierStatus } from '#contracts';
import type { Host } from '#runtime';
import { nullIfUnavailable } from '../deadline';

const PROMPTLY = { withinMs: 2000 };
/** Nobody knows how many verifiers there are, so every overview waits this long for them. */
const ROLL_CALL_MS = 250;
const RATE_SECONDS = 10;

export async function gatherOverview({ bus, now }: Host): Promise<Overview> {
  const [log, boards, verifiers] = await Promise.all([
    bus.request('run-ticket.overview', null, PROMPTLY).catch(nullIfUnavailable),
    bus.request('leaderboard.overview', null, PROMPTLY).catch(nullIfUnavailable),
    bus.requestAll('replay-verifier.status', null, ROLL_CALL_MS).catch(() => []),
  ]);
  return {
    at: new Date(now()).toISOString(),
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
    },
    verifiers: withShares(verifiers),
    reverifications: log && log.reverifications,
  };
}

export function ratesOf(activity: ActivitySample[]): Overview['rates'] {
  const recent = activity.slice(-RATE_SECONDS);
  const timed = recent.filter(({ latencyMs }) => latencyMs !== null);
  const timedVerdicts = sum(timed, ({ verdicts }) => verdicts);
  const waitedMs = sum(timed, ({ verdicts, latencyMs }) => verdicts * (latencyMs ?? 0));
  return {
    opened: sum(recent, ({ opened }) => opened) / RATE_SECONDS,
    submitted: sum(recent, ({ submitted }) => submitted) / RATE_SECONDS,
    verdicts: sum(recent, ({ verdicts }) => verdicts) / RATE_SECONDS,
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
