import { Injectable } from '@nestjs/common';
import { LIMITS, type Progress, type Standings, type Stored } from '#contracts';
import { Projector } from '../projection/projector';
import type { Rankings } from '../projection/rankings';
import { Store, type Judged } from '../projection/store';
import type { Board } from '../ranking/board';
import type { RankKey } from '../ranking/run-table';
import { Renderer, type View } from './renderer';

/** Under the asker's time-out for one try. */
const HOLD_MS = 1000;
/** How long runs that have their verdict wait for the rest of their batch. */
const STRAGGLER_MS = 25;

/** Where single runs stand. This is where a finish waits for its verdict. */
@Injectable()
export class RunStandings {
  constructor(
    private readonly projector: Projector,
    private readonly store: Store,
    private readonly renderer: Renderer,
  ) {}

  async of(runs: Stored[], wait: boolean): Promise<Standings> {
    const { projector } = this;
    const { rankings: asked } = projector;
    const forgotten = runs
      .map(({ position }) => position)
      .filter((position) => asked.mayHaveForgotten(position));
    const stored = new Map<number, Judged>();
    if (forgotten.length > 0)
      for (const entry of await this.store.judged(forgotten)) stored.set(entry.position, entry);
    // A new submission needs no check: its verdict is newer than anything that was there before it.
    if (!wait || stored.size > 0 || runs.some(({ position, latest }) => latest > position))
      await projector.freshen();

    const verdictOf = ({ position, latest }: Stored): Judged | undefined => {
      const { rankings } = projector;
      return rankings.position >= latest
        ? (rankings.recentVerdict(position) ?? stored.get(position))
        : undefined;
    };
    if (wait) {
      const isSettled = (run: Stored): boolean =>
        verdictOf(run) !== undefined ||
        projector.rankings.exclusions.disqualified.has(run.position);
      const some = await projector.waiters.until(() => runs.some(isSettled), HOLD_MS);
      if (some) await projector.waiters.until(() => runs.every(isSettled), STRAGGLER_MS);
    } else {
      await projector.reach(Math.max(...runs.map(({ latest }) => latest)), HOLD_MS);
    }

    return this.renderer.render((view) => pickStandings(view, runs, verdictOf), { keep: true });
  }
}

function pickStandings(
  view: View,
  runs: Stored[],
  verdictOf: (run: Stored) => Judged | undefined,
): () => Standings {
  const { rankings } = view;
  const boards: Board[] = [];
  const progress = runs.map((run): Progress => {
    if (rankings.exclusions.disqualified.has(run.position)) return { status: 'disqualified' };
    const entry = verdictOf(run);
    if (entry?.status !== 'verified') return { status: entry?.status ?? 'pending' };

    const { score, listing, result } = entry as Required<Judged>;
    const standing = {
      verifiedScore: score,
      ...ranksOf(rankings, entry),
      result,
      flags: listing.flags,
    };
    if (rankings.exclusions.banned.has(entry.player)) return { status: 'banned', standing };

    const board = rankings.ladder(entry.game, entry.rulesVersion).allTime;
    if (!boards.includes(board)) boards.push(board);
    return {
      status: 'verified',
      standing: { ...standing, name: listing.name, entry: { rank: standing.rank, ...listing } },
      top: boards.indexOf(board),
    };
  });

  const tops = boards.map((board) => [
    view.rows(board, board.run, 0, LIMITS.topRows),
    view.podium(board),
  ]);
  return () => ({
    runs: progress,
    tops: tops.map(([scores, podium]) => `"scores":${scores.json()},"podium":${podium.json()}`),
  });
}

function ranksOf(
  rankings: Rankings,
  entry: Judged,
): { rank: number | null; playerRank: number | null; personalBest: boolean; wonPodium: boolean } {
  const { allTime, players, table } = rankings.ladder(entry.game, entry.rulesVersion);
  const best = allTime.bestOf(players.find(entry.player));
  if (!best) return { rank: null, playerRank: null, personalBest: false, wonPodium: false };

  const rank = entry.score ? allTime.run.countAhead(entry as RankKey) + 1 : null;
  const playerRank = allTime.player.countAhead(table.keyOf(best)) + 1;
  const personalBest = table.position[best] === entry.position;
  return {
    rank,
    playerRank,
    personalBest,
    wonPodium: personalBest && playerRank <= LIMITS.podiumRows,
  };
}
