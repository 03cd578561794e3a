import { Controller } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import { accept, BOARDS_STREAM, SUM_LIMITS, type BoardCommand, type ReplyOf } from '#contracts';
import { boardDecider } from '#domain';
import { CommandHandler } from '#event-store';
import { Answers } from '#messaging';
import { Clock } from '#runtime';
import { Modes } from '../queries/modes';

@Controller()
export class BoardsController {
  constructor(
    private readonly handler: CommandHandler,
    private readonly catalogue: Catalogue,
    private readonly modes: Modes,
    private readonly clock: Clock,
  ) {}

  @Answers('run-ticket.board')
  async carryOut(command: BoardCommand): Promise<ReplyOf<'run-ticket.board'>> {
    const { commandId, requestId } = command;
    const handling = {
      streams: () => [BOARDS_STREAM],
      command: async () => {
        if (command.action === 'delete') return command;
        const game = this.catalogue.find(command.terms.game);
        const { game: slug, modes: given } = command.terms;
        const unknownMode = given && (await this.modes.unknown(slug, given));
        // Enough to tell that there are too many, even if some are both shipped and published.
        const modes =
          given ?? (game?.modes && (await this.modes.names(slug, 2 * SUM_LIMITS.modes + 1)));
        return { ...command, game, unknownMode, terms: { ...command.terms, modes } };
      },
      metadata: { commandId, requestId },
      now: this.clock.now(),
    };
    const answer = await this.handler.once(boardDecider, handling, ({ latest }) => latest!);
    return answer.ok ? accept(answer.value.value) : answer;
  }
}
