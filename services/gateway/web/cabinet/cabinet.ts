import { type FinishedRun, newIdempotencyKey } from '#client';
import type { Game, Play } from '#games';
import { forget, keep, type KeptRun, mayRank, reserve } from '../../../../libs/kit/browser/outbox';
import { Pace, type Progress } from './pace';
import { Post, posts } from '../../../../libs/kit/browser/post';
import { type HeldTicket, takeTicket } from '../../../../libs/kit/browser/ticket';
import { takeNewsOfLapse } from '../../../../libs/kit/browser/visitor';
import { announce } from '../../../../libs/kit/browser/changes';
import { byId } from '../shell/dom';
import { queries } from '../shell/queries';
import { explain, hasCode, patiently } from '../shell/server';
import { sound, type Tone } from './sound';

const EXPIRY_CHECK_MS = 1000;
/** A player may have looked away from a ticket that took longer than this. */
const ATTENTION_MS = 3000;
const GAME_OVER: Tone = [330, 55, 0.7, 'sawtooth'];

export interface Ending {
  title: string;
  reason?: string;
}

export const AT_LIMIT: Ending = {
  title: 'Run complete',
  reason: 'That is the longest run that the server takes.',
};
export const BY_CHOICE: Ending = { title: 'Run ended' };
const NEAR_EXPIRY: Ending = {
  title: 'Time is up',
  reason: 'This run’s ticket is about to expire. Post it now to have it ranked.',
};

export type Phase = 'attract' | 'claiming' | 'playing' | 'over';

export interface RunSoFar {
  play: Play;
  score: number;
  progress: string;
}

/** The game inside a cabinet. */
export interface Machine extends Progress {
  /** Unless the run is `attended`, its clock waits for the player. */
  begin(seed: number, attended: boolean): void;
  soFar(): RunSoFar;
  /** Stops the clock while the player is asked something. */
  interrupt(ask: () => void): void;
  /** For a game whose log records that the run has ended. */
  stop?(): void;
  onPhase?(): void;
}

/** What both games do around a run: attract mode, the ticket, the ending and the post. */
export class Cabinet {
  phase: Phase = 'attract';
  /** Has the keyboard's focus during play. */
  readonly screen = byId('screen');
  words = '';
  /** The `words` ask the visitor to sign in. */
  offersSignIn = false;
  /** Of the latest run, as is `pace`, which the machine tells when the game's clock runs. */
  ticket: HeldTicket | undefined;
  pace: Pace | undefined;
  result: (Ending & { post: Post; progress: string }) | undefined;
  private releaseRun: (() => void) | undefined;
  private opening: Promise<void> | undefined;
  private claiming = new AbortController();
  /** Kept until a ticket comes, since an entry that was given up on may have spent an attempt. */
  private entryKey = newIdempotencyKey();

  constructor(
    readonly game: Pick<Game, 'slug' | 'name' | 'rulesVersion' | 'lowerIsBetter' | 'liveLimits'> & {
      live?: boolean;
    },
    readonly machine: Machine,
    /** That of the next run. */
    readonly modeOf = (): string | undefined => undefined,
  ) {
    // Leaving mid-run ends it, which keeps it for posting at the next visit.
    addEventListener('pagehide', () => this.end(BY_CHOICE));
    // A hidden tab may be shut down with no further event.
    document.addEventListener('visibilitychange', () => document.hidden && this.save());
    // A timer, because a hidden tab draws no frames while its ticket goes on ageing.
    setInterval(() => this.ticket?.nearlyExpired() && this.end(NEAR_EXPIRY), EXPIRY_CHECK_MS);
  }

  /** Drops any run in play, and opens another: an entry, if a `competition` is named. */
  claim(competition?: string): void {
    if (this.phase === 'claiming') return;
    if (this.phase === 'playing') {
      forget(this.ticket!);
      this.pace!.cancel();
    }
    const post = this.result?.post;
    const isDone = post?.state === 'settled' || (post?.state === 'unposted' && !mayRank(post.run));
    if (isDone) posts.delete(post.run.runId);
    else post?.moveTo('tray');
    this.result = undefined;
    this.releaseRun?.();
    this.screen.focus({ preventScroll: true });
    scrollTo({ top: 0 });
    this.prompt('Getting a ticket…');
    this.enter('claiming');
    this.opening = this.open(competition);
  }

