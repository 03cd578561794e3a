import { JUDGING_LIMITS } from '#contracts';
import type { Play, Rules, TimedEntry } from '#games';

/** The game times of one play, by the length of a prefix of its log. */
export interface GameClock {
  endMs: number;
  /** Of the prefix's last entry. Not a number if the game cannot read the prefix. */
  entryMs(length: number): number;
  /** Of the entry after the prefix, or else of the end. */
  nextEntryMs(length: number): number;
}

export type Clocked = Pick<Rules, 'gameTimeMs' | 'timeline'>;

export function gameClockOf(rules: Clocked, play: Play): GameClock {
  return rules.timeline
    ? fromTimeline([...rules.timeline(play.log)], play)
    : fromPrefixes(rules, play);
}

function fromTimeline(entries: TimedEntry[], { durationMs }: Play): GameClock {
  const endMs = Math.max(durationMs, entries.at(-1)?.atMs ?? 0);
  const countWithin = (length: number): number => {
    let [low, high] = [0, entries.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (entries[middle].length <= length) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return {
    endMs,
    entryMs: (length) => entries[countWithin(length) - 1]?.atMs ?? 0,
    nextEntryMs: (length) => entries[countWithin(length)]?.atMs ?? endMs,
  };
}

function fromPrefixes(rules: Clocked, { log, durationMs }: Play): GameClock {
  const known = new Map([[0, 0]]);
  const entryMs = (length: number): number => {
    if (!known.has(length)) known.set(length, gameTimeOf(rules, log.slice(0, length)));
    return known.get(length)!;
  };
  const endMs = Math.max(durationMs, entryMs(log.length));

  /**
   * Only the game knows where an entry ends, so the prefix grows until its time does. That may be
   * the first digit of a number. A further digit shows itself by multiplying the time that has
   * passed, where a further entry only adds to it.
   */
  const nextEntryMs = (length: number): number => {
    const passedMs = (end: number): number => entryMs(end) - entryMs(length);
    let first = length + 1;
    while (first <= log.length && !(passedMs(first) > 0)) first++;
    if (first > log.length) return endMs;

    let [found, previous] = [first, first];
    const last = Math.min(log.length, first + JUDGING_LIMITS.timeDigits);
    for (let end = first + 1; end <= last; end++) {
      if (passedMs(end) > JUDGING_LIMITS.digitFactor * passedMs(previous)) found = end;
      if (passedMs(end) > passedMs(previous)) previous = end;
    }
    return entryMs(found);
  };
  return { endMs, entryMs, nextEntryMs };
}

function gameTimeOf(rules: Clocked, prefix: string): number {
  try {
    const ms = rules.gameTimeMs!(prefix);
    return Number.isFinite(ms) ? ms : NaN;
  } catch {
    return NaN;
  }
}
