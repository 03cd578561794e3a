import {
  accept,
  refuse,
  type Justification,
  type Refusal,
  type RunEvent,
  type RunOpened,
  type Submission,
  type Verdict,
} from '#contracts';
import { NOTHING_TO_DO, type Decision } from './decision';
import { lastScoreOtherThan, statusOf, type Run } from './run';

/** Time, the seed and whatever else lies outside the run's stream arrive in the command. */
export type RunCommand =
  | { type: 'open'; ticket: Omit<RunOpened['data'], 'v'> }
  | Submit
  | { type: 'judge'; verdict: Verdict }
  | Moderate;

interface Submit {
  type: 'submit';
  submission: Submission;
  hash: string;
  now: number;
  banned: boolean;
  overloaded: boolean;
}

interface Moderate extends Justification {
  type: 'disqualify' | 'reinstate' | 'reverify';
  requestId: string;
  partOf?: number;
}

export const NO_SUCH_RUN: Refusal = refuse('not_found', 'There is no run with this id.');
const BANNED = refuse('player_banned', 'This name is banned.');

export function decide(run: Run | undefined, command: RunCommand): Decision<RunEvent> {
  if (command.type === 'open') {
    return run ? NOTHING_TO_DO : accept({ type: 'RunOpened', data: { v: 1, ...command.ticket } });
  }
  if (!run) return NO_SUCH_RUN;
  if (command.type === 'submit') return submit(run, command);
  if (command.type === 'judge') return judge(run, command.verdict);
  return moderate(run, command);
}

function submit(
  run: Run,
  { submission, hash, now, banned, overloaded }: Submit,
): Decision<RunEvent> {
  if (run.submission) {
    if (run.submission.hash !== hash) {
      return refuse('ticket_used', 'This ticket was already used for a different submission.');
    }
    if (run.disqualified) return refuse('run_disqualified', 'This run was disqualified.');
    return banned ? BANNED : NOTHING_TO_DO;
  }

  const { game, rulesVersion, expiresAt } = run.ticket;
  if (statusOf(run, now) === 'expired')
    return refuse('ticket_expired', `This ticket expired at ${expiresAt}.`);
  if (banned) return BANNED;
  if (overloaded) {
    return refuse(
      'unavailable',
      'The backlog of runs to verify is full. The ticket is still usable.',
    );
  }
  const { name, player, log, durationMs, requestId } = submission;
  return accept({
    type: 'RunSubmitted',
    data: { v: 1, game, rulesVersion, name, player, log, durationMs, hash, requestId },
  });
}

/**
 * Jobs are delivered at least once, so a second verdict is normal. The hash turns away one for
 * another submission, which a queue that outlived a restored database can hold.
 */
function judge(run: Run, { request, hash, verifier, finding }: Verdict): Decision<RunEvent> {
  const { submission, awaiting } = run;
  if (awaiting?.request !== request || submission?.hash !== hash) return NOTHING_TO_DO;

  const { requestId } = awaiting;
  if ('error' in finding) {
    const previousScore = lastScoreOtherThan(run, undefined);
    const { error } = finding;
    return accept({
      type: 'RunFailed',
      data: { v: 1, request, submission, previousScore, verifier, requestId, error },
    });
  }
  const { outcome, flags } = finding;
  const previousScore = lastScoreOtherThan(run, outcome.score);
  return accept({
    type: 'RunVerified',
    data: { v: 1, request, submission, previousScore, verifier, requestId, flags, ...outcome },
  });
}

function moderate(
  run: Run,
  { type, actor, reason, requestId, partOf }: Moderate,
): Decision<RunEvent> {
  const { submission } = run;
  if (!submission)
    return refuse(
      'invalid_request',
      `Nothing was submitted for this run, so there is nothing to ${type}.`,
    );

  if (type === 'reverify') {
    const covered = partOf !== undefined && partOf <= (run.partOf ?? 0);
    if (run.awaiting || covered) return NOTHING_TO_DO;
    return accept({
      type: 'ReverificationRequested',
      data: { v: 1, actor, reason, requestId, partOf },
    });
  }
  const disqualify = type === 'disqualify';
  if (run.disqualified === disqualify) return NOTHING_TO_DO;
  const data = { v: 1, actor, reason, submission } as const;
  return accept({ type: disqualify ? 'RunDisqualified' : 'RunReinstated', data });
}
