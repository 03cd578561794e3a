import {
  type AdminReplay,
  type CallOptions,
  createClient,
  type Run,
  type RunStatus,
} from '#client';
import { currentAccount } from '../../../../libs/kit/browser/visitor';
import { SITE, type Who } from '../shell/links';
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

const HIDDEN_ENTRY =
  'This run is an entry in a round that is still open. So that nobody can copy it, only its player can watch it until the round closes.';
const HIDDEN_BY_GAME = 'This game shows a replay only to the player who made it, when signed in.';
const PRUNED = 'This run has no replay: the server no longer keeps its inputs. Its score stands.';

export interface FoundRun {
  run: Run;
  replay: AdminReplay;
  player: Who;
  /** Set if only a moderator may see it: why. */
  withheld?: string;
  /** What the game reported, or why it rejected the run. */
  details: object;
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
    const ranked = await rankedRun(run, options);
    if (typeof ranked === 'object') return ranked;
    const found = (await moderatedRun(run, options)) ?? ranked;
    if (found) return found;
    const reason = NO_REPLAY[run.status] + (run.rejection ? ` The reason: ${run.rejection}` : '');
    if (run.status !== 'open' && run.status !== 'pending') return reason;
    onWait(reason);
    await new Promise((resolve) => setTimeout(resolve, RECHECK_MS));
  }
}

/** Gives the run as its visitor may see it, or why it is hidden from them. */
async function rankedRun(run: Run, options: CallOptions): Promise<FoundRun | string | undefined> {
  const { runId, status, name = 'anon', playerId, result } = run;
  if (status !== 'verified') return undefined;
  const viewer = client.as(currentAccount()?.token);
  const replay = await ifFound(viewer.replay(runId, options)).catch((error: unknown) => {
    if (hasCode(error, 'log_pruned')) return PRUNED;
    if (!hasCode(error, 'replay_hidden')) throw error;
    return run.competition ? HIDDEN_ENTRY : HIDDEN_BY_GAME;
  });
  if (typeof replay !== 'object') return replay;
  return { run, replay, player: { name, playerId }, details: { ...result } };
}

async function moderatedRun(run: Run, options: CallOptions): Promise<FoundRun | undefined> {
  const { runId, status, rejection } = run;
  const adminToken = moderatorToken();
  if (!adminToken || status === 'open') return undefined;
  const { admin } = createClient(SITE.href, {
    adminToken,
    fetch: (url, init) => fetch(url, { ...init, cache: 'no-store' }),
  });
  try {
    const [detail, replay] = await Promise.all([
      admin.run(runId, options),
      admin.replay(runId, options),
    ]);
    return {
      run,
      replay,
      player: { name: detail.name ?? 'anon', playerId: detail.playerId },
      withheld: `${detail.banned ? 'banned' : detail.status}, shown to moderators only`,
      details: rejection ? { rejection } : {},
    };
  } catch (error) {
    if (hasCode(error, 'not_found', 'unauthorized', 'replay_hidden', 'log_pruned'))
      return undefined;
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
