/** Why a game will not take some input. The reason names the field, the limit or the position. */
export interface Rejection {
  ok: false;
  code: 'invalid_request' | 'invalid_log' | 'invalid_state';
  reason: string;
}

export type Parsed<T> = { ok: true; value: T } | Rejection;

/**
 * A player's inputs in canonical form: equal play gives equal values, however it was spelled.
 * `durationMs` is a whole number; a game that has its own clock derives it from the log alone.
 */
export interface Play {
  log: string;
  durationMs: number;
  /** The ticket's mode, in a game that has modes. The server adds it; `parse` does not. */
  mode?: string;
  /** The `data` of a mode that was published at run time. The server adds it. */
  modeData?: unknown;
  /** What the studio's server vouched for when it opened the ticket. The server adds it. */
  params?: unknown;
}

/** What replaying a play gives. Every number is a safe integer. */
export interface Outcome {
  score: number;
  /** Orders equal scores, higher first. */
  tieBreak: number;
  /** The time that boards show. */
  durationMs: number;
  /** The `result` of a finish. */
  result: Record<string, number>;
  /** The game's own fields of a board row. */
  row: Record<string, number>;
  /** False keeps the run off the boards, as for a race that was not finished. */
  listed?: boolean;
}

/** An outcome of which only the score is required, or why the play was illegal. */
export type Replayed = (Pick<Outcome, 'score'> & Partial<Outcome>) | { rejected: string };

/** A run between two steps, as the step API shows it. */
export interface StepView {
  state: object;
  stateToken: string;
  observation: object;
  legalActions: object[];
  score: number;
  gameOver: boolean;
}

/** Stateless play, one action a call. `Run` is the game's own live state. */
export interface Stepping<Run = unknown> {
  spec: { goal: string; scoring: string; rules: string; actionGrammar: object };
  init(seed: number): Run;
  fromToken(token: string): Parsed<Run>;
  fromState(state: unknown): Parsed<Run>;
  /** Applies the action in place, or returns why not and leaves the run as it was. */
  act(run: Run, action: unknown): string | null;
  view(run: Run): Omit<StepView, 'state'>;
  toState(run: Run): StepView['state'];
}

/** Where an entry ends: in its log, in characters, and in game time. */
export interface TimedEntry {
  length: number;
  atMs: number;
}

/** One version of a game's rules. Once released, it never changes a score. */
export interface Rules<Result extends Replayed = Replayed> {
  /** Reads a finish body without its `name`. Refuses unknown fields, and never throws. */
  parse(fields: Record<string, unknown>): Parsed<Play>;
  /** Throws on a play that `parse` would not have produced. */
  replay(seed: number, play: Play): Result;
  /** Hints for moderators. `ticketAgeMs` is the time from opening the ticket to submitting. */
  flags(play: Play, ticketAgeMs: number): string[];
  /**
   * The game time at the end of the last entry of a canonical log's prefix. With it, a run can be
   * live. For a prefix that ends inside an entry it may throw, or count what there is of the entry.
   */
  gameTimeMs?(prefix: string): number;
  /** The same for every entry in one pass, which spares a long log many readings. */
  timeline?(log: string): Iterable<TimedEntry>;
  stepping?: Stepping;
  /** The modes that score as they did in the version before, and so keep their boards. */
  unchangedModes?: readonly string[];
  /** The modes whose tickets all have the same seed, so that rivals race the same track. */
  seeds?: Readonly<Record<string, number>>;
}

export interface Bot {
  name: string;
  /**
   * Plays a whole run. The same arguments give the same play. `mode` is the ticket's, in a game that
   * has modes. A bot that knows only the current rules may ignore `rulesVersion`.
   */
  play(
    seed: number,
    options?: { maxActions?: number; rulesVersion?: number } & Pick<
      Play,
      'mode' | 'modeData' | 'params'
    >,
  ): Play;
}

/** How a score prints: as milliseconds, or with its last digits after a decimal point. */
export type ScoreFormat = 'time' | { decimals: number; unit?: string };

/** When a game's days, weeks and months begin. */
export interface Periods {
  /** An IANA name, such as `Europe/Warsaw`. */
  timeZone: string;
  /** From 0 to 23. By default 0. */
  resetHour?: number;
  /** By default `monday`. */
  weekStartsOn?: string | number;
}

/** What a run may do and still be live. */
export interface LiveLimits {
  /** The longest time without a checkpoint, as in a tunnel. */
  gapMs: number;
  /** How long the game's clock may stand still, over the whole run. */
  pauseMs: number;
}

export interface Game {
  slug: string;
  name: string;
  genre: string;
  description: string;
  goal: string;
  /** The guide for agents, in Markdown. */
  guide?: string;
  ticketTtlMs: number;
  /** The version that new tickets get. */
  rulesVersion: number;
  /** The oldest version that a ticket may ask for. By default, the current one. */
  minRulesVersion?: number;
  /**
   * Such as levels or difficulties. A ticket names one, and each has its own boards. With this list,
   * even an empty one, more can be published while the server runs.
   */
  modes?: readonly string[];
  /** `owner` keeps replays from all but their player, unless they are a closed competition's. */
  replays?: 'public' | 'owner';
  /** For times and strokes. */
  lowerIsBetter?: boolean;
  scoreFormat?: ScoreFormat;
  /** By default, days begin at midnight in UTC, and weeks on Monday. */
  periods?: Periods;
  /** Only the studio's server may open its tickets, with `params`. */
  paramsRequired?: boolean;
  liveLimits?: Partial<LiveLimits>;
  /** The CPU time that one replay may take. By default, `REPLAY_TIME_LIMIT_MS`. */
  replayTimeLimitMs?: number;
  /** A page that shows a run. It is framed, and is sent the replay by `postMessage`. */
  viewerUrl?: string;
  /** Every version there has ever been, since stored runs must stay replayable. */
  rules: Readonly<Record<number, Rules>>;
  /** Names of the fields in `Outcome.row`, in column order. */
  rowFields: readonly string[];
  /** Weakest first. */
  bots?: readonly Bot[];
  /** The rules version that a step state or token was made under. Only for games that step. */
  rulesVersionOf?(carrier: { stateToken?: string; state?: unknown }): Parsed<number>;
}

/** Surge and Tidehook have a guide and bots, and never reject a play that they have parsed. */
export interface BuiltInGame extends Game {
  guide: string;
  bots: readonly Bot[];
  rules: Readonly<Record<number, Rules<Outcome>>>;
}
