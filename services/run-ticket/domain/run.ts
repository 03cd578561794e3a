import {
  runIdOf,
  type LoggedEvent,
  type RunEvent,
  type RunStatus,
  type SubmissionRef,
  type Ticket,
} from '#contracts';

/** All that a run's events say about it. */
export interface Run {
  ticket: Ticket;
  openedAt: string;
  /** The position of its latest event. */
  latest: number;
  submission?: SubmissionRef;
  /** The request that awaits a verdict. There is at most one. */
  awaiting?: { request: number; requestId: string };
  verdict?: 'verified' | 'failed';
  /** Of every `RunVerified`, oldest first. */
  scores: readonly number[];
  disqualified: boolean;
  /** The latest re-verification of its whole game that has asked for it. */
  partOf?: number;
}

export function evolve(run: Run | undefined, event: LoggedEvent<RunEvent>): Run {
  const { position, at } = event;
  if (event.type === 'RunOpened') {
    const { game, rulesVersion, seed, expiresAt } = event.data;
    const ticket = { runId: runIdOf(event.stream), seed, game, rulesVersion, expiresAt };
    // Every field is there from the start: V8 copies an object of one fixed shape far faster.
    return {
      ticket,
      openedAt: at,
      latest: position,
      submission: undefined,
      awaiting: undefined,
      verdict: undefined,
      scores: [],
      disqualified: false,
      partOf: undefined,
    };
  }
  if (!run) throw new Error(`${event.stream} does not start with RunOpened`);

  const next: Run = { ...run, latest: position };
  switch (event.type) {
    case 'RunSubmitted': {
      const { hash, game, rulesVersion, name, player, requestId } = event.data;
      next.submission = { position, at, hash, game, rulesVersion, name, player };
      next.awaiting = { request: event.version, requestId };
      return next;
    }
    case 'ReverificationRequested':
      next.awaiting = { request: event.version, requestId: event.data.requestId };
      next.partOf = event.data.partOf ?? run.partOf;
      return next;
    case 'RunVerified':
      next.awaiting = undefined;
      next.verdict = 'verified';
      next.scores = [...run.scores, event.data.score];
      return next;
    case 'RunFailed':
      next.awaiting = undefined;
      next.verdict = 'failed';
      return next;
    case 'RunDisqualified':
    case 'RunReinstated':
      next.disqualified = event.type === 'RunDisqualified';
      return next;
  }
}

/** Undefined for a stream without events: no such run. */
export function runFrom(history: readonly LoggedEvent[]): Run | undefined {
  return (history as LoggedEvent<RunEvent>[]).reduce<Run | undefined>(evolve, undefined);
}

/** Expiry is no event: it follows from the time. */
export function statusOf(run: Run, now: number): RunStatus {
  if (!run.submission) return now >= Date.parse(run.ticket.expiresAt) ? 'expired' : 'open';
  return run.disqualified ? 'disqualified' : (run.verdict ?? 'pending');
}

export function lastScoreOtherThan(run: Run, score: number | undefined): number | undefined {
  return run.scores.findLast((earlier) => earlier !== score);
}
