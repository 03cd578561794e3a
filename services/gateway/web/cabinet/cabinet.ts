import type { Game, Play } from '#games';
import { byId, setText } from '../shell/dom';
import { explain, explainRetry } from '../shell/server';
import { type Ending, ResultScreen } from './result-screen';
import { type HeldTicket, takeTicket } from './ticket';

/** Longer than a rate limit's minute. */
const CLAIM_RETRY_MS = 75_000;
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

/** The game inside a cabinet. */
export interface Machine {
  begin(seed: number): void;
  /** The run as it stands, when it ends. */
  conclude(): { play: Play; score: number; progress: string };
  onPhase?(): void;
}

/** What both games do around a run: attract mode, the ticket, the ending and the post. */
export class Cabinet {
  phase: Phase = 'attract';
  /** Has the keyboard's focus during play. */
  readonly screen = byId('screen');
  private readonly result = new ResultScreen();
  private ticket: HeldTicket | undefined;

  constructor(
    private readonly game: Game,
    private readonly machine: Machine,
  ) {
    byId('play').addEventListener('click', () => this.claim());
    byId('again').addEventListener('click', () => this.claim());
    byId('end').addEventListener('click', () => this.end(BY_CHOICE));
    // Leaving mid-run ends it, which keeps it for posting at the next visit.
    addEventListener('pagehide', () => this.end(BY_CHOICE));
    // A timer, because a hidden tab draws no frames while its ticket goes on ageing.
    setInterval(() => this.ticket?.nearlyExpired() && this.end(NEAR_EXPIRY), EXPIRY_CHECK_MS);
    // Otherwise the space bar would press the last button clicked, and not play.
    document.addEventListener('click', ({ detail, target }) => {
      const clickedButton =
        detail > 0 && (target as Element).closest('.board button, .vent, summary');
      if (clickedButton) this.screen.focus({ preventScroll: true });
    });
  }

  /** Drops any run in play, and opens another. */
  claim(): void {
    if (this.phase === 'claiming') return;
    this.result.hide();
    this.screen.focus({ preventScroll: true });
    this.prompt('Getting a ticket…');
    this.enter('claiming');
    void this.open();
  }

  end(ending: Ending): void {
    if (this.phase !== 'playing' || !this.ticket) return;
    const { play, score, progress } = this.machine.conclude();
    const run = { runId: this.ticket.runId, gameName: this.game.name, play, score };
    this.prompt('');
    this.result.show(run, ending, progress);
    this.enter('over');
  }

  prompt(text: string): void {
    setText(byId('prompt'), text);
  }

  private async open(): Promise<void> {
    try {
      this.ticket = await takeTicket(this.game.slug, {
        retryForMs: CLAIM_RETRY_MS,
        onRetry: (error, pauseMs) => this.prompt(explainRetry(error, pauseMs)),
      });
    } catch (error) {
      return this.giveUp(`No run could be opened. ${explain(error)}`);
    }
    if (this.ticket.rulesVersion !== this.game.rulesVersion) {
      return this.giveUp('The game’s rules have been updated. Reload the page to play.');
    }
    this.prompt('');
    this.machine.begin(this.ticket.seed);
    this.enter('playing');
  }

  private giveUp(reason: string): void {
    this.prompt(reason);
    this.enter('attract');
  }

  private enter(phase: Phase): void {
    this.phase = phase;
    byId('cabinet').dataset.phase = phase;
    this.machine.onPhase?.();
  }
}

/** Whether a key press is for the game, and not for the browser, a field or a focused control. */
export function isGameKey(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  const owners = event.code === 'Space' ? 'input, button, summary' : 'input';
  return !(event.target instanceof Element && event.target.closest(owners));
}
