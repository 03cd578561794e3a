import type { EngineInput, Finding } from '#contracts';
import { isRecord, type Game } from '#games';
import type { TimedFinding } from './engine';
import { checkedFinding, failure, rejection } from './finding';

/** For an engine's own thread or process, where a game may throw, hang or run out of memory. */
export function judgeTimed(game: Game, input: EngineInput): TimedFinding {
  const start = performance.now();
  return { finding: judge(game, input), seconds: (performance.now() - start) / 1000 };
}

function judge(game: Game, input: EngineInput): Finding {
  const { rulesVersion, seed, mode, log, durationMs, ticketAgeMs } = input;
  try {
    const rules = game.rules[rulesVersion];
    const play = { log, durationMs, ...(mode && { mode }) };
    const replayed: unknown = rules.replay(seed, play);
    if (isRecord(replayed) && replayed.rejected !== undefined) return rejection(replayed.rejected);
    return checkedFinding(replayed, rules.flags(play, ticketAgeMs), durationMs);
  } catch (error) {
    return failure(String(error), error instanceof Error ? error.stack : undefined);
  }
}
