import { el, setText } from '../shell/dom';
import { explain } from '../shell/server';

/** Runs one of a panel's actions at a time, and says how it went. */
export class ActionStatus {
  readonly element = el('p', { role: 'status' });
  private busy = false;

  /** `action` may give words to show. */
  async run(action: () => Promise<string | void>): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.say('One moment…', 'muted');
    try {
      this.say((await action()) ?? '', 'muted');
    } catch (error) {
      this.say(explain(error), 'bad');
    } finally {
      this.busy = false;
    }
  }

  private say(words: string, tone: string): void {
    this.element.className = tone;
    setText(this.element, words);
  }
}
