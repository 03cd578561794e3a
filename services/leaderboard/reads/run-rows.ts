/** Rows of the `runs` view, as the API shows them. */
import { playerIdOf, type AdminRun, type Row, type RunStatus } from '#contracts';
import type { NameFilter } from '#names';
import type { Details } from '../boards/changes';
import type { Run } from '../generated/client';

/** For a verified run. */
export function toRow<Rank>(
  run: Run,
  rank: Rank,
  names?: NameFilter,
): Omit<Row, 'rank'> & { rank: Rank } {
  const { runId: id, player, score, submittedAt, details } = run;
  const [playerId, createdAt] = [playerIdOf(player), submittedAt.toISOString()];
  const name = names?.shown(player, run.name) ?? run.name;
  return { id, rank, name, playerId, score: Number(score), createdAt, ...(details as Details) };
}

export function toAdminRun(run: Run): AdminRun {
  const { runId, game, rulesVersion, name, banned, flags, score, previousScore } = run;
  return {
    runId,
    game,
    mode: run.mode ?? undefined,
    rulesVersion,
    status: run.disqualified ? 'disqualified' : (run.status as RunStatus),
    name,
    playerId: playerIdOf(run.player),
    banned,
    score: score === null ? null : Number(score),
    previousScore: previousScore === null ? null : Number(previousScore),
    flags,
    copiedFrom: run.copiedFrom ?? undefined,
    createdAt: run.submittedAt.toISOString(),
  };
}
