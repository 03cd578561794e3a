import {
  runIdOf,
  type Entry,
  type LoggedEvent,
  type RunFailed,
  type RunResult,
  type RunSubmitted,
  type RunVerified,
} from '#contracts';

/** The part of a board row that the engine gives, less the score. */
export type Details = Omit<Entry, 'id' | 'rank' | 'name' | 'score' | 'createdAt'>;

/** A submitted run, as its latest submission or verdict event leaves it. */
export interface StoredEntry {
  position: number;
  runId: string;
  game: string;
  rulesVersion: number;
  name: string;
  player: string;
  submittedAt: string;
  status: 'pending' | 'verified' | 'failed';
  flags: string[];
  previousScore?: number;
  /** These four are there when it is verified. */
  score?: number;
  tieBreak?: number;
  details?: Details;
  result?: RunResult;
}

export function entryFrom(event: LoggedEvent<RunSubmitted | RunVerified | RunFailed>): StoredEntry {
  const submitted = event.type === 'RunSubmitted';
  const { position, at } = submitted ? event : event.data.submission;
  const { game, rulesVersion, name, player } = submitted ? event.data : event.data.submission;
  const verified = event.type === 'RunVerified' ? event.data : undefined;
  return {
    position,
    runId: runIdOf(event.stream),
    game,
    rulesVersion,
    name,
    player,
    submittedAt: at,
    status: submitted ? 'pending' : verified ? 'verified' : 'failed',
    flags: verified?.flags ?? [],
    previousScore: submitted ? undefined : event.data.previousScore,
    score: verified?.score,
    tieBreak: verified?.tieBreak,
    details: verified && {
      durationMs: verified.durationMs,
      flags: verified.flags,
      ...inKeyOrder(verified.row),
    },
    result: (verified && inKeyOrder(verified.result)) as RunResult | undefined,
  };
}

/**
 * `jsonb` reorders keys, so an event read from the log differs from its broadcast. Replicas must
 * print the same bytes whichever they got, or one board would have several ETags.
 */
function inKeyOrder(fields: Record<string, number>): Record<string, number> {
  const ordered: Record<string, number> = {};
  for (const key of Object.keys(fields).sort()) ordered[key] = fields[key];
  return ordered;
}

/** A verified run as replies show it. */
export function toEntry(
  run: Pick<StoredEntry, 'runId' | 'name' | 'score' | 'submittedAt' | 'details'>,
  rank: number | null,
): Entry {
  return {
    id: run.runId,
    rank,
    name: run.name,
    score: run.score!,
    createdAt: run.submittedAt,
    ...run.details!,
  };
}

/** A submission is its stream's second event, so a verdict that answers a later one is a repeat. */
export function isFirstVerdict(event: RunVerified | RunFailed): boolean {
  return event.data.request === 2;
}
