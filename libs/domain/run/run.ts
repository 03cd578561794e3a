import {
  isVerdict,
  playerIdOf,
  runIdOf,
  timingOf,
  type DatedTicket,
  type LoggedEvent,
  type Opening,
  type Receipts,
  type RoundRef,
  type RunOpened,
  type RunStatus,
  type Sightings,
  type SubmissionRef,
} from '#contracts';
import { evolveRuling, type Ruling } from '../ruling/ruling';

/** A ticket as the log has it. */
export type OpenedTicket = Omit<RunOpened['data'], 'v'> & { runId: string };

export function vouchedFor({
  params,
}: Opening): Pick<OpenedTicket, 'vouched' | 'params'> | undefined {
  return params === undefined ? undefined : { vouched: true, params };
}

/** The ticket as it goes to a gateway: its `params` may be long, and few need them. */
export function datedTicket({ ticket: { params, ...ticket }, openedAt }: Run): DatedTicket {
  return { openedAt, ...ticket };
}

/** All that a run's events say about it. */
export interface Run {
  ticket: OpenedTicket;
  openedAt: string;
  /** The position of its latest event. */
  latest: number;
  submission?: SubmissionRef;
  durationMs?: number;
  expectedScore?: number;
  receipts?: Receipts;
  /** Until a replay has judged them. That first judgement stands. */
  sightings?: Sightings;
  /** Its first verdict came after its round was final. */
  late?: boolean;
  copiedFrom?: string;
  /** The position of its first verdict. */
  judgedAt?: number;
  /** Neither its score nor its flags have changed since a moderator approved it. */
  approved?: boolean;
  /** The request that awaits a verdict. There is at most one. */
  awaiting?: { request: number; requestId?: string; partOf?: number };
  verdict?:
    | { status: 'verified'; score: number; flags: string[] }
    | { status: 'failed' | 'rejected'; error: string; stack?: string };
  /** Its last re-verification failed, and left `verdict` as it was. */
  failure?: { error: string; stack?: string };
  /** Of every `RunVerified`, oldest first. */
  scores: number[];
  ruling?: Ruling;
  /** The latest re-verification of its whole game that has asked for it. */
  reverifiedBy?: number;
}

/** A run that was never opened is undefined, and so is one that was erased. */
export function evolveRun(run: Run | undefined, event: LoggedEvent): Run | undefined {
  const { position, at, version: request, metadata } = event;
  if (event.type === 'RunOpened') {
    const { v, ...ticket } = event.data;
    const runId = runIdOf(event.stream);
    return { ticket: { runId, ...ticket }, openedAt: at, latest: position, scores: [] };
  }
  if (!run || event.erased) return undefined;

  run.latest = position;
  if (isVerdict(event)) {
    run.awaiting = run.failure = undefined;
    run.judgedAt ??= position;
  }
  switch (event.type) {
    case 'RunSubmitted': {
      const { v, log, durationMs, expectedScore, receipts, sightings, ...about } = event.data;
      run.submission = { position, at, ...about };
      // A ticket without a player becomes that of the account whose token came with its finish.
      run.ticket.playerId ??= playerIdOf(about.player) ?? undefined;
      Object.assign(run, { durationMs, expectedScore, receipts, sightings });
      run.awaiting = { request, requestId: metadata.requestId };
      break;
    }
    case 'ReverificationRequested':
      run.awaiting = { request, requestId: metadata.requestId, partOf: event.data.partOf };
      run.reverifiedBy = event.data.partOf ?? run.reverifiedBy;
      break;
    case 'RunVerified':
      run.verdict = { status: 'verified', score: event.data.score, flags: event.data.flags };
      run.scores.push(event.data.score);
      if (run.receipts === 'signed') run.receipts = timingOf(event.data);
      run.sightings = undefined;
      run.late ||= event.data.unplaced === 'late';
      if (event.data.endsApproval) run.approved = false;
      break;
    case 'RunFailed': {
      const { error, stack, kept } = event.data;
      if (kept) run.failure = { error, stack };
      else run.verdict = { status: 'failed', error, stack };
      break;
    }
    case 'RunRejected':
      run.verdict = { status: 'rejected', error: event.data.error };
      break;
    case 'RunDisqualified':
    case 'RunReinstated':
    case 'RulingSeconded':
    case 'RulingWithdrawn':
      run.ruling = evolveRuling(run.ruling, event);
      break;
    case 'RunFlagged':
      run.copiedFrom = event.data.copiedFrom;
      run.approved = false;
      break;
    case 'RunApproved':
    case 'RunUnapproved':
      run.approved = event.type === 'RunApproved';
      break;
    default:
      throw new Error(`${event.type} is not an event of a run`);
  }
  return run;
}

/** Expiry is no event: it follows from the time. */
export function statusOf(run: Run, now: number): RunStatus {
  if (!run.submission) return now >= Date.parse(run.ticket.expiresAt) ? 'expired' : 'open';
  return run.ruling?.excluded ? 'disqualified' : (run.verdict?.status ?? 'pending');
}

/** Undefined unless its last verdict gave one. */
export function scoreOf({ verdict }: Run): number | undefined {
  return verdict?.status === 'verified' ? verdict.score : undefined;
}

/** The engine's flags and ours. Only a verified run has any. */
export function flagsOf({ verdict, copiedFrom }: Run): string[] {
  if (verdict?.status !== 'verified') return [];
  return copiedFrom ? [...new Set([...verdict.flags, 'copied'])] : verdict.flags;
}

/** The round that it is an entry in, if any. */
export function roundOf({ ticket: { competition, round } }: Run): RoundRef | undefined {
  return competition === undefined ? undefined : { competition, round: round! };
}

/** What the engine said, if the run failed or was rejected. */
export function errorOf({ verdict }: Run): { error?: string; stack?: string } {
  return verdict && 'error' in verdict ? { error: verdict.error, stack: verdict.stack } : {};
}

export function lastScoreOtherThan(run: Run, score: number | undefined): number | undefined {
  return run.scores.findLast((earlier) => earlier !== score);
}
