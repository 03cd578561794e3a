import {
  accept,
  refuse,
  roundStream,
  runStream,
  type Refusal,
  type Submission,
  type Verdict,
} from '#contracts';
import { JUST_BEFORE } from '#event-log';
import { NOTHING_TO_DO, type Decider, type Decision, type NewEvent } from '../commands/decider';
import { evolveRound, newRound, type Round } from '../competitions/round';
import { evolvePlayer, newPlayer, type Player } from '../players/player';
import { evolveRun, roundOf, statusOf, type OpenedTicket, type Run } from './run';
import { verdictEvent } from './verdict-event';

/** A run, its player and, for an entry in a competition, its round. */
export interface RunState {
  run: Run | undefined;
  player: Player;
  round: Round;
}

export type RunCommand =
  Open | Submit | { type: 'judge'; verdict: Verdict } | { type: 'flag-copy'; copiedFrom: string };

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

/** A run's stream and, if it turns out to be an entry, its round's. */
export function streamsOfRun({ run }: RunState, runId: string): string[] {
  const round = run && roundOf(run);
  return round ? [runStream(runId), roundStream(round)] : [runStream(runId)];
}

export const runDecider: Decider<RunState, RunCommand> = {
  initial: () => ({ run: undefined, player: newPlayer(), round: newRound() }),

  evolve(state, event) {
    if (event.stream.startsWith('run:')) state.run = evolveRun(state.run, event);
    else if (event.stream.startsWith('round:')) state.round = evolveRound(state.round, event);
    else state.player = evolvePlayer(state.player, event);
    return state;
  },

  decide({ run, player, round }, command) {
    if (command.type === 'open') return run ? NOTHING_TO_DO : open(command);
    if (!run || player.erased) return NO_SUCH_RUN;
    if (command.type === 'submit') return submit(run, player, round, command);
    return command.type === 'judge'
      ? judge(run, round, command.verdict)
      : flagCopy(run, command.copiedFrom);
  },
};

export function open({ ticket: { runId, ...ticket }, overloaded }: Open): Decision {
  if (overloaded) return refuse('unavailable', 'The backlog of runs to verify is at its limit.');
  return accept([{ stream: runStream(runId), type: 'RunOpened', data: { v: 2, ...ticket } }]);
}

function submit(run: Run, player: Player, round: Round, command: Submit): Decision {
  const { submission, hash, now, overloaded, verdict } = command;
  const banned = player.ruling?.excluded;
  if (run.submission) {
    if (run.submission.hash !== hash) {
      return refuse('ticket_used', 'This ticket was already used for a different submission.');
    }
    if (run.ruling?.excluded) return refuse('run_disqualified', 'This run was disqualified.');
    return banned ? BANNED : NOTHING_TO_DO;
  }

  const { runId, game, rulesVersion, mode, competition, expiresAt, playerId } = run.ticket;
  if (playerId !== player.account?.playerId) {
    // During an upgrade, or after a restore, a gateway's idea of a ticket can be out of date.
    return refuse('unavailable', 'This ticket belongs to another player. It is still usable.');
  }
  if (statusOf(run, now) === 'expired' || round.closedAt) {
    return refuse('ticket_expired', `This ticket expired at ${expiresAt}.`);
  }
  if (banned) return BANNED;
  if (overloaded && !verdict) {
    return refuse(
      'unavailable',
      'The backlog of runs to verify is full. The ticket is still usable.',
    );
  }

  const { log, durationMs, expectedScore, receipts } = submission;
  const name = player.account?.name ?? submission.name;
  const sharedSeed = round.opened?.seed === 'shared' || undefined;
  const course = { game, rulesVersion, mode, competition, round: run.ticket.round, sharedSeed };
  const about = { name, player: submission.player, hash, ...course };
  const submitted: NewEvent = {
    stream: runStream(runId),
    type: 'RunSubmitted',
    data: { v: 2, ...about, log, durationMs, expectedScore, receipts },
  };
  if (!verdict) return accept([submitted]);
  const ref = { position: JUST_BEFORE, at: new Date(now).toISOString(), ...about };
  return accept([
    submitted,
    verdictEvent({ expectedScore, receipts, ...run }, round, ref, verdict),
  ]);
}

/**
 * Jobs are delivered at least once, so a second verdict is normal. The hash turns away one for
 * another submission, which a queue that outlived a restored database can hold.
 */
function judge(run: Run, round: Round, verdict: Verdict): Decision {
  const { submission, awaiting } = run;
  if (awaiting?.request !== verdict.request || submission?.hash !== verdict.hash) {
    return NOTHING_TO_DO;
  }
  const metadata = { requestId: awaiting.requestId };
  return accept([{ ...verdictEvent(run, round, submission, verdict), metadata }]);
}

function flagCopy({ ticket, submission, copiedFrom: known }: Run, copiedFrom: string): Decision {
  if (!submission || known) return NOTHING_TO_DO;
  const data = { v: 1, flag: 'copied', copiedFrom, submission } as const;
  return accept([{ stream: runStream(ticket.runId), type: 'RunFlagged', data }]);
}
