import type { Competition, Row } from '#client';
import { currentAccount } from '../account/visitor';
import { refill, rowLine } from '../boards/rows';
import { button, el, setText } from '../shell/dom';
import { formatCount } from '../shell/format';
import { client, explain, ifFound } from '../shell/server';

/** A round's day in the visitor's language. It is the round's own day, wherever the visitor is. */
export function dayOf({ opensAt, timeZone }: Competition): string {
  return new Date(opensAt).toLocaleDateString(undefined, {
    day: 'numeric',
    month: 'short',
    timeZone,
  });
}

/** The top of today's round or of a past one, and the visitor's row if that is further down. */
export class RoundBoard {
  private readonly caption = el('p', { class: 'round-caption muted' });
  private readonly rows = el('ol', { class: 'round-rows', 'aria-label': 'Daily standings' });
  private readonly back = button('Back to today', () => this.choose(undefined), { hidden: true });
  readonly element = el('div', { class: 'round-board' }, this.caption, this.rows, this.back);
  private today: Competition | undefined;
  private past: Competition | undefined;
  private loads = 0;

  refresh(today: Competition): Promise<void> {
    this.today = today;
    return this.load();
  }

  choose(past: Competition | undefined): void {
    this.past = past;
    this.back.hidden = !past;
    refill(this.rows, []);
    setText(this.caption, 'Loading…');
    this.load().catch((error: unknown) => setText(this.caption, explain(error)));
  }

  private async load(): Promise<void> {
    const { today, past } = this;
    if (!today) return;
    const load = ++this.loads;
    const which = { competition: today.slug, round: (past ?? today).round };
    const { scores, total } = await client.scores(which);
    const yours = total > scores.length ? await yourRowBelow(scores, which) : [];
    if (load !== this.loads) return;
    refill(this.rows, [...scores, ...yours].map(rowLine));
    const standings = past?.status === 'final' ? 'final standings' : 'not yet final';
    const name = past ? `${dayOf(past)}, ${standings}` : 'Today';
    setText(
      this.caption,
      `${name} · ${total === 0 ? 'no entries yet' : formatCount(total, 'player')}`,
    );
  }
}

async function yourRowBelow(
  top: Row[],
  which: { competition: string; round: number },
): Promise<Row[]> {
  const playerId = currentAccount()?.playerId;
  if (!playerId || top.some((row) => row.playerId === playerId)) return [];
  return (await ifFound(client.around({ ...which, playerId, size: 1 })))?.scores ?? [];
}
