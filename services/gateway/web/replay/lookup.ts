import {
  type AdminReplay,
  type CallOptions,
  createClient,
  type Run,
  type RunStatus,
} from '#client';
import { formatNumber } from '../shell/format';
import type { Who } from '../shell/links';
import { client, hasCode, ifFound, patiently } from '../shell/server';

/** Where the admin dashboard keeps a signed-in moderator's token. */
const ADMIN_TOKEN_KEY = 'replayboard.adminToken';
const RECHECK_MS = 2000;

const NO_REPLAY: Record<RunStatus, string> = {
  open: 'This run has not been posted yet. It will show here when it is.',
  expired: 'This run’s ticket expired before it was posted.',
  pending: 'This run is still being verified. It will show here when that is done.',
  failed: 'The server could not replay this run.',
  rejected: 'This run was rejected by the game’s rules.',
  disqualified: 'This run has been disqualified.',
  verified: 'This run has been taken off the boards.',
};

export interface FoundRun {
  runId: string;
  replay: AdminReplay;
  player: Who;
  standing: string;
  /** What the game reported, or why it rejected the run. */
  details: object;
  moderatorsOnly: boolean;
}

/** Gives the run, or why there is none to show. It waits for a verdict that is still to come. */
export async function lookUp(
  runId: string,
  onWait: (reason: string) => void,
): Promise<FoundRun | string> {
  const options = patiently(onWait);
  for (;;) {
    const run = runId ? await ifFound(client.run(runId, options)) : undefined;
    if (!run) return 'There is no such run.';
    const found = (await publicRun(run, options)) ?? (await moderatedRun(run, options));
    if (found) return found;
    const reason = NO_REPLAY[run.status] + (run.rejection ? ` The reason: ${run.rejection}` : '');
    if (run.status !== 'open' && run.status !== 'pending') return reason;
    onWait(reason);
    await new Promise((resolve) => setTimeout(resolve, RECHECK_MS));
  }
}

async function publicRun(run: Run, options: CallOptions): Promise<FoundRun | undefined> {
  const { runId, status, name = 'anon', playerId, rank, result } = run;
  const replay = status === 'verified' && (await ifFound(client.replay(runId, options)));
  if (!replay) return undefined;
  const standing = rank ? `rank #${formatNumber(rank)}` : 'unranked';
  return {
    runId,
    replay,
    player: { name, playerId },
    standing,
    details: { ...result },
    moderatorsOnly: false,
  };
}

async function moderatedRun(
  { runId, status, rejection }: Run,
  options: CallOptions,
): Promise<FoundRun | undefined> {
  const adminToken = moderatorToken();
  if (!adminToken || status === 'open') return undefined;
  const { admin } = createClient(location.origin, {
    adminToken,
    fetch: (url, init) => fetch(url, { ...init, cache: 'no-store' }),
  });
  try {
    const [detail, replay] = await Promise.all([
      admin.run(runId, options),
      admin.replay(runId, options),
    ]);
    return {
      runId,
      replay,
      player: { name: detail.name ?? 'anon', playerId: detail.playerId },
      standing: `${detail.banned ? 'banned' : detail.status}, shown to moderators only`,
      details: rejection ? { rejection } : {},
      moderatorsOnly: true,
    };
  } catch (error) {
    if (hasCode(error, 'not_found', 'unauthorized')) return undefined;
    throw error;
  }
}

function moderatorToken(): string | null {
  try {
    return sessionStorage.getItem(ADMIN_TOKEN_KEY);
  } catch {
    // The visitor blocks storage.
    return null;
  }
}
