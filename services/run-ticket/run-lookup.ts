import { Injectable } from '@nestjs/common';
import {
  accept,
  playerStream,
  refuse,
  runStream,
  type Answer,
  type Replay,
  type RunFacts,
} from '#contracts';
import { Host } from '#runtime';
import { NO_SUCH_RUN } from './domain/decide-run';
import { isBanned } from './domain/player';
import { runFrom, statusOf, type Run } from './domain/run';
import { EventLog } from './log/event-log';

/** What the public may ask about a run, answered from its own events. */
@Injectable()
export class RunLookup {
  constructor(
    private readonly host: Host,
    private readonly log: EventLog,
  ) {}

  async facts(runIds: string[]): Promise<Answer<RunFacts>[]> {
    const streams = runIds.map(runStream);
    const histories = await this.log.readStreams(streams, { logs: false });
    return streams.map((stream) => {
      const run = runFrom(histories.get(stream)!);
      if (!run) return NO_SUCH_RUN;
      const stored = run.submission
        ? { position: run.submission.position, latest: run.latest }
        : null;
      return accept({ ...run.ticket, status: statusOf(run, this.host.now()), stored });
    });
  }

  async replay(runId: string, moderator: boolean): Promise<Answer<Replay>> {
    const [history] = (await this.log.readStreams([runStream(runId)], { logs: true })).values();
    const run = runFrom(history);
    if (!run) return NO_SUCH_RUN;
    if (!moderator && (run.disqualified || (await this.isPlayerBanned(run)))) {
      return refuse('not_found', 'A moderator has withdrawn this run, and its replay with it.');
    }
    const submitted = history.find((event) => event.type === 'RunSubmitted');
    if (!submitted || run.verdict !== 'verified') {
      const status = run.verdict ?? statusOf(run, this.host.now());
      return refuse(
        'not_found',
        `Only a verified run has a replay, and this one's status is ${status}.`,
      );
    }
    const { game, rulesVersion, seed } = run.ticket;
    const { log, durationMs } = submitted.data;
    return accept({
      game,
      rulesVersion,
      seed,
      log: log!,
      durationMs,
      verifiedScore: run.scores.at(-1)!,
    });
  }

  async isPlayerBanned({ submission }: Run): Promise<boolean> {
    if (!submission) return false;
    const [history] = (
      await this.log.readStreams([playerStream(submission.player)], { logs: false })
    ).values();
    return isBanned(history);
  }
}
