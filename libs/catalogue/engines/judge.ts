import type { EngineInput, Finding } from '#contracts';
import { isRecord, type Game, type Play } from '#games';
import { withTiming } from '../live/timing';
import type { TimedFinding } from './engine';
import { checkedFinding, failure, rejection } from './finding';

/** For an engine's own thread or process, where a game may throw, hang or run out of memory. */
export function judgeTimed(game: Game, input: EngineInput): TimedFinding {
  const start = performance.now();
  return { finding: judge(game, input), seconds: (performance.now() - start) / 1000 };
}

function judge(game: Game, input: EngineInput): Finding {
  const { rulesVersion, seed, mode, modeData, params, log, durationMs, ticketAgeMs } = input;
  try {
    const rules = game.rules[rulesVersion];
    const play: Play = { log, durationMs };
    if (mode) play.mode = mode;
    if (modeData !== undefined) play.modeData = modeData;
    if (params !== undefined) play.params = params;
    const replayed: unknown = rules.replay(seed, play);
    if (isRecord(replayed) && replayed.rejected !== undefined) return rejection(replayed.rejected);
    const finding = checkedFinding(replayed, rules.flags(play, ticketAgeMs), durationMs);
    return withTiming(finding, input, rules);
  } catch (error) {
    return failure(String(error), error instanceof Error ? error.stack : undefined);
  }
}
