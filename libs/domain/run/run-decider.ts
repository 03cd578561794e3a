import {
  accept,
  accountKey,
  DELIVERY_LIMITS,
  FIRST_REQUEST,
  JUST_BEFORE,
  refuse,
  roundStream,
  runStream,
  type Refusal,
  type Replayed,
  type RunInput,
  type Sightings,
  type Submission,
  type Verdict,
} from '#contracts';
import { NOTHING_TO_DO, type Decider, type Decision, type NewEvent } from '../decider';
import { evolveRound, newRound, type Round } from '../round/round';
import { DEAD_TOKEN } from '../player/account-decider';
import { evolvePlayer, newPlayer, type Player } from '../player/player';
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
  /** Why its game gives no such ticket now. A repeat still gets the one that was given. */
  refusal?: Refusal;
  /** Too many of this game's runs await a verdict. */
  overloaded: boolean;
}

export interface Submit {
  type: 'submit';
  submission: Submission;
  hash: string;
  now: number;
  overloaded: boolean;
  /** What a verifier found, and what it was told to replay. */
  replay?: Replayed & { input: Omit<RunInput, 'runId'> };
}

export const NO_SUCH_RUN: Refusal = refuse('not_found', 'There is no run with this id.');

/** The account whose run a submission is, or would be. One that is stored never changes hands. */
export function ownerOf({ ticket, submission }: Run, { claimant }: Submission): string | undefined {
  return ticket.playerId ?? (submission ? undefined : claimant);
}

export function playerKeyOf(run: Run, submission: Submission): string {
  const owner = ownerOf(run, submission);
  return owner ? accountKey(owner) : submission.player;
}

/** Why a player may not use an open ticket, if they may not. */
function refusePlayer(run: Run, player: Player, submission: Submission): Refusal | undefined {
  const { account, ruling } = player;
  const { tokenHash } = submission;
  const owner = ownerOf(run, submission);
  if (owner && !run.ticket.playerId) {
    if (!account || account.tokenHash !== tokenHash) return DEAD_TOKEN;
    if (run.ticket.competition !== undefined) {
      return refuse(
        'forbidden',
        'This entry was opened without a player’s token, and cannot become a player’s. Finish it without the token.',
      );
    }
  }
  if (owner && !account) return NO_SUCH_RUN;
  if (ruling?.excluded)
    return refuse('player_banned', `This ${owner ? 'player' : 'name'} is banned.`);
  if ((account?.tokenReplaced ?? 0) > run.latest && account?.tokenHash !== tokenHash) {
    return refuse(
      'unauthorized',
      'The token that opened this ticket has been replaced. Finish it with the new one.',
    );
  }
  return undefined;
}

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
    if (!run || (player.erased && run.ticket.playerId)) return NO_SUCH_RUN;
    if (command.type === 'submit') return submit(run, player, round, command);
    return command.type === 'judge'
      ? judge(run, round, command.verdict)
      : flagCopy(run, command.copiedFrom);
  },
};

export function open({ ticket: { runId, ...ticket }, refusal, overloaded }: Open): Decision {
  if (refusal) return refusal;
  if (overloaded) return refuse('unavailable', 'The backlog of runs to verify is at its limit.');
  return accept([{ stream: runStream(runId), type: 'RunOpened', data: { v: 2, ...ticket } }]);
}

function submit(run: Run, player: Player, round: Round, command: Submit): Decision {
  const { submission, hash, now, overloaded } = command;
  const verdict = verdictFor(run, command);
  if (run.submission) {
    if (run.submission.hash !== hash) {
      return refuse('ticket_used', 'This ticket was already used for a different submission.');
    }
    // The run was stored while its replay went on.
    if (verdict && run.awaiting?.request === FIRST_REQUEST) return judge(run, round, verdict);
    if (run.ruling?.excluded) return refuse('run_disqualified', 'This run was disqualified.');
    // Even after a ban: `player_banned` says that nothing was stored.
    return NOTHING_TO_DO;
  }

  const { runId, game, rulesVersion, mode, competition, expiresAt } = run.ticket;
  if (statusOf(run, now) === 'expired' || round.closedAt) {
    return refuse('ticket_expired', `This ticket expired at ${expiresAt}.`);
  }
  const refusal = refusePlayer(run, player, submission);
  if (refusal) return refusal;
  if (overloaded && !verdict) {
    return refuse(
      'unavailable',
      'The backlog of runs to verify is full. The ticket is still usable.',
    );
  }

  const { log, durationMs, expectedScore, receipts } = submission;
  // A verdict with a score has judged them, and nothing will need them again.
  const sightings = verdict && 'outcome' in verdict.finding ? undefined : submission.sightings;
  const name = player.account?.name ?? submission.name;
  const sharedSeed = round.opened?.seed === 'shared' || undefined;
  const course = { game, rulesVersion, mode, competition, round: run.ticket.round, sharedSeed };
  const team = player.account?.team;
  const about = { name, player: playerKeyOf(run, submission), team, hash, ...course };
  const submitted: NewEvent = {
    stream: runStream(runId),
    type: 'RunSubmitted',
    data: { v: 2, ...about, log, durationMs, expectedScore, receipts, sightings },
  };
  if (!verdict) return accept([submitted]);
  const ref = { position: JUST_BEFORE, at: new Date(now).toISOString(), ...about };
  return accept([
    submitted,
    verdictEvent({ expectedScore, receipts, ...run }, round, ref, verdict),
  ]);
}

/** A gateway tells the verifier what to replay, so a verdict counts only if all of that was true. */
function verdictFor(run: Run, { submission, hash, now, replay }: Submit): Verdict | undefined {
  if (!replay) return undefined;
  const { input, verifier, finding, replayMs } = replay;
  const { runId, game, rulesVersion, mode, modeHash, vouched, seed } = run.ticket;
  const ageMs = (run.submission ? Date.parse(run.submission.at) : now) - Date.parse(run.openedAt);
  const matches =
    input.game === game &&
    input.rulesVersion === rulesVersion &&
    input.mode === mode &&
    input.modeHash === modeHash &&
    input.vouched === vouched &&
    input.seed === seed &&
    input.log === submission.log &&
    input.durationMs === submission.durationMs &&
    (!run.sightings || textOf(input.sightings) === textOf(run.sightings)) &&
    Math.abs(input.ticketAgeMs - ageMs) <= DELIVERY_LIMITS.ticketAgeSlackMs;
  return matches ? { runId, request: FIRST_REQUEST, hash, verifier, finding, replayMs } : undefined;
}

const textOf = (sightings?: Sightings): string => String([sightings?.finishedMs, sightings?.seen]);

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
