import { randomBytes } from 'node:crypto';
import { Controller } from '@nestjs/common';
import {
  accept,
  refuse,
  SECRET_PREFIX,
  WEBHOOKS_STREAM,
  type ReplyOf,
  type WebhookCommand,
} from '#contracts';
import { webhookDecider, type Hook, type Hooks } from '#domain';
import { CommandHandler, EventStore } from '#event-store';
import { Answers } from '#messaging';
import { Clock } from '#runtime';

@Controller()
export class WebhooksController {
  constructor(
    private readonly handler: CommandHandler,
    private readonly store: EventStore,
    private readonly clock: Clock,
  ) {}

  @Answers('run-ticket.webhook')
  async carryOut(command: WebhookCommand): Promise<ReplyOf<'run-ticket.webhook'>> {
    const { action, webhookId, commandId, requestId, disabledAt = null } = command;
    const newSecret = SECRET_PREFIX + randomBytes(32).toString('base64');
    let removed: Hook | undefined;
    const handling = {
      streams: () => [WEBHOOKS_STREAM],
      command: (hooks: Hooks) => {
        if (action === 'remove') removed = hooks.get(webhookId);
        return { ...command, newSecret };
      },
      metadata: { commandId, requestId },
      now: this.clock.now(),
    };
    // A kept answer may hold no secret, and a removal deletes the URL. So its repeats get only the origin.
    const answer = await this.handler.once(webhookDecider, handling, () => ({
      disabledAt,
      origin: removed && new URL(removed.shown.url).origin,
    }));
    if (!answer.ok) return answer;

    const { value, position } = answer.value;
    const through = action === 'remove' ? position - 1 : position;
    const { shown, secret } = removed ?? (await this.hookAt(webhookId, through));
    const url = shown.url ?? value.origin;
    if (!url) return refuse('not_found', 'This webhook has since been removed');
    return accept({ ...shown, url, disabledAt: value.disabledAt, secret });
  }

  /** It has no URL and no secret if it was removed later. */
  private async hookAt(id: string, through: number): Promise<Hook> {
    return (await this.store.read(WEBHOOKS_STREAM))
      .filter(({ position }) => position <= through)
      .reduce(webhookDecider.evolve, webhookDecider.initial())
      .get(id)!;
  }
}
