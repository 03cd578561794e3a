/** What the gateway asks about hooks. */
import type {
  CreatedWebhook,
  WebhookDelivery,
  WebhookDeliveryPage,
  WebhookList,
} from './dto/webhooks.dto';
import type { Cause } from './cause';
import type { Answer } from './errors';
import type { WebhookTerms } from './events';

/** A secret is this, and then its bytes in base64. */
export const SECRET_PREFIX = 'whsec_';

export const WEBHOOK_FORMATS = ['json', 'discord'] as const;
export type WebhookFormat = (typeof WEBHOOK_FORMATS)[number];

/** A repeat is known by `commandId`, which is also the id of a new hook and of a test. */
export interface HookCommand {
  commandId: string;
  webhookId: string;
}

/** A new hook's id is its command's. Only the leaderboard, which posts, knows `disabledAt` and `barred`. */
export type WebhookCommand = Cause & { webhookId: string; disabledAt?: string | null } & (
    { action: 'add'; terms: WebhookTerms; barred: string | null } | { action: 'rotate' | 'remove' }
  );

export interface WebhookRequests {
  'run-ticket.webhook': { body: WebhookCommand; reply: Answer<CreatedWebhook> };
  /** Why nothing may be posted to a URL, if so. */
  'leaderboard.judge-url': { body: string; reply: string | null };
  'leaderboard.webhooks': { body: null; reply: WebhookList };
  'leaderboard.test-webhook': { body: HookCommand; reply: Answer<WebhookDelivery> };
  'leaderboard.deliveries': {
    body: { webhookId: string; before?: number; limit: number };
    reply: Answer<WebhookDeliveryPage>;
  };
  'leaderboard.resend': {
    body: HookCommand & { deliveryId: string };
    reply: Answer<WebhookDelivery>;
  };
}