  /** Swaps a ticket that has waited too long for a live run, unless that would cost an attempt. */
  renewTicket(): boolean {
    const renews = this.phase === 'playing' && this.pace!.isStale && !this.ticket!.competition;
    if (renews) this.claim();
    return renews;
  }

  cancelClaim(): void {
    if (this.phase !== 'claiming') return;
    this.claiming.abort();
    this.giveUp('No run was opened.');
  }

  /** Waits for a ticket that is on its way, and throws if no run is then open. */
  async started(): Promise<void> {
    await this.opening;
    if (this.phase === 'attract')
      throw new Error(this.opening ? this.words : 'No run has been asked for.');
  }

  /** An account's run posts itself, so that no other button can leave it out of its round. */
  end(ending: Ending): void {
    if (this.phase !== 'playing') return;
    this.machine.stop?.();
    const receipts = this.game.live === false ? undefined : this.pace!.stop();
    const post = new Post(this.runSoFar(), receipts);
    post.minimal = false;
    post.moveTo('screen');
    if (mayRank(post.run)) keep(post.run);
    if (post.run.account) void post.send();
    else if (ending === NEAR_EXPIRY) void post.checkTicket();
    this.result = { ...ending, post, progress: this.machine.soFar().progress };
    sound(GAME_OVER);
    this.prompt('');
    this.enter('over');
  }

  /** Ends the run if it is in play, and posts it. A script that plays gets the whole answer. */
  post(name?: string): Promise<FinishedRun> {
    this.end(BY_CHOICE);
    const sending = this.result?.post.send(name) as Promise<FinishedRun> | undefined;
    return sending ?? Promise.reject(new Error('There is no run to post.'));
  }

  prompt(words: string, offersSignIn = false): void {
    if (words !== this.words) announce();
    [this.words, this.offersSignIn] = [words, offersSignIn];
  }

  private runSoFar(): KeptRun {
    const { runId, playerId, competition } = this.ticket!;
    const { receipts, delay } = this.pace!;
    const { play, score } = this.machine.soFar();
    const gameName = competition ? `Daily ${this.game.name}` : this.game.name;
    const account = playerId ? { playerId } : undefined;
    const { lowerIsBetter } = this.game;
    return { runId, gameName, play, score, lowerIsBetter, account, receipts, delay };
  }

  private save(): void {
    const run = this.phase === 'playing' && this.runSoFar();
    if (run && mayRank(run)) keep(run);
  }

  private async open(competition?: string): Promise<void> {
    const { slug: game, rulesVersion } = this.game;
    const { signal } = (this.claiming = new AbortController());
    const signedOut = 'You have been signed out, so the next run will not count for your name.';
    if (takeNewsOfLapse()) return this.giveUp(signedOut, true);
    const askedAt = performance.now();
    try {
      this.ticket = await takeTicket(
        // A round with other rules than this page's then refuses before it spends an attempt.
        competition ? { competition, rulesVersion } : { game, mode: this.modeOf() },
        {
          ...patiently((reason) => this.prompt(reason)),
          signal,
          idempotencyKey: competition && this.entryKey,
        },
      );
    } catch (error) {
      if (signal.aborted) return;
      if (!hasCode(error, 'unauthorized'))
        return this.giveUp(`No run could be opened. ${explain(error)}`);
      const closed = 'This server ranks only players who have signed in.';
      return this.giveUp(takeNewsOfLapse() ? signedOut : closed, true);
    } finally {
      if (competition) void queries.invalidateQueries({ queryKey: ['daily'] });
    }
    if (competition) this.entryKey = newIdempotencyKey();
    if (this.ticket.rulesVersion !== rulesVersion) {
      return this.giveUp('The game’s rules have been updated. Reload the page to play.');
    }
    this.releaseRun = reserve(this.ticket.runId);
    this.pace = new Pace(this.ticket, this.machine, this.game.liveLimits);
    this.prompt('');
    scrollTo({ top: 0 });
    this.machine.begin(this.ticket.seed, performance.now() - askedAt < ATTENTION_MS);
    this.enter('playing');
  }

  private giveUp(words: string, offersSignIn?: boolean): void {
    this.prompt(words, offersSignIn);
    this.enter('attract');
  }

  private enter(phase: Phase): void {
    this.phase = phase;
    byId('cabinet').dataset.phase = phase;
    this.machine.onPhase?.();
    announce();
  }
}
