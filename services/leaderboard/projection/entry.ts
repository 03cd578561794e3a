import type {
  Entry,
  LoggedEvent,
  RunFailed,
  RunResult,
  RunSubmitted,
  RunVerified,
} from '#contracts';

/** A board row before it has a rank. */
export type Listing = Omit<Entry, 'rank'>;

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
  verdictPosition?: number;
  previousScore?: number;
  /** These four are there when it is verified. */
  score?: number;
  tieBreak?: number;
  listing?: Listing;
  result?: RunResult;
}

export function entryFrom(event: LoggedEvent<RunSubmitted | RunVerified | RunFailed>): StoredEntry {
  const runId = event.stream.slice('run:'.length);
  const { position, at } = event.type === 'RunSubmitted' ? event : event.data.submission;
  const { game, rulesVersion, name, player } =
    event.type === 'RunSubmitted' ? event.data : event.data.submission;
  const entry: StoredEntry = {
    position,
    runId,
    game,
    rulesVersion,
    name,
    player,
    submittedAt: at,
    status: 'pending',
    flags: [],
  };
  if (event.type === 'RunSubmitted') return entry;

  entry.status = event.type === 'RunFailed' ? 'failed' : 'verified';
  entry.verdictPosition = event.position;
  entry.previousScore = event.data.previousScore;
  if (event.type === 'RunFailed') return entry;

  const { score, tieBreak, durationMs, flags, row, result } = event.data;
  entry.flags = flags;
  entry.score = score;
  entry.tieBreak = tieBreak;
  entry.listing = { id: runId, name, score, durationMs, createdAt: at, flags, ...row };
  entry.result = result as unknown as RunResult;
  return entry;
}

/** A submission is its stream's second event, so a verdict that answers a later one is a repeat. */
export function isFirstVerdict(event: RunVerified | RunFailed): boolean {
  return event.data.request === 2;
}
