import { Injectable } from '@nestjs/common';
import {
  BOARD_LIMITS,
  LIMITS,
  playerIdOf,
  type Progress,
  type RunPositions,
  type Standings,
} from '#contracts';
import type { Entry } from '../boards/changes';
import type { Ladder } from '../boards/runs/ladder';
import type { Projection } from '../projections/projection';
import { Projector } from '../projections/projector';
import { Store } from '../projections/store';
import type { Rankings } from '../projections/rankings';

/** The tops that one reply holds, each once. */
type Tops = Map<Ladder, { index: number; text(): string }>;

/** Where single runs stand. This is where a finish gets its ranks. */
@Injectable()
export class RunStandings {
  constructor(
    private readonly projector: Projector,
    private readonly store: Store,
  ) {}

  async of(runs: RunPositions[], wait: boolean, withTops = true): Promise<Standings> {
    const { holdMs, stragglerMs } = BOARD_LIMITS;
    // A finish needs no look at the log's head: its own events are as new as its request.
    const areNew = wait && runs.every(({ position, latest }) => latest <= position + 1);
    const projection = areNew ? this.projector.current : await this.projector.fresh();
    const { rankings, subscription, verdicts } = projection;
    const deadline = performance.now() + holdMs;
    await projection.reach(Math.max(...runs.map(({ latest }) => latest)), holdMs);
    const older = await this.olderVerdicts(projection, runs);

    const verdictOf = ({ position, latest }: RunPositions): Entry | undefined =>
      projection.position >= latest ? (verdicts.peek(position) ?? older.get(position)) : undefined;
    const isSettled = (run: RunPositions): boolean =>
      verdictOf(run) !== undefined || isStruckOff(rankings, run);
    const leftMs = Math.max(0, deadline - performance.now());
    if (wait && (await subscription.until(() => runs.some(isSettled), leftMs)))
      await subscription.until(() => runs.every(isSettled), stragglerMs);

    const tops: Tops = new Map();
    const progress = runs.map((run) => progressOf(rankings, run, verdictOf(run), tops));
    return { runs: progress, tops: [...tops.values()].map(({ text }) => (withTops ? text() : '')) };
  }

  /** From the tables, the verdicts that memory no longer has. */
  private async olderVerdicts(
    projection: Projection,
    runs: RunPositions[],
  ): Promise<Map<number, Entry>> {
    const positions = runs
      .map(({ position }) => position)
      .filter((position) => position <= projection.forgotten && !projection.verdicts.has(position));
    if (positions.length === 0) return new Map();
    if (runs.some(({ latest }) => latest > projection.stored)) await projection.flush();
    const entries = await this.store.judged(positions);
    // Another replica may have moved the tables on, and memory must rank every run that was read.
    await projection.reach(Math.max(0, ...entries.map(({ asOf }) => asOf)), BOARD_LIMITS.holdMs);
    return new Map(entries.map((entry) => [entry.position, entry]));
  }
}

function isStruckOff({ facts }: Rankings, { position }: RunPositions): boolean {
  return facts.disqualified.has(position) || facts.erased.has(position);
}

/** Adds the top of the run's board to `tops`, if the reply needs it. */
function progressOf(
  rankings: Rankings,
  run: RunPositions,
  verdict: Entry | undefined,
  tops: Tops,
): Progress {
  if (isStruckOff(rankings, run)) return { status: 'disqualified' };
  if (verdict?.status !== 'verified') return { status: verdict?.status ?? 'pending' };

  const { facts } = rankings;
  const home = rankings.homeOf(verdict);
  const ladder = home.ladders.find(home.courseOf({ ...verdict, unplaced: undefined })!);
  const player = facts.players.find(verdict.player);
  const playerId = playerIdOf(verdict.player);
  const entry = {
    id: verdict.runId,
    rank: home.rankOfRun(run.position),
    name: facts.nameFilter.shown(
      verdict.player,
      (playerId && facts.names.get(player)) ?? verdict.name,
    ),
    playerId,
    score: verdict.score!,
    createdAt: verdict.submittedAt,
    pace: verdict.pace,
    ...verdict.details!,
  };
  const playerRank = ladder.allTime.rankOfPlayer(player);
  const best = ladder.allTime.bests.get(player);
  const personalBest = best !== 0 && best === home.runs.rowAt(run.position);
  const standing = {
    name: entry.name,
    playerId,
    verifiedScore: entry.score,
    rank: entry.rank,
    playerRank,
    personalBest,
    wonPodium: personalBest && playerRank! <= LIMITS.podiumRows,
    entry,
    result: verdict.result!,
    flags: verdict.flags,
  };
  if (!tops.has(ladder)) tops.set(ladder, { index: tops.size, text: () => home.top(ladder) });
  const status = facts.bans.has(verdict.player) ? 'banned' : 'verified';
  return { status, standing, top: tops.get(ladder)!.index };
}
