import { Controller } from '@nestjs/common';
import type { Answer, BodyOf, DeliveryRef, ReplyOf, WebhookDelivery } from '#contracts';
import { Answers } from '#messaging';
import { Courier } from './courier';
import { Deliveries } from './deliveries';
import { Hooks } from './hooks';

@Controller()
export class WebhooksController {
  constructor(
    private readonly hooks: Hooks,
    private readonly deliveries: Deliveries,
    private readonly courier: Courier,
  ) {}

  @Answers('leaderboard.add-webhook')
  add(hook: BodyOf<'leaderboard.add-webhook'>): Promise<ReplyOf<'leaderboard.add-webhook'>> {
    return this.hooks.add(hook);
  }

  @Answers('leaderboard.webhooks')
  list(): Promise<ReplyOf<'leaderboard.webhooks'>> {
    return this.hooks.list();
  }

  @Answers('leaderboard.remove-webhook')
  remove(
    asked: BodyOf<'leaderboard.remove-webhook'>,
  ): Promise<ReplyOf<'leaderboard.remove-webhook'>> {
    return this.hooks.remove(asked.webhookId);
  }

  @Answers('leaderboard.deliveries')
  page(asked: BodyOf<'leaderboard.deliveries'>): Promise<ReplyOf<'leaderboard.deliveries'>> {
    return this.deliveries.page(asked);
  }

  @Answers('leaderboard.test-webhook')
  test(asked: DeliveryRef): Promise<Answer<WebhookDelivery>> {
    return this.deliveries.addTest(asked).finally(() => this.courier.wake(asked.webhookId));
  }

  @Answers('leaderboard.resend')
  resend(asked: DeliveryRef): Promise<Answer<WebhookDelivery>> {
    return this.deliveries.resend(asked).finally(() => this.courier.wake(asked.webhookId));
  }
}
