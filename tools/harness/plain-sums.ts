/** A summed board worked out the slow, obvious way. It shares no code with the leaderboard. */
import type { SummedBoard } from '#contracts';
import { bestOfEachPlayer, plainSort, type Sortable } from './plain-sort';

export interface Summable extends Sortable {
  player: string;
  team?: string | null;
  mode?: string;
}

export interface PlainSum<Run> {
  /** A player, or a team. */
  owner: string;
  score: bigint;
  members?: number;
  /** Those that count, oldest first. */
  runs: Run[];
}

type Terms = Pick<SummedBoard, 'modes' | 'score' | 'points' | 'teamBest'> & { by?: string };

/** `field` is every listed run of its modes and its time. Those that `shows` refuses only take places. */
export function plainSums<Run extends Summable>(
  { modes, score, points, by, teamBest }: Terms,
  lowerIsBetter: boolean,
  field: Run[],
  shows: (run: Run) => unknown = () => true,
): PlainSum<Run>[] {
  const memberOf = ({ player, team }: Run): string =>
    by === 'team' ? `${team}\n${player}` : player;
  const values = new Map<Run, number>();
  for (const runs of groups(field, ({ mode }) => mode)) {
    const sorted = plainSort(runs, lowerIsBetter);
    const own = sorted.filter(shows);
    const newest = own.toSorted((a, b) => b.position - a.position);
    if (points) {
      for (const [place, run] of bestOfEachPlayer(sorted, ({ player }) => player).entries())
        if (points[place] && shows(run)) values.set(run, points[place]);
    } else {
      const counted =
        score === 'total' ? own : bestOfEachPlayer(score === 'best' ? own : newest, memberOf);
      for (const run of counted) values.set(run, run.score);
    }
  }

  const lowestLeads = lowerIsBetter && !points;
  const sumOf = (owner: string, runs: Run[]): PlainSum<Run> => ({
    owner,
    score: runs.reduce((sum, run) => sum + BigInt(values.get(run)!), 0n),
    runs: runs.toSorted((a, b) => a.position - b.position),
  });
  const ranked = (sums: PlainSum<Run>[]): PlainSum<Run>[] =>
    sums.toSorted(
      (a, b) =>
        Number(lowestLeads ? a.score - b.score : b.score - a.score) ||
        a.runs.at(-1)!.position - b.runs.at(-1)!.position,
    );
  const players = ranked(
    groups([...values.keys()], memberOf)
      .filter((runs) => !lowestLeads || runs.length === (modes?.length ?? 1))
      .map((runs) => sumOf(runs[0].player, runs)),
  );
  if (by !== 'team') return players;
  return ranked(
    groups(players, ({ runs }) => runs[0].team)
      .filter((members) => members[0].runs[0].team && (!lowestLeads || members.length >= teamBest!))
      .map((members) => {
        const runs = members.slice(0, teamBest).flatMap((member) => member.runs);
        return { ...sumOf(runs[0].team!, runs), members: members.length };
      }),
  );
}

function groups<T>(items: T[], keyOf: (item: T) => unknown): T[][] {
  const byKey = new Map<unknown, T[]>();
  for (const item of items) if (!byKey.get(keyOf(item))?.push(item)) byKey.set(keyOf(item), [item]);
  return [...byKey.values()];
}
