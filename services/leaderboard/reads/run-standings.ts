import { Injectable } from '@nestjs/common';
import { LIMITS, type Progress, type Standings, type Stored } from '#contracts';
import { toEntry, type StoredEntry } from '../projection/entry';
import { Projector } from '../projection/projector';
import type { Rankings } from '../projection/rankings';
import { Store } from '../projection/store';
import type { Ladder } from '../ranking/ladder';
import type { RankKey } from '../ranking/run-table';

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
  ) {}

  async of(runs: Stored[], wait: boolean): Promise<Standings> {
    const { projector } = this;
    const { rankings: asked } = projector;
    const forgotten = runs
      .map(({ position }) => position)
      .filter((position) => asked.mayHaveForgotten(position));
    const stored = new Map<number, StoredEntry>();
    if (forgotten.length > 0)
      for (const entry of await this.store.judged(forgotten)) stored.set(entry.position, entry);
    // A new submission needs no check: its verdict is newer than anything that was there before it.
    if (!wait || stored.size > 0 || runs.some(({ position, latest }) => latest > position))
      await projector.freshen();

    const verdictOf = ({ position, latest }: Stored): StoredEntry | undefined => {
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

    const ladders: Ladder[] = [];
    const progress = runs.map((run) =>
      progressOf(projector.rankings, run, verdictOf(run), ladders),
    );
    return { runs: progress, tops: ladders.map((ladder) => ladder.printTop()) };
  }
}

/** Adds the run's ladder to `ladders`, if the reply needs its top. */
function progressOf(
  rankings: Rankings,
  { position }: Stored,
  entry: StoredEntry | undefined,
  ladders: Ladder[],
): Progress {
  if (rankings.exclusions.disqualified.has(position)) return { status: 'disqualified' };
  if (entry?.status !== 'verified') return { status: entry?.status ?? 'pending' };

  const { name, score, result, flags } = entry as Required<StoredEntry>;
  const ladder = rankings.ladder(entry.game, entry.rulesVersion);
  const player = ladder.players.find(entry.player);
  const playerRank = ladder.allTime.rankOfPlayer(player);
  const rank = playerRank && score ? ladder.allTime.run.countAhead(entry as RankKey) + 1 : null;
  const personalBest = ladder.table.position[ladder.allTime.bestOf(player)] === position;
  const wonPodium = personalBest && playerRank! <= LIMITS.podiumRows;
  const standing = {
    name,
    verifiedScore: score,
    rank,
    playerRank,
    personalBest,
    wonPodium,
    entry: toEntry(entry, rank),
    result,
    flags,
  };
  if (rankings.exclusions.banned.has(entry.player)) return { status: 'banned', standing };

  if (!ladders.includes(ladder)) ladders.push(ladder);
  return { status: 'verified', standing, top: ladders.indexOf(ladder) };
}
