import { hash } from 'node:crypto';
import { Controller } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import { accept, type BodyOf, type Cause, type ReplyOf } from '#contracts';
import { modeDecider, streamsOfMode, type ModeCommand, type ModeState } from '#domain';
import { CommandHandler } from '#event-store';
import { Answers } from '#messaging';
import { Clock } from '#runtime';
import { Modes } from '../queries/modes';

@Controller()
export class ModesController {
  constructor(
    private readonly handler: CommandHandler,
    private readonly modes: Modes,
    private readonly catalogue: Catalogue,
    private readonly clock: Clock,
  ) {}

  @Answers('run-ticket.publish-mode')
  publish(asked: BodyOf<'run-ticket.publish-mode'>): Promise<ReplyOf<'run-ticket.publish-mode'>> {
    const { game, mode, name, json } = asked;
    const data = json === undefined ? undefined : { json, hash: hash('sha256', json, 'base64url') };
    const isShipped = this.catalogue.hasMode(game, mode);
    return this.carryOut({ action: 'publish', game, mode, isShipped, name, data }, asked);
  }

  @Answers('run-ticket.retire-mode')
  retire(asked: BodyOf<'run-ticket.retire-mode'>): Promise<ReplyOf<'run-ticket.retire-mode'>> {
    const { game, mode } = asked;
    const isShipped = this.catalogue.hasMode(game, mode);
    return this.carryOut({ action: 'retire', game, mode, isShipped }, asked);
  }

  @Answers('run-ticket.find-modes')
  find(modes: BodyOf<'run-ticket.find-modes'>): Promise<ReplyOf<'run-ticket.find-modes'>> {
    return Promise.all(modes.map((mode) => this.modes.find(mode)));
  }

  @Answers('run-ticket.list-modes')
  list(asked: BodyOf<'run-ticket.list-modes'>): Promise<ReplyOf<'run-ticket.list-modes'>> {
    return this.modes.list(asked);
  }

  @Answers('run-ticket.mode-data')
  data(dataHash: string): Promise<ReplyOf<'run-ticket.mode-data'>> {
    return this.modes.dataOf(dataHash);
  }

  /** Its events name no actor, or players' levels would drown the history of moderation. */
  private async carryOut(
    command: ModeCommand,
    { commandId, requestId }: Cause,
  ): Promise<ReplyOf<'run-ticket.publish-mode'>> {
    let created = false;
    const handling = {
      streams: (state: ModeState) => streamsOfMode(state, command),
      command: (state: ModeState) => {
        created = !state.found;
        return command;
      },
      metadata: { commandId, requestId },
      now: this.clock.now(),
    };
    const answer = await this.handler.once(modeDecider, handling, ({ found }) => {
      const { mode, name, retired } = found!;
      return { mode, name, retired, created };
    });
    return answer.ok ? accept(answer.value.value) : answer;
  }
}
