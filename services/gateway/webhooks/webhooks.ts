import { createHash, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  LIMITS,
  type CreatedWebhook,
  type NewWebhook,
  type Webhook,
  type WebhookDelivery,
  type WebhookDeliveryPage,
  type WebhookDeliveryQuery,
  type WebhookList,
} from '#contracts';
import { Bus } from '#messaging';
import type { ActRequest } from '../admin/act';
import { Games } from '../games/games';
import { orRefuse, Refused } from '../http/refused';
import { requireUuid } from '../runs/run-id';

/** The leaderboard keeps the hooks and judges their addresses, since it is what connects to them. */
@Injectable()
export class Webhooks {
  constructor(
    private readonly bus: Bus,
    private readonly games: Games,
  ) {}

  async create(asked: NewWebhook, request: ActRequest): Promise<CreatedWebhook> {
    if (asked.events.length === 0)
      throw new Refused('invalid_request', 'events must name at least one type of event');
    const hook = {
      url: new URL(asked.url).href,
      events: [...new Set(asked.events)],
      game: asked.game === undefined ? undefined : this.games.require(asked.game).slug,
      format: asked.format,
    };
    const id = idFor(request, hook);
    return orRefuse(await this.bus.request('leaderboard.add-webhook', { ...hook, id }));
  }

  list(): Promise<WebhookList> {
    return this.bus.request('leaderboard.webhooks', null);
  }

  async remove(id: string): Promise<Webhook> {
    return orRefuse(await this.bus.request('leaderboard.remove-webhook', hookOf(id)));
  }

  async test(id: string, request: ActRequest): Promise<WebhookDelivery> {
    const test = { ...hookOf(id), deliveryId: idFor(request, hookOf(id)) };
    return orRefuse(await this.bus.request('leaderboard.test-webhook', test));
  }

  async deliveries(id: string, query: WebhookDeliveryQuery): Promise<WebhookDeliveryPage> {
    const page = { ...hookOf(id), before: query.before, limit: query.limit ?? LIMITS.listItems };
    return orRefuse(await this.bus.request('leaderboard.deliveries', page));
  }

  async resend(id: string, deliveryId: string): Promise<WebhookDelivery> {
    const delivery = { ...hookOf(id), deliveryId: requireUuid(deliveryId, 'delivery') };
    return orRefuse(await this.bus.request('leaderboard.resend', delivery));
  }
}

function hookOf(id: string): { webhookId: string } {
  return { webhookId: requireUuid(id, 'webhook') };
}

/** The id of what a request makes: the same whenever its `Idempotency-Key` and meaning are. */
function idFor({ idempotencyKey }: ActRequest, meaning: object): string {
  if (!idempotencyKey) return randomUUID();
  const hash = createHash('sha256').update(JSON.stringify([idempotencyKey, meaning]));
  return hash.digest('hex').replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
}
