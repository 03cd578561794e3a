import { Injectable } from '@nestjs/common';
import {
  accept,
  refuse,
  WEBHOOK_LIMITS,
  type Answer,
  type CreatedWebhook,
  type NewWebhook,
  type Webhook,
  type WebhookList,
} from '#contracts';
import { Database } from '#postgres';
import { Settings } from '#runtime';
import { leadsToPrivateAddress, PRIVATE_ADDRESS } from './addresses';
import { newSecret } from './signature';

/** A time comes back as a `Date`, and is ISO 8601 text once the reply has been encoded. */
const SHOWN = 'id, url, events, game, format, created_at AS "createdAt"';

/** A repeat changes nothing, and gives the secret that the first made. */
const ADD = {
  name: 'add-webhook',
  text: `
    INSERT INTO leaderboard.webhooks (id, url, secret, events, game, format, checkpoint)
    SELECT $1, $2, $3, $4, $5, $6, run_ticket.head()
    WHERE (SELECT count(*) FROM leaderboard.webhooks WHERE id <> $1) < ${WEBHOOK_LIMITS.hooks}
    ON CONFLICT (id) DO UPDATE SET id = excluded.id
    RETURNING ${SHOWN}, secret`,
};
const LIST = {
  name: 'list-webhooks',
  text: `SELECT ${SHOWN} FROM leaderboard.webhooks ORDER BY created_at, id`,
};
const CLEAR = {
  name: 'clear-deliveries',
  text: `
    DELETE FROM leaderboard.deliveries WHERE id = ANY (ARRAY(
      SELECT id FROM leaderboard.deliveries WHERE webhook_id = $1
      LIMIT ${WEBHOOK_LIMITS.rowsPerDelete} FOR UPDATE SKIP LOCKED))
    RETURNING true`,
};
const REMOVE = {
  name: 'remove-webhook',
  text: `DELETE FROM leaderboard.webhooks WHERE id = $1 RETURNING ${SHOWN}`,
};

export const NO_SUCH_HOOK = refuse('not_found', 'There is no webhook with this id');
const TOO_MANY = refuse(
  'conflict',
  `A server has at most ${WEBHOOK_LIMITS.hooks} webhooks; remove one first`,
);

/** The hooks, as an admin keeps them. */
@Injectable()
export class Hooks {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  async add(hook: NewWebhook & { id: string }): Promise<Answer<CreatedWebhook>> {
    const { id, url, events, game, format = 'json' } = hook;
    if (!this.settings.webhookAllowPrivate && (await leadsToPrivateAddress(new URL(url))))
      return refuse('invalid_request', `url leads to ${PRIVATE_ADDRESS}`);
    const values = [id, url, newSecret(), events, game, format];
    const [added] = await this.database.query<CreatedWebhook>(ADD, ...values);
    return added ? accept(added) : TOO_MANY;
  }

  async list(): Promise<WebhookList> {
    return { webhooks: await this.database.query<Webhook>(LIST) };
  }

  async remove(id: string): Promise<Answer<Webhook>> {
    // Left to the cascade, a busy week's deliveries would outlast the time that a statement has.
    let cleared: number;
    do cleared = (await this.database.query(CLEAR, id)).length;
    while (cleared === WEBHOOK_LIMITS.rowsPerDelete);
    const [removed] = await this.database.query<Webhook>(REMOVE, id);
    return removed ? accept(removed) : NO_SUCH_HOOK;
  }
}
