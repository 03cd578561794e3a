import type { Replay } from '#contracts';
import { findGame, findRules, GAMES, isSeed, MAX_SEED } from '#games';

export interface Recomputed {
  /** Whether the two scores agree. */
  ok: boolean;
  game: string;
  rulesVersion: number;
  seed: number;
  score: number;
  claimedScore: number;
  result: Record<string, number>;
}

/** Plays a replay again with the engines in this package, or says why it is not a replay. */
export function recompute(replay: unknown): Recomputed | string {
  if (typeof replay !== 'object' || replay === null || Array.isArray(replay)) {
    return 'a replay is one JSON object';
  }
  const given: Partial<Record<keyof Replay, unknown>> = replay;
  const { game, rulesVersion, seed, log, durationMs, verifiedScore } = given;
  if (typeof game !== 'string' || !findGame(game)) {
    return `game must be ${GAMES.map(({ slug }) => `"${slug}"`).join(' or ')}`;
  }
  if (typeof rulesVersion !== 'number') return 'rulesVersion must be a number';
  const rules = findRules(game, rulesVersion);
  if (!rules) return `this replayboard does not have rules version ${rulesVersion} of ${game}`;
  if (typeof seed !== 'number' || !isSeed(seed)) {
    return `seed must be a whole number from 0 to ${MAX_SEED}`;
  }
  if (typeof verifiedScore !== 'number') return 'verifiedScore must be a number';
  if (typeof log !== 'string') return 'log must be a string';

  const play = rules.parse({ log, durationMs });
  if (!play.ok) return play.reason;
  const { score, result } = rules.replay(seed, play.value);
  const ok = score === verifiedScore;
  return { ok, game, rulesVersion, seed, score, claimedScore: verifiedScore, result };
}
