import { Injectable } from '@nestjs/common';
import {
  accept,
  JOB_LIMITS,
  playerIdOf,
  runStream,
  type Answer,
  type Metadata,
  type Moderated,
  type ModerationCommand,
  type Reach,
} from '#contracts';
import {
  NOBODY,
  moderationDecider,
  outcomeOf,
  streamsOfAct,
  type Act,
  type Outcome,
  type Targets,
} from '#domain';
import { CommandHandler, type Answered, type Asked, type Handling } from '#event-store';
import { Batcher } from '#messaging';
import { Clock } from '#runtime';
import { Backlog } from '../delivery/backlog';
import { Jobs } from '../delivery/jobs';
import { Journal } from '../journal/journal';
import { Archive, LOG_PRUNED } from '../log/archive';
import { PlayerRuns } from '../queries/player-runs';
import { Accounts } from './accounts';
import { Erasures } from './erasures';

type Done = Promise<Answer<Answered<Outcome>>>;

/** Carries out what admins ask for, and says from which position it holds. */
@Injectable()
export class Moderation {
  /** Bulk acts go one at a time. Those that cannot begin soon are refused, so retries never pile up. */
  private readonly bulkActs = new Batcher<[Act, Asked, Reach?], Awaited<Done>>(
    async ([act]) => [await this.act(...act)],
    { maxItems: 1, maxWaitMs: JOB_LIMITS.bulkWaitMs },
  );

  constructor(
    private readonly handler: CommandHandler,
    private readonly accounts: Accounts,
    private readonly erasures: Erasures,
    private readonly runs: PlayerRuns,
    private readonly journal: Journal,
    private readonly jobs: Jobs,
    private readonly backlog: Backlog,
    private readonly clock: Clock,
    private readonly archive: Archive,
  ) {}

  async carryOut(command: ModerationCommand): Promise<Answer<Moderated>> {
    const answer = await this.route(command);
    if (!answer.ok) return answer;
    if (command.action.startsWith('erase') && !command.dryRun) await this.journal.catchUp();
    const { value, position } = answer.value;
    return accept({ ...value, position });
  }

  /** Whether a run has joined its whole game's re-verification. A repeat does nothing, so no answer is kept. */
  async reverify(act: Act & { action: 'reverify' }, metadata: Metadata): Promise<boolean> {
    const answer = await this.handler.handle(moderationDecider, this.handling(act, metadata));
    if (!answer.ok) return false;
    if (answer.value.events.length > 0) this.offer(act.runId);
    return answer.value.state.runs.get(runStream(act.runId))?.reverifiedBy === act.partOf;
  }

  private async route(command: ModerationCommand): Done {
    const { commandId, requestId, actor, reason, dryRun } = command;
    const asked = { metadata: { commandId, requestId, actor }, dryRun };
    switch (command.action) {
      case 'refuse':
        return this.handler.answer<Outcome>(asked, command.refusal);
      case 'reset-name':
        return this.accounts.resetName(command.playerId, reason, asked);
      case 'erase':
        return this.erasures.erase(command.player, reason, asked);
      case 'erase-by-run':
        return this.erasures.eraseByRun(command.runId, reason, asked);
      case 'ban':
      case 'unban':
        return this.act(command, asked, { runs: await this.runs.count(command.player) });
      case 'allow-name':
        // An erasure finds an anonymous player by their runs, and must be able to take this name.
        return playerIdOf(command.player) || (await this.runs.count(command.player)) > 0
          ? this.act(command, asked)
          : this.handler.answer<Outcome>(asked, NOBODY);
      case 'reverify':
        return (await this.isPruned(command.runId))
          ? this.handler.answer<Outcome>(asked, LOG_PRUNED)
          : this.act(command, asked);
      case 'approve':
        return this.act({ ...command, now: this.clock.now() }, asked);
      case 'stop-reverification':
        return (await this.isReverifying(command.game))
          ? this.act(command, asked)
          : this.handler.answer(asked, accept(outcomeOf([])));
      case 'bulk':
        return dryRun
          ? this.handler.answer(asked, accept(outcomeOf([], command.reach)))
          : this.bulkActs.add([{ ...command, bulkId: commandId }, asked, command.reach]);
      case 'undo-bulk':
        return this.bulkActs.add([command, asked]);
      default:
        return this.act(command, asked);
    }
  }

  private async act(act: Act, asked: Asked, reach?: Reach): Done {
    const handling = { ...this.handling(act, asked.metadata), ...asked };
    let appends = false;
    const answer = await this.handler.once(moderationDecider, handling, (_, events) => {
      appends = events.length > 0;
      return outcomeOf(events, reach);
    });
    if (appends && act.action === 'reverify') this.offer(act.runId);
    return answer;
  }

  private handling(act: Act, metadata: Metadata): Handling<Targets, Act> {
    return {
      streams: (targets) => streamsOfAct(targets, act),
      command: () => act,
      metadata,
      now: this.clock.now(),
    };
  }

  private offer(runId: string): void {
    // Should this fail, the reconciler offers the job later.
    this.jobs.offerStored(runStream(runId)).catch(() => undefined);
  }

  private async isPruned(runId: string): Promise<boolean> {
    const { state } = await this.handler.load(moderationDecider, () => [runStream(runId)]);
    return this.archive.isPruned(state.runs.get(runStream(runId)) ?? {});
  }

  private async isReverifying(game: string): Promise<boolean> {
    await this.backlog.refresh();
    return this.backlog.reverifying.has(game);
  }
}
