import {
  accept,
  refuse,
  runStream,
  type Finding,
  type Refusal,
  type Submission,
  type SubmissionRef,
  type Verdict,
} from '#contracts';
import { JUST_BEFORE } from '#event-log';
import { NOTHING_TO_DO, type Decider, type Decision, type NewEvent } from '../commands/decider';
import { evolvePlayer, newPlayer, type Player } from '../players/player';
import {
  evolveRun,
  lastScoreOtherThan,
  scoreOf,
  statusOf,
  type OpenedTicket,
  type Run,
} from './run';

/** A run, and the player who wants to play it. */
export interface RunState {
  run: Run | undefined;
  player: Player;
}

export type RunCommand = Open | Submit | { type: 'judge'; verdict: Verdict };

interface Open {
  type: 'open';
  ticket: OpenedTicket;
  /** Too many of this game's runs await a verdict. */
  overloaded: boolean;
}

export interface Submit {
  type: 'submit';
  submission: Submission;
  hash: string;
  now: number;
  overloaded: boolean;
  /** A verifier's answer, if one came in time to share the submission's commit. */
  verdict?: Verdict;
}

export const NO_SUCH_RUN: Refusal = refuse('not_found', 'There is no run with this id.');
const BANNED = refuse('player_banned', 'This name is banned.');

/** A submission is its stream's second event, and its first request for a verdict. */
export const FIRST_REQUEST = 2;

export const runDecider: Decider<RunState, RunCommand> = {
  initial: () => ({ run: undefined, player: newPlayer() }),

  evolve: ({ run, player }, event) =>
    event.stream.startsWith('run:')
      ? { run: evolveRun(run, event), player }
      : { run, player: evolvePlayer(player, event) },

  decide({ run, player }, command) {
    if (command.type === 'open') return run ? NOTHING_TO_DO : open(command);
    if (!run || player.erased) return NO_SUCH_RUN;
    return command.type === 'submit' ? submit(run, player, command) : judge(run, command.verdict);
  },
};

function open({ ticket: { runId, ...ticket }, overloaded }: Open): Decision {
  if (overloaded) return refuse('unavailable', 'The backlog of runs to verify is at its limit.');
  return accept([{ stream: runStream(runId), type: 'RunOpened', data: { v: 2, ...ticket } }]);
}

function submit(run: Run, player: Player, command: Submit): Decision {
  const { submission, hash, now, overloaded, verdict } = command;
  const banned = player.ruling?.excluded;
  if (run.submission) {
    if (run.submission.hash !== hash) {
      return refuse('ticket_used', 'This ticket was already used for a different submission.');
    }
    if (run.ruling?.excluded) return refuse('run_disqualified', 'This run was disqualified.');
    return banned ? BANNED : NOTHING_TO_DO;
  }

  const { runId, game, rulesVersion, mode, expiresAt, playerId } = run.ticket;
  if (playerId !== player.account?.playerId) {
    // During an upgrade, or after a restore, a gateway's idea of a ticket can be out of date.
    return refuse('unavailable', 'This ticket belongs to another player. It is still usable.');
  }
  if (statusOf(run, now) === 'expired') {
    return refuse('ticket_expired', `This ticket expired at ${expiresAt}.`);
  }
  if (banned) return BANNED;
  if (overloaded && !verdict) {
    return refuse(
      'unavailable',
      'The backlog of runs to verify is full. The ticket is still usable.',
    );
  }

  const { log, durationMs, expectedScore } = submission;
  const name = player.account?.name ?? submission.name;
  const about = { game, rulesVersion, mode, name, player: submission.player, hash };
  const submitted: NewEvent = {
    stream: runStream(runId),
    type: 'RunSubmitted',
    data: { v: 2, ...about, log, durationMs, expectedScore },
  };
  if (!verdict) return accept([submitted]);
  const ref = { ...about, position: JUST_BEFORE, at: new Date(now).toISOString() };
  return accept([submitted, verdictEvent({ ...run, expectedScore }, ref, verdict)]);
}

/**
 * Jobs are delivered at least once, so a second verdict is normal. The hash turns away one for
 * another submission, which a queue that outlived a restored database can hold.
 */
function judge(run: Run, verdict: Verdict): Decision {
  const { submission, awaiting } = run;
  if (awaiting?.request !== verdict.request || submission?.hash !== verdict.hash) {
    return NOTHING_TO_DO;
  }
  const metadata = { requestId: awaiting.requestId };
  return accept([{ ...verdictEvent(run, submission, verdict), metadata }]);
}

function verdictEvent(run: Run, submission: SubmissionRef, verdict: Verdict): NewEvent {
  const { request, verifier, finding } = verdict;
  const stream = runStream(run.ticket.runId);
  const score = 'outcome' in finding ? finding.outcome.score : undefined;
  const previousScore = lastScoreOtherThan(run, score);
  const changedBy = changes(run, finding) ? run.awaiting?.partOf : undefined;
  const data = { request, submission, previousScore, changedBy, verifier };

  if ('error' in finding) return { stream, type: 'RunFailed', data: { v: 2, ...data, ...finding } };
  if ('rejected' in finding) {
    return { stream, type: 'RunRejected', data: { v: 1, ...data, error: finding.rejected } };
  }
  const desync = run.expectedScore !== undefined && run.expectedScore !== score;
  const flags = desync ? [...finding.flags, 'desync'] : finding.flags;
  return { stream, type: 'RunVerified', data: { v: 2, ...data, ...finding.outcome, flags } };
}

function changes(run: Run, finding: Finding): boolean {
  if ('outcome' in finding) return finding.outcome.score !== scoreOf(run);
  return run.verdict?.status !== ('error' in finding ? 'failed' : 'rejected');
}
