import { ArrayMaxSize, IsArray, IsIn, IsString, ValidateBy } from 'class-validator';
import { LIMITS } from '../limits';
import { WEBHOOK_LIMITS } from '../limits/webhooks';
import {
  WEBHOOK_EVENTS,
  WEBHOOK_TYPES,
  type WebhookEvent,
  type WebhookType,
} from '../public-events';
import { WEBHOOK_FORMATS, type WebhookFormat } from '../webhook-requests';
import { FromText } from './conversions';
import { IsPosition, mustBe, Optional, PageSize, Required } from './fields';
import { Is, LIST, NEXT_BEFORE, NULLABLE, TIME, UUID } from './output';

const STATUSES = ['pending', 'delivered', 'failed'] as const;
const { urlLength } = WEBHOOK_LIMITS;

/** By the parser that will connect to it, which `IsUrl` does not use. */
const isHookUrl = (value: unknown): boolean =>
  typeof value === 'string' &&
  /^https?:\/\/[^\s\p{Cc}]+$/iu.test(value) &&
  URL.canParse(value) &&
  new URL(value).href.length <= urlLength;

const IsHookUrl = ValidateBy(
  { name: 'isHookUrl', validator: { validate: isHookUrl } },
  mustBe(`a URL of at most ${urlLength} characters that starts with https:// or http://`),
);

export class NewWebhook {
  @Required('Where to post.', {
    example: 'https://example.com/hooks/replayboard',
    format: 'uri',
    maxLength: urlLength,
  })
  @FromText((text) => text.trim())
  @IsHookUrl
  url!: string;
  @Required('At least one.')
  @IsArray()
  @ArrayMaxSize(WEBHOOK_EVENTS.length)
  @IsIn(WEBHOOK_EVENTS, { each: true })
  events!: readonly WebhookEvent[];
  @Optional('Only this game’s runs and rounds. News of a player belongs to no game.')
  @IsString()
  game?: string;
  @Optional('`discord` posts a short message.', { default: 'json' })
  @IsIn(WEBHOOK_FORMATS)
  format?: WebhookFormat;
}

export class Webhook {
  @Is('string', UUID) id!: string;
  @Is('string') url!: string;
  @Is('string', { enum: WEBHOOK_EVENTS }, LIST) events!: WebhookEvent[];
  @Is('string', 'Null for every game.', NULLABLE) game!: string | null;
  @Is('string', { enum: WEBHOOK_FORMATS }) format!: WebhookFormat;
  @Is('string', TIME) createdAt!: string;
  @Is(
    'string',
    'When its receiver said that it is gone. A test or a resend enables it again.',
    TIME,
    NULLABLE,
  )
  disabledAt!: string | null;
}

export class CreatedWebhook extends Webhook {
  @Is('string', '`whsec_…`, with which deliveries are signed. Only creation and rotation show it.')
  secret!: string;
}

export class WebhookList {
  @Is(Webhook, 'Oldest first.', LIST) webhooks!: Webhook[];
}

export class WebhookDelivery {
  @Is('string', 'Its `webhook-id` header, at every attempt.', UUID) id!: string;
  @Is('string', { enum: WEBHOOK_TYPES }) type!: WebhookType;
  @Is('string', '`failed` once its retries have run out, or its receiver is gone.', {
    enum: STATUSES,
  })
  status!: (typeof STATUSES)[number];
  @Is('integer') attempts!: number;
  @Is('integer', 'The HTTP status of the last attempt. Null if it got none.', NULLABLE)
  lastStatus!: number | null;
  @Is('string', 'Why the last attempt failed.', NULLABLE) lastError!: string | null;
  @Is('string', TIME) createdAt!: string;
  @Is('string', TIME, NULLABLE) lastAttemptAt!: string | null;
  @Is('string', 'Null unless it is pending.', TIME, NULLABLE) nextAttemptAt!: string | null;
}

export class WebhookDeliveryQuery {
  @Optional('The `nextBefore` of the last page.') @IsPosition() before?: number;
  @PageSize('Deliveries on the page.', LIMITS.listItems) limit?: number;
}

export class WebhookDeliveryPage {
  @Is(WebhookDelivery, 'Newest first.', LIST) deliveries!: WebhookDelivery[];
  @Is('integer', NEXT_BEFORE) nextBefore!: number | null;
}
