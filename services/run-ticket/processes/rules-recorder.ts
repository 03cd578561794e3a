import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Catalogue } from '#catalogue';
import { rulesDecider, rulesStream } from '#domain';
import { CommandHandler } from '#event-store';
import { Clock, Lifecycle, SettingError } from '#runtime';

/** Records each new rules version before any ticket has it, and refuses a start that changes one. */
@Injectable()
export class RulesRecorder implements OnModuleInit {
  constructor(
    private readonly catalogue: Catalogue,
    private readonly handler: CommandHandler,
    private readonly clock: Clock,
    private readonly lifecycle: Lifecycle,
  ) {}

  async onModuleInit(): Promise<void> {
    // No setting can change a built-in game.
    for (const { game } of this.catalogue.loaded.filter(({ file }) => file)) {
      const answer = await this.lifecycle.retryUntilDone('recording the rules', () =>
        this.handler.handle(rulesDecider, {
          streams: () => [rulesStream(game.slug)],
          command: () => game,
          metadata: {},
          now: this.clock.now(),
        }),
      );
      if (!answer.ok) throw new SettingError(answer.reason);
    }
  }
}
