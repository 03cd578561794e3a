import type { Board } from '#contracts';
import { GAMES } from '#games';
import { Monotonic } from './monotonic';
import type { Visitor } from './visitor';

/** Reads the built-in games' boards. Nobody moderates those, so they can only grow. */
export class Watcher {
  private readonly reads: Monotonic;

  constructor(private readonly visitor: Visitor) {
    this.reads = new Monotonic(visitor.ledger);
  }

  async look(): Promise<void> {
    const { visitor, reads } = this;
    const game = visitor.pick(GAMES).slug;
    const checks = {
      runs: reads.begin(`the number of ${game}'s runs`),
      best: reads.begin(`${game}'s best score`),
      day: reads.begin(`the end of ${game}'s day`),
    };
    const window = visitor.chance(0.25) ? 'day' : 'all';
    const path = `/api/scores?${new URLSearchParams({ game, window, limit: '1' })}`;
    const reply = await visitor.call({ what: 'watch', path, expected: [200] });
    if (reply?.status !== 200) return;
    const { total, scores, resetsAt } = reply.body as unknown as Board;
    if (window === 'day') return checks.day(Date.parse(resetsAt!));
    checks.runs(total);
    checks.best(scores[0]?.score ?? 0);
  }
}
