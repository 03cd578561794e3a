import { ENGINE_LIMITS, type EngineInput, type Finding } from '#contracts';
import { isRecord, type Game } from '#games';
import type { TimedFinding } from './engine';
import { checkedFinding, failure, rejection } from './finding';

/** Replays the first runs of a batch: at least one, and as many more as it can begin within a slice. */
export function judgeSome(game: Game, inputs: EngineInput[]): TimedFinding[] {
  const findings: TimedFinding[] = [];
  let now = performance.now();
  const until = now + ENGINE_LIMITS.sliceMs;
  for (const input of inputs) {
    const [start, finding] = [now, judge(game, input)];
    now = performance.now();
    findings.push({ finding, seconds: (now - start) / 1000 });
    if (now >= until) break;
  }
  return findings;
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
