import type { BoardFilter, Pace } from '#client';
import { el, setText } from '../shell/dom';
import { client, hasLiveRuns } from '../shell/server';
import { choices, press } from './choices';

const NAMES: Record<Pace, string> = { live: 'Live', open: 'Open' };
const MEANINGS: Record<Pace, string> = {
  live: 'Only runs that were played in real time.',
  open: 'Every verified run, at any pace.',
};

/** The live board or the open one. Until the visitor chooses, it is the live one if that has rows. */
export class PaceChoice {
  private chosen: Pace | undefined;
  /** By mode. It is found once, so that the board never changes under its reader. */
  private readonly firstShown = new Map<string | undefined, Pace>();
  private readonly meaning = el('p', { class: 'pace-meaning' });
  private readonly buttons = choices('Pace', NAMES, 'open', (pace) => {
    this.chosen = pace;
    this.onChoose();
  });
  readonly element = el('div', { hidden: true }, this.buttons, this.meaning);

  constructor(private readonly onChoose: () => void) {}

  /** It is not, for a game that has no live runs. */
  get offered(): boolean {
    return !this.element.hidden;
  }

  /** The pace at which to show a board. */
  async decide(filter: BoardFilter, signal: AbortSignal): Promise<Pace> {
    if (!(await hasLiveRuns(filter.game))) return 'open';
    const pace =
      this.chosen ??
      this.firstShown.get(filter.mode) ??
      ((await hasLiveRows(filter, signal)) ? 'live' : 'open');
    signal.throwIfAborted();
    this.firstShown.set(filter.mode, pace);
    press(this.buttons, pace);
    setText(this.meaning, MEANINGS[pace]);
    this.element.hidden = false;
    return pace;
  }
}

function hasLiveRows(filter: BoardFilter, signal: AbortSignal): Promise<boolean> {
  return client.scores({ ...filter, pace: 'live', limit: 1 }, { signal }).then(
    ({ total }) => total > 0,
    // The open board then meets the same trouble, and tells of it.
    () => false,
  );
}
