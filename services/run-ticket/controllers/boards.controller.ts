import { Controller } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import { accept, BOARDS_STREAM, type BoardCommand, type ReplyOf } from '#contracts';
import { boardDecider } from '#domain';
import { CommandHandler } from '#event-store';
import { Answers } from '#messaging';
import { Clock } from '#runtime';

@Controller()
export class BoardsController {
  constructor(
    private readonly handler: CommandHandler,
    private readonly catalogue: Catalogue,
    private readonly clock: Clock,
  ) {}

  @Answers('run-ticket.board')
  async carryOut(command: BoardCommand): Promise<ReplyOf<'run-ticket.board'>> {
    const { commandId, requestId } = command;
    const handling = {
      streams: () => [BOARDS_STREAM],
      command: () => {
        if (command.action === 'delete') return command;
        const game = this.catalogue.find(command.terms.game);
        const { modes = game?.modes } = command.terms;
        return { ...command, game, terms: { ...command.terms, modes } };
      },
      metadata: { commandId, requestId },
      now: this.clock.now(),
    };
    const answer = await this.handler.once(boardDecider, handling, ({ latest }) => latest!);
    return answer.ok ? accept(answer.value.value) : answer;
  }
}
