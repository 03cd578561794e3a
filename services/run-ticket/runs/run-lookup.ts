import { Injectable } from '@nestjs/common';
import {
  accept,
  playerStream,
  refuse,
  runStream,
  type AdminReplay,
  type Answer,
  type RunFacts,
} from '#contracts';
import { Clock } from '#runtime';
import { CommandHandler, type Streams } from '../commands/command-handler';
import { Archive } from '../log/archive';
import { errorOf, scoreOf, statusOf } from './run';
import { NO_SUCH_RUN, runDecider, type RunState } from './run-decider';

/** A run's stream and, once it has been submitted, its player's. */
export function runAndPlayer(runId: string): Streams<RunState> {
  return ({ run }) => [
    runStream(runId),
    ...(run?.submission ? [playerStream(run.submission.player)] : []),
  ];
}

/** What may be asked about one run, answered from its own events. */
@Injectable()
export class RunLookup {
  constructor(
    private readonly handler: CommandHandler,
    private readonly archive: Archive,
    private readonly clock: Clock,
  ) {}

  async facts(runId: string): Promise<Answer<RunFacts>> {
    const { run } = (await this.handler.load(runDecider, () => [runStream(runId)])).state;
    if (!run) return NO_SUCH_RUN;
    const { ticket, submission, latest, verdict } = run;
    return accept({
      ...ticket,
      status: statusOf(run, this.clock.now()),
      positions: submission ? { position: submission.position, latest } : null,
      rejection: verdict?.status === 'rejected' ? verdict.error : undefined,
    });
  }

  async replay(runId: string, moderator: boolean): Promise<Answer<AdminReplay>> {
    const { run, player } = (await this.handler.load(runDecider, runAndPlayer(runId))).state;
    if (!run) return NO_SUCH_RUN;
    if (!moderator && (run.ruling?.excluded || player.ruling?.excluded)) {
      return refuse('not_found', 'A moderator has withdrawn this run, and its replay with it.');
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

    const { game, rulesVersion, mode, seed } = run.ticket;
    const [log] = (await this.archive.logsAt([submission.position])).values();
    const replay = { game, rulesVersion, mode, seed, log, durationMs: run.durationMs! };
    return accept({ ...replay, verifiedScore: scoreOf(run) ?? null, ...errorOf(run) });
  }
}
