import type { WebhookEvent } from '../public-events';
import type { WebhookFormat } from '../webhook-requests';
import { defineEvent } from './definition';

/** All hooks share one stream, since there may be only so many. */
export const WEBHOOKS_STREAM = 'webhooks';

export interface WebhookTerms {
  url: string;
  events: WebhookEvent[];
  game?: string;
  format: WebhookFormat;
}

export const HOOK_EVENTS = {
  /** Whoever has a Discord hook's URL can post to it. One from format 2 is owed news `since` an earlier position. */
  WebhookAdded: defineEvent<
    WebhookTerms & { v: 1; webhookId: string; secret: string; since?: number }
  >({
    v: 1,
    secret: ['url', 'secret'],
  }),
  WebhookRotated: defineEvent<{ v: 1; webhookId: string; secret: string }>({
    v: 1,
    secret: ['secret'],
  }),
  WebhookRemoved: defineEvent<{ v: 1; webhookId: string }>({ v: 1, endsPart: 'webhookId' }),
};
