import { createClient, type Replay, ReplayboardError, type RunStatus } from '#client';
import { client, explainRetry } from '../shell/server';

/** Where the admin dashboard keeps a signed-in moderator's token. */
const ADMIN_TOKEN_KEY = 'replayboard.adminToken';
const RETRY_MS = 75_000;

const NO_REPLAY: Record<RunStatus, string> = {
  open: 'This run has not been posted yet.',
  expired: 'This run’s ticket expired before it was posted.',
  pending: 'This run is still being verified. Reload in a moment.',
  failed: 'The server could not replay this run.',
  disqualified: 'This run has been disqualified.',
  verified: 'This run has been taken off the boards.',
};

export interface FoundRun {
  replay: Replay;
  name: string;
  standing: string;
}

/** Gives the run, or why there is none to show. `onWait` hears of delays. */
export async function lookUp(
  runId: string,
  onWait: (reason: string) => void,
): Promise<FoundRun | string> {
  const options = {
    retryForMs: RETRY_MS,
    onRetry: (error: ReplayboardError, pauseMs: number) => onWait(explainRetry(error, pauseMs)),
  };
  const [run, replay] = await Promise.all([
    ifThere(client.run(runId, options)),
    ifThere(client.replay(runId, options)),
  ]);
  if (!run) return 'There is no such run.';
  if (replay)
    return {
      replay,
      name: run.name ?? 'anon',
      standing: run.rank ? `rank #${run.rank}` : 'unranked',
    };

  const adminToken = sessionStorage.getItem(ADMIN_TOKEN_KEY);
  if (!adminToken) return NO_REPLAY[run.status];
  const { admin } = createClient(location.origin, { adminToken });
  const [detail, hidden] = await Promise.all([
    ifThere(admin.run(runId, options)),
    ifThere(admin.replay(runId, options)),
  ]);
  if (!detail || !hidden) return NO_REPLAY[run.status];
  const standing = `${detail.banned ? 'banned' : detail.status}, shown to moderators only`;
  return { replay: hidden, name: detail.name ?? 'anon', standing };
}

async function ifThere<T>(call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    const absent =
      error instanceof ReplayboardError && ['not_found', 'unauthorized'].includes(error.code);
    if (!absent) throw error;
    return undefined;
  }
}
