import { Injectable } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import {
  accept,
  playerStream,
  refuse,
  runStream,
  type Answer,
  type BodyOf,
  type ReplyOf,
  type RunFacts,
} from '#contracts';
import {
  accountStream,
  datedTicket,
  errorOf,
  isUnderWay,
  NO_SUCH_RUN,
  runDecider,
  scoreOf,
  statusOf,
  streamsOfRun,
  type Round,
  type Run,
  type RunState,
} from '#domain';
import { CommandHandler, type Streams } from '#event-store';
import { Clock } from '#runtime';
import { Archive, LOG_PRUNED } from '../log/archive';

/** A run's streams and its player's. */
export function runAndPlayer(runId: string): Streams<RunState> {
  return (state) => {
    const player = state.run?.submission?.player;
    return [
      ...streamsOfRun(state, runId),
      ...(player ? [playerStream(player)] : openerOf(state.run)),
    ];
  };
}

/** The stream of an unused ticket's account. An erasure leaves tickets as they are, so only that shows one. */
export function openerOf(run: Run | undefined): string[] {
  return run?.ticket.playerId && !run.submission ? [accountStream(run.ticket.playerId)] : [];
}

/** What may be asked about one run, answered from its own events. */
@Injectable()
export class RunLookup {
  constructor(
    private readonly handler: CommandHandler,
    private readonly archive: Archive,
    private readonly catalogue: Catalogue,
    private readonly clock: Clock,
  ) {}

  async facts(runId: string): Promise<Answer<RunFacts>> {
    const { state } = await this.handler.load(runDecider, (read) => [
      ...streamsOfRun(read, runId),
      ...openerOf(read.run),
    ]);
    const { run, round, player } = state;
    if (!run || player.erased) return NO_SUCH_RUN;
    const { submission, latest, verdict, receipts, copiedFrom } = run;
    return accept({
      receipts,
      copiedFrom,
      ...datedTicket(run),
      secret: isUnderWay(round, this.clock.now()),
      status: statusOf(run, this.clock.now()),
      positions: submission ? { position: submission.position, latest } : null,
      rejection: verdict?.status === 'rejected' ? verdict.error : undefined,
    });
  }

  async params(runId: string): Promise<string | null> {
    const { run } = (await this.handler.load(runDecider, () => [runStream(runId)])).state;
    return run?.ticket.params ?? null;
  }

  async replay(
    runId: string,
    { moderator, viewer, withoutLog }: Omit<BodyOf<'run-ticket.replay'>, 'runId'>,
  ): Promise<ReplyOf<'run-ticket.replay'>> {
    const { run, player, round } = (await this.handler.load(runDecider, runAndPlayer(runId))).state;
    if (!run || player.erased) return NO_SUCH_RUN;
    if (!moderator && (run.ruling?.excluded || player.ruling?.excluded)) {
      return refuse('not_found', 'A moderator has withdrawn this run, and its replay with it.');
    }
    const hidden = this.whyHidden(run, round);
    if (hidden && !moderator && (viewer === undefined || viewer !== run.ticket.playerId)) {
      return refuse('replay_hidden', hidden);
    }
    const { submission, verdict } = run;
    if (!submission || (!moderator && verdict?.status !== 'verified')) {
      const which = moderator ? 'submitted' : 'verified';
      const status = statusOf(run, this.clock.now());
      return refuse(
        'not_found',
        `Only a ${which} run has a replay, and this one's status is ${status}.`,
      );
    }

    const { game, rulesVersion, mode, modeHash, params, seed } = run.ticket;
    const [log] = withoutLog ? [''] : (await this.archive.logsAt([submission.position])).values();
    if (log === undefined || (withoutLog && (await this.archive.isPruned(run)))) return LOG_PRUNED;
    const replay = { game, rulesVersion, mode, seed, log, durationMs: run.durationMs! };
    return accept({
      ...replay,
      modeHash,
      params: params === undefined || withoutLog ? undefined : (JSON.parse(params) as unknown),
      verifiedScore: scoreOf(run) ?? null,
      ...errorOf(run),
      hash: submission.hash,
      restricted: hidden !== undefined,
    });
  }

  /** A closed round's replays are public whatever their game says, so that anyone can audit it. */
  private whyHidden({ ticket }: Run, round: Round): string | undefined {
    if (isUnderWay(round, this.clock.now())) {
      return `Only its player may see this entry until its round closes at ${round.opened!.closesAt}.`;
    }
    const forOwner = !round.opened && this.catalogue.find(ticket.game)?.replays === 'owner';
    return forOwner ? 'This game shows a replay only to its signed-in player.' : undefined;
  }
}
