import { Injectable } from '@nestjs/common';
import {
  accept,
  JOB_LIMITS,
  runStream,
  type Answer,
  type LoggedEvent,
  type Metadata,
  type Moderated,
  type ModerationCommand,
} from '#contracts';
import { LogReader } from '#event-log';
import { Batcher } from '#messaging';
import { Clock } from '#runtime';
import { CommandHandler, type Handled } from '../commands/command-handler';
import { Backlog } from '../delivery/backlog';
import { Jobs } from '../delivery/jobs';
import { Tables } from '../log/tables';
import { Accounts } from '../players/accounts';
import { Erasures, type UnderWay } from '../players/erasures';
import { NO_SUCH_RUN, runDecider } from '../runs/run-decider';
import { moderationDecider, streamsOfAct, type Act, type Docket } from './moderation-decider';

/** Carries out what admins ask for, and says from which position it holds. */
@Injectable()
export class Moderation {
  /** Bulk acts go one at a time. Those that cannot begin soon are refused, so retries never pile up. */
  private readonly bulkActs = new Batcher<[Act, Metadata], Answer<Handled<Docket>>>(
    async ([[act, metadata]]) => [await this.act(act, metadata)],
    { maxItems: 1, maxWaitMs: JOB_LIMITS.bulkWaitMs },
  );

  constructor(
    private readonly handler: CommandHandler,
    private readonly accounts: Accounts,
    private readonly erasures: Erasures,
    private readonly reader: LogReader,
    private readonly jobs: Jobs,
    private readonly backlog: Backlog,
    private readonly tables: Tables,
    private readonly clock: Clock,
  ) {}

  async carryOut(command: ModerationCommand): Promise<Answer<Moderated>> {
    const answer = await this.route(command);
    if (!answer.ok) return answer;
    if ('underWay' in answer.value)
      return accept({ position: await this.reader.head(), ...answer.value });
    const { events, state } = answer.value;
    const position = Math.max(0, ...events.map((event) => event.position)) || (state?.latest ?? 0);
    const bulk = events.find(
      (event) => event.type === 'BulkModerated' || event.type === 'BulkUndone',
    );
    const parts = bulk?.data.runIds.length ?? 0;
    return accept({ changed: events.length > 0, position, parts });
  }

  async act(act: Act, metadata: Metadata): Promise<Answer<Handled<Docket>>> {
    const answer = await this.handler.handle(moderationDecider, {
      streams: (docket) => streamsOfAct(docket, act),
      command: () => act,
      metadata,
      now: this.clock.now(),
    });
    if (answer.ok && act.action === 'reverify' && answer.value.events.length > 0) {
      // Should this fail, the reconciler offers the job later.
      this.jobs.offerStored(runStream(act.runId)).catch(() => undefined);
    }
    return answer;
  }

  private async route(
    command: ModerationCommand,
  ): Promise<Answer<{ events: LoggedEvent[]; state?: { latest: number } } | UnderWay>> {
    const { commandId, requestId, actor, reason } = command;
    const metadata = { commandId, requestId, actor };
    switch (command.action) {
      case 'reset-name': {
        const answer = await this.accounts.resetName(command.playerId, reason, metadata);
        return answer.ok ? accept({ events: answer.value.events }) : answer;
      }
      case 'erase':
        return this.erasures.erase({ player: command.player, reason, metadata });
      case 'erase-by-run': {
        const { state, histories } = await this.handler.load(runDecider, () => [
          runStream(command.runId),
        ]);
        if (state.run?.submission)
          return this.erasures.erase({ player: state.run.submission.player, reason, metadata });
        const [history] = histories.values();
        return history.at(-1)?.erased ? accept({ events: [] }) : NO_SUCH_RUN;
      }
      case 'stop-reverification':
        return (await this.isReverifying(command.game))
          ? this.act(command, metadata)
          : accept({ events: [] });
      case 'bulk':
        return this.bulkActs.add([{ ...command, bulkId: commandId }, metadata]);
      case 'undo-bulk':
        return this.bulkActs.add([command, metadata]);
      default:
        return this.act(command, metadata);
    }
  }

  private async isReverifying(game: string): Promise<boolean> {
    await this.backlog.refresh();
    const where = { game, endedAt: null };
    return (await this.tables.query((client) => client.reverification.count({ where }))) > 0;
  }
}
