import { checkpointOf, LIVE_LIMITS, type Checkpoint } from '#client';
import type { Play, Rules, TimedEntry } from '#games';

export interface TimedCheckpoint {
  /** In game time. */
  atMs: number;
  checkpoint: Checkpoint;
}

/** What a client would have sent, and when, had it made this play in real time. */
export function planCheckpoints(rules: Rules, { log, durationMs }: Play): TimedCheckpoint[] {
  const entries = [...(rules.timeline?.(log) ?? readablePrefixes(rules, log))];
  const endMs = Math.max(durationMs, entries.at(-1)?.atMs ?? 0);
  const plan: TimedCheckpoint[] = [];
  let [atMs, made] = [0, 0];
  do {
    atMs = Math.min(atMs + LIVE_LIMITS.checkpointMs, endMs);
    while (made < entries.length && entries[made].atMs <= atMs) made++;
    plan.push({ atMs, checkpoint: checkpointOf(log.slice(0, entries[made - 1]?.length ?? 0)) });
  } while (atMs < endMs);
  return plan;
}

/** Only the game knows where its entries end, so it is asked about every prefix. */
function* readablePrefixes(rules: Rules, log: string): Generator<TimedEntry> {
  for (let length = 1; length <= log.length; length++) {
    try {
      const atMs = rules.gameTimeMs!(log.slice(0, length));
      if (Number.isFinite(atMs)) yield { length, atMs };
    } catch {
      // A game may throw on a prefix that ends inside an entry.
    }
  }
}
