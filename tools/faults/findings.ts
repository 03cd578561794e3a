import { LIMITS, type Row, type Run } from '#contracts';
import type { Ledger, Sent } from './ledger';

/** What the server shows once it is at rest. */
export interface Evidence {
  /** Each submitted run's place in the log, and its events from there on. */
  stored: Map<string, { position: number; types: string[] }>;
  boards: { game: string; run: Row[]; player: Row[]; podium: Row[] }[];
  /** The runs that belong on no board: those that score 0, and the poisoned. */
  unlisted: Map<string, Pick<Run, 'status' | 'verifiedScore'>>;
}

/** Run ids. All five lists are empty if the promise was kept. */
export interface Findings {
  lost: string[];
  duplicated: string[];
  wrong: string[];
  unexpected: string[];
  misranked: string[];
}

export function compare(ledger: Ledger, evidence: Evidence): Findings {
  const { stored, boards, unlisted } = evidence;
  const found: Findings = { lost: [], duplicated: [], wrong: [], unexpected: [], misranked: [] };
  const listed = new Map<string, (Row & { game: string })[]>();
  for (const { game, run } of boards) {
    for (const row of run) listed.set(row.id, [...(listed.get(row.id) ?? []), { ...row, game }]);
  }

  for (const run of ledger.runs.values()) {
    const { runId } = run;
    // A run whose outcome was unknown may be absent, but once stored it is owed like any other.
    if (!run.acknowledged && !stored.has(runId)) continue;
    const rows = listed.get(runId) ?? [];
    const fate = fateOf(run, rows[0], unlisted.get(runId));
    if (fate !== 'right') found[fate].push(runId);
    // A submission and one verdict.
    if (rows.length > 1 || (stored.get(runId)?.types.length ?? 0) > 2) found.duplicated.push(runId);
  }

  const isAccountedFor = (id: string): boolean => ledger.runs.has(id) && stored.has(id);
  const shown = new Set([...listed.keys(), ...stored.keys()]);
  found.unexpected = [...shown].filter((id) => !isAccountedFor(id));

  for (const board of boards) {
    // Only what is listed is sorted, so that one lost run does not misrank all those below it.
    const sorted = [...new Set(board.run.map(({ id }) => id).filter(isAccountedFor))]
      .map((id) => ({ ...ledger.runs.get(id)!, position: stored.get(id)!.position }))
      .sort((a, b) => b.score - a.score || b.tieBreak - a.tieBreak || a.position - b.position);
    const players = new Set<string>();
    const bests = sorted.filter(({ name }) => !players.has(name) && players.add(name));
    found.misranked = found.misranked.concat(
      outOfPlace(board.run, sorted),
      outOfPlace(board.player, bests),
      outOfPlace(board.podium, bests.slice(0, LIMITS.podiumRows)),
    );
  }
  return found;
}

function fateOf(
  run: Sent,
  row: (Row & { game: string }) | undefined,
  shown: Pick<Run, 'status' | 'verifiedScore'> | undefined,
): 'right' | 'lost' | 'wrong' {
  if ((run.answeredScore ?? run.score) !== run.score) return 'wrong';
  if (row) {
    const same = row.score === run.score && row.name === run.name && row.game === run.game;
    return same && !run.poison ? 'right' : 'wrong';
  }
  if (!shown || shown.status === 'pending') return 'lost';
  return (run.poison ? shown.status === 'failed' : shown.verifiedScore === 0) ? 'right' : 'wrong';
}

function outOfPlace(rows: Row[], expected: Sent[]): string[] {
  const wrong = expected.filter(
    ({ runId }, index) => rows[index]?.id !== runId || rows[index].rank !== index + 1,
  );
  return [...wrong.map(({ runId }) => runId), ...rows.slice(expected.length).map(({ id }) => id)];
}
