import type { FinishedRun } from '#client';
import type { Game, Play } from '#games';
import { currentAccount } from '../account/visitor';
import { forget, keep, type KeptRun, reserve } from '../posting/outbox';
import { byId, type Child, el, fill } from '../shell/dom';
import { explain, hasCode, patiently } from '../shell/server';
import { isInView, keyIsTaken, pointerIsTaken } from './input';
import { PaceKeeper } from './pace-keeper';
import { type Ending, ResultScreen } from './result-screen';
import { type HeldTicket, takeTicket } from './ticket';

const EXPIRY_CHECK_MS = 1000;

export const AT_LIMIT: Ending = {
  title: 'Run complete',
  reason: 'That is the longest run that the server takes.',
};
const BY_CHOICE: Ending = { title: 'Run ended' };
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
export interface Machine {
  begin(seed: number): void;
  soFar(): RunSoFar;
  completedLog(): string;
  /** For a game whose log records that the run has ended. */
  stop?(): void;
  onPhase?(): void;
}

/** What both games do around a run: attract mode, the ticket, the ending and the post. */
export class Cabinet {
  phase: Phase = 'attract';
  /** Has the keyboard's focus during play. */
  readonly screen = byId('screen');
  /** The machine tells it when the game's clock runs. */
  readonly pace: PaceKeeper;
  onPhase: (() => void) | undefined;
  private readonly result = new ResultScreen();
  private ticket: HeldTicket | undefined;
  private releaseRun: (() => void) | undefined;
  private opening: Promise<void> | undefined;

  constructor(
    readonly game: Game,
    private readonly machine: Machine,
  ) {
    this.pace = new PaceKeeper(game.slug, () => machine.completedLog());
    byId('play').addEventListener('click', () => this.claim());
    byId('again').addEventListener('click', () => this.claim());
    byId('end').addEventListener('click', () => this.end(BY_CHOICE));
    // Leaving mid-run ends it, which keeps it for posting at the next visit.
    addEventListener('pagehide', () => this.end(BY_CHOICE));
    // A hidden tab may be shut down with no further event.
    document.addEventListener('visibilitychange', () => document.hidden && this.save());
    // A timer, because a hidden tab draws no frames while its ticket goes on ageing.
    setInterval(() => this.ticket?.nearlyExpired() && this.end(NEAR_EXPIRY), EXPIRY_CHECK_MS);
    // Otherwise the space bar would press the last button clicked, and not play.
    document.addEventListener('click', ({ detail, target }) => {
      const clickedButton = detail > 0 && (target as Element).closest('button, summary');
      if (clickedButton && this.phase === 'playing') this.screen.focus({ preventScroll: true });
    });
  }

  /** The competition that the latest run was an entry in, if any. */
  get competition(): string | undefined {
    return this.ticket?.competition;
  }

  /** Drops any run in play, and opens another: an entry, if a `competition` is named. */
  claim(competition?: string): void {
    if (this.phase === 'claiming') return;
    if (this.phase === 'playing' && this.ticket) forget(this.ticket);
    this.pace.abandon();
    this.result.hide();
    this.releaseRun?.();
    this.screen.focus({ preventScroll: true });
    this.bringIntoView();
    this.prompt('Getting a ticket…');
    this.opening = this.open(competition);
    this.enter('claiming');
  }

  /** Waits for a ticket that is on its way, and throws if no run is then open. */
  async started(): Promise<void> {
    await this.opening;
    if (this.phase !== 'attract') return;
    throw new Error(
      this.opening ? (byId('prompt').textContent ?? '') : 'No run has been asked for.',
    );
  }

  end(ending: Ending): void {
    if (this.phase !== 'playing' || !this.ticket) return;
    this.machine.stop?.();
    this.prompt('');
    const run = this.runOn(this.ticket);
    this.result.show(run, this.pace.stop(), ending, this.machine.soFar().progress);
    this.enter('over');
  }

  /** Ends the run if it is in play, and posts it. */
  post(name?: string): Promise<FinishedRun> {
    this.end(BY_CHOICE);
    return this.result.card?.post(name) ?? Promise.reject(new Error('There is no run to post.'));
  }

  prompt(...words: Child[]): void {
    fill(byId('prompt'), ...words);
  }

  /** The game is at the top of its page. */
  bringIntoView(): void {
    if (!isInView(byId('cabinet'))) scrollTo({ top: 0 });
  }

  takesKey(event: KeyboardEvent): boolean {
    return keyIsTaken(event, this.phase, this.screen);
  }

  takesPointer(event: PointerEvent): boolean {
    return pointerIsTaken(event, this.phase, this.screen);
  }

  private runOn({ runId, account, competition }: HeldTicket): KeptRun {
    const { play, score } = this.machine.soFar();
    const gameName = competition ? `Daily ${this.game.name}` : this.game.name;
    return { runId, gameName, play, score, account, receipts: this.pace.receipts };
  }

  private save(): void {
    const run = this.phase === 'playing' && this.ticket && this.runOn(this.ticket);
    if (run && run.score > 0) keep(run);
  }

  private async open(competition?: string): Promise<void> {
    const { slug: game, rulesVersion } = this.game;
    const account = currentAccount();
    try {
      this.ticket = await takeTicket(
        // A round with other rules than this page's then refuses before it spends an attempt.
        competition ? { competition, rulesVersion } : { game },
        account,
        patiently((reason) => this.prompt(reason)),
      );
    } catch (error) {
      if (!hasCode(error, 'unauthorized'))
        return this.giveUp(`No run could be opened. ${explain(error)}`);
      const why = account
        ? 'You have been signed out, so the next run will not count for your name. '
        : 'This server ranks only players who have signed in. ';
      return this.giveUp(why, el('a', { href: '/players' }, 'Sign in'));
    }
    if (this.ticket.rulesVersion !== rulesVersion) {
      return this.giveUp('The game’s rules have been updated. Reload the page to play.');
    }
    this.releaseRun = reserve(this.ticket.runId);
    this.prompt('');
    this.bringIntoView();
    this.pace.open(this.ticket.runId);
    this.machine.begin(this.ticket.seed);
    this.enter('playing');
  }

  private giveUp(...reason: Child[]): void {
    this.prompt(...reason);
    this.enter('attract');
  }

  private enter(phase: Phase): void {
    this.phase = phase;
    byId('cabinet').dataset.phase = phase;
    this.machine.onPhase?.();
    this.onPhase?.();
  }
}
