/**
 * Whether a game's clock kept to the server's. Nobody says when game time started, so the question
 * is whether there is any one start that explains every receipt. Times are in milliseconds.
 */
import { LIVE_LIMITS } from '#contracts';
import type { LiveLimits } from '#games';

const { checkpointMs, driftMs, skewMs, startMs } = LIVE_LIMITS;
const LATENCY_MS = driftMs - LIVE_LIMITS.pauseMs;

/** What one receipt shows: at this time the game had made one entry, and not yet the next. */
export interface Sighting {
  /** On the server's clock, from the ticket's opening. */
  seenMs: number;
  /** The game time of the last entry that the receipt covers. */
  entryMs: number;
  /** That of the entry after it, or else of the end. It may be expensive, so it is asked only at need. */
  nextEntryMs(): number;
}

export interface SightedRun extends LiveLimits {
  /** At least one, earliest first. */
  sightings: readonly Sighting[];
  /** The game time at which the run ended. */
  endMs: number;
  /** When its finish came, from the ticket's opening. */
  finishedMs: number;
}

type Judgement = 'sound' | 'too-fast' | 'too-slow' | 'gap';

export function judgeRealTime(run: SightedRun): Judgement {
  const judgement = judgeAll(run);
  if (judgement === 'sound') return judgement;
  // A game never catches up, so a receipt that alone is behind was slow on its way. It counts as lost.
  const start = latestStart(run.sightings);
  const behind = run.sightings.map((each) => isBehind(each, start, run));
  const sightings = run.sightings.filter(
    (_, n) => !behind[n] || behind[n - 1] || (behind[n + 1] ?? true),
  );
  return judgeAll({ ...run, sightings }) === 'sound' ? 'sound' : judgement;
}

function judgeAll(run: SightedRun): Judgement {
  const { sightings, endMs, finishedMs, gapMs } = run;
  const firstBehind = (start: number): number =>
    sightings.findIndex((each) => isBehind(each, start, run));
  const explains = (start: number): boolean => start >= -skewMs && firstBehind(start) < 0;

  let start = latestStart(sightings);
  if (start < -skewMs) return 'too-fast';
  const behind = firstBehind(start);
  if (behind >= 0) {
    // It has fallen behind the receipts before it, or else those after it have run ahead.
    const startSoFar = latestStart(sightings.slice(0, behind));
    return isBehind(sightings[behind], startSoFar, run) ? 'too-slow' : 'too-fast';
  }

  // Each further rule may move the start earlier, and the receipts must still fit it.
  start = Math.min(start, startMs);
  if (!explains(start)) return 'too-slow';

  start = Math.min(start, finishedMs + driftMs - endMs);
  if (!explains(start)) return 'too-fast';

  const last = sightings[sightings.length - 1];
  start = Math.min(start, last.seenMs + gapMs - endMs);
  if (!explains(start) || endMs - last.nextEntryMs() > gapMs) return 'gap';

  // A phone sends nothing while its game is put away, so a long pause may lengthen a gap.
  const longPauseMs = Math.max(0, run.pauseMs - LIVE_LIMITS.pauseMs);
  const hasGap = sightings.some(({ seenMs, entryMs }, index) => {
    const before = sightings[index - 1];
    const overMs = seenMs - (before?.seenMs ?? start) - gapMs;
    return overMs > 0 && (overMs > longPauseMs || entryMs - (before?.nextEntryMs() ?? 0) > gapMs);
  });
  return hasGap ? 'gap' : 'sound';
}

/** No entry is seen before it is made, so the game cannot have started later than this. */
function latestStart(sightings: readonly Sighting[]): number {
  return sightings.reduce((least, each) => Math.min(least, each.seenMs - each.entryMs), Infinity);
}

/** Whether a receipt lacks an entry which a game with this start should have made by then. */
function isBehind(sighting: Sighting, start: number, { endMs, pauseMs }: SightedRun): boolean {
  const dueMs = sighting.seenMs - start - LATENCY_MS - pauseMs;
  if (dueMs <= sighting.entryMs) return false;
  const nextMs = sighting.nextEntryMs();
  // A client's timer may fire once more after the game has ended.
  return dueMs > (nextMs < endMs ? nextMs : endMs + checkpointMs);
}
