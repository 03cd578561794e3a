import type { ClientErrorCode, PlayerClient, FinishedRun, ReplayboardError } from '#client';
import { announce, onChange } from './changes';
import { webLocks } from './locks';
import { client, explain, explainRetry, hasCode } from './server';
import { forget, keep, keptIds, keptRun, type KeptRun, unreserved } from './outbox';
import { anonymousName, asAccount, currentAccount, rememberName, rememberShown } from './visitor';

/** After these, no later try can rank the run. */
const FINAL: ClientErrorCode[] = [
  'ticket_expired',
  'ticket_used',
  'run_disqualified',
  'run_rejected',
  'verification_failed',
  'invalid_log',
  'not_found',
];

export type Verdict = Omit<FinishedRun, 'scores' | 'podium'>;

/** This tab's posts, by run. Every tab has the stored runs that no tab is playing. */
export const posts = new Map<string, Post>();

/** Takes one run to the server's verdict. */
export class Post {
  state: 'unposted' | 'sending' | 'failed' | 'settled' = 'unposted';
  place: 'screen' | 'tray' | 'discarded' | 'closed' = 'tray';
  /** What is going on, or what went wrong. */
  note = '';
  verdict: Verdict | undefined;
  /** False asks for the board's top and podium too. */
  minimal = true;
  /** Its account, or else the first that was signed in while it waited. */
  private holder: string | undefined;
  private sending: Promise<Verdict> | undefined;
  private readonly receiptsKept: Promise<void> | undefined;

  /** A run that has just ended may still be waiting for the last of its `receipts`. */
  constructor(
    readonly run: KeptRun,
    receipts?: Promise<string[]>,
  ) {
    this.holder = (run.account ?? currentAccount())?.playerId;
    this.receiptsKept = receipts?.then((all) => {
      run.receipts = all;
      const stored = keptRun(run.runId);
      if (stored) keep({ ...stored, receipts: all });
    });
    posts.set(run.runId, this);
    announce();
  }

  get isVisitors(): boolean {
    return this.holder === undefined || this.holder === currentAccount()?.playerId;
  }

  /** Posts the run once, however often it is called: as the visitor's account if they have one. */
  send(name = anonymousName()): Promise<Verdict> {
    const sending = (this.sending ??= this.finish(name));
    // Its `note` tells of a failure.
    sending.catch(() => undefined);
    return sending;
  }

  moveTo(place: Post['place']): void {
    if (place === 'discarded') forget(this.run);
    if (this.place === 'discarded') keep(this.run);
    this.place = place;
    announce();
  }

  /** Settles it if the server says that the ticket is spent or has expired. */
  async checkTicket(): Promise<void> {
    const known = await client.run(this.run.runId).catch(() => undefined);
    if (this.state !== 'unposted' || !known || known.status === 'open') return;
    const expired = known.status === 'expired';
    this.enter(
      'settled',
      expired ? 'This run’s ticket has expired.' : 'This run was posted from another tab.',
    );
  }

  /** Follows what other tabs have done with the run. */
  async matchStorage(): Promise<void> {
    const { run, place } = this;
    this.holder ??= currentAccount()?.playerId;
    if (this.state !== 'unposted' || run.score === 0) return;
    const stored = keptRun(run.runId);
    if (place !== 'screen') {
      const isStale = place === 'discarded' ? stored : !stored || stored.name !== undefined;
      if (isStale && posts.delete(run.runId)) announce();
    } else if (!stored && this.isVisitors) {
      // Only without Web Locks can another tab's tray have posted or discarded it.
      await this.checkTicket();
      if (this.state === 'unposted') keep(run);
    }
  }

  private async finish(typed: string): Promise<Verdict> {
    const { run } = this;
    const account = currentAccount();
    if (run.name === undefined) {
      run.account ??= account && { playerId: account.playerId };
      run.name = run.account ? '' : typed;
      if (!run.account) rememberName(typed);
    }
    const { name } = run;
    keep(run);
    this.enter('sending', 'The server is replaying your run…');
    const onRetry = (error: ReplayboardError, pauseMs: number): void =>
      this.enter('sending', `${explainRetry(error, pauseMs)} Your run is kept.`);
    const finish = (poster: PlayerClient): Promise<Verdict> =>
      poster.finish(
        run.runId,
        { name, ...run.play, receipts: run.receipts, expectedScore: run.score },
        { onRetry, retryForMs: Infinity, minimal: this.minimal },
      );
    try {
      await this.receiptsKept;
      const isOwn = account && account.playerId === run.account?.playerId;
      this.verdict = await (isOwn ? asAccount(account, finish) : finish(client));
      if (name.trim() && anonymousName() === name.trim()) rememberShown(this.verdict.entry);
      this.enter('settled', '');
      return this.verdict;
    } catch (error) {
      const isBanned = hasCode(error, 'player_banned');
      // An account's run cannot be posted under another name.
      const isFinal = hasCode(error, ...FINAL) || (isBanned && run.account);
      if (!isFinal) this.sending = undefined;
      if (!isFinal && isBanned) keep(Object.assign(run, { name: undefined }));
      this.enter(isFinal ? 'settled' : isBanned ? 'unposted' : 'failed', explain(error));
      throw error;
    }
  }

  private enter(state: Post['state'], note: string): void {
    [this.state, this.note] = [state, note];
    if (state === 'settled') forget(this.run);
    announce();
  }
}

/** Keeps `posts` level with the outbox, and sends those that need nothing more from their player. */
export function watchOutbox(): void {
  const awaited = new Set<string>();
  const take = async (runId: string): Promise<void> => {
    awaited.add(runId);
    await unreserved(runId);
    const hasLocks = await webLocks();
    awaited.delete(runId);
    const run = keptRun(runId);
    const isAnothers = run?.account && run.account.playerId !== currentAccount()?.playerId;
    if (!run || isAnothers || posts.has(runId)) return;
    const post = new Post(run);
    // Without locks, an account's run that has no name may still be in play in another tab.
    void (run.name !== undefined || (run.account && hasLocks) ? post.send() : post.checkTicket());
  };
  onChange(() => {
    for (const post of posts.values()) void post.matchStorage();
    for (const runId of keptIds()) if (!posts.has(runId) && !awaited.has(runId)) void take(runId);
  });
  announce();
}
