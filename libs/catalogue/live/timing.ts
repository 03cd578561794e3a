import { liveLimitsOf, type EngineInput, type Finding, type Timing } from '#contracts';
import { gameClockOf, type Clocked } from './game-clock';
import { judgeRealTime } from './real-time';

/** Adds to an outcome whether its game kept to the server's clock, if the input has sightings. */
export function withTiming(finding: Finding, input: EngineInput, rules: Clocked): Finding {
  if (!input.sightings || !('outcome' in finding)) return finding;
  try {
    return { timing: timingOf(input, rules), ...finding };
  } catch {
    // The game's `timeline` threw, which must not cost the player their run.
    return { timing: 'unsupported', ...finding };
  }
}

function timingOf(input: EngineInput, rules: Clocked): Timing {
  const { endMs, entryMs, nextEntryMs } = gameClockOf(rules, input);
  if (!Number.isFinite(endMs)) return 'unsupported';
  const { seen, finishedMs } = input.sightings!;
  const sightings = seen.map(([seenMs, length]) => ({
    seenMs,
    entryMs: entryMs(length),
    nextEntryMs: () => nextEntryMs(length),
  }));
  if (!sightings.every((each) => Number.isFinite(each.entryMs))) return 'bad-receipt';
  return judgeRealTime({ sightings, endMs, finishedMs, ...liveLimitsOf(input) });
}
