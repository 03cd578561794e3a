import type { VNode } from 'preact';
import type { CreatedWebhook, Webhook, WebhookFormat } from '#client';
import { WEBHOOK_EVENTS } from '#contracts';
import { carryOut } from '../acts/outcomes';
import type { Query } from '../addresses';
import { GameSelect } from '../games/game-picker';
import { admin } from '../session';
import type { Act } from '../state';
import { Check, Field, Form, Select } from '../ui/forms';
import { Controls } from '../ui/layout';
import { shortId } from '../ui/text';

type ShowSecret = (hook: CreatedWebhook) => void;

/** The rest of an address may be a secret, as Discord's is, so only its end is shown. */
export function nameOf({ id, url }: Webhook): string {
  const { host, pathname, search } = new URL(url);
  const rest = (pathname + search).slice(1);
  return `${host}${rest && `/${rest.length > 5 ? '…' : ''}${rest.slice(-5)}`} (${shortId(id)})`;
}

export const rotate = (hook: Webhook, showSecret: ShowSecret): Act => ({
  verb: 'Rotate',
  subject: `the secret of the webhook to ${nameOf(hook)}`,
  consequence: 'The old secret signs for one more day. Give the receiver the new one by then.',
  role: 'owner',
  noReason: true,
  async send(_, options) {
    showSecret(await admin().webhooks.rotate(hook.id, options));
    return 'The webhook has a new secret.';
  },
});

export const remove = (hook: Webhook): Act => ({
  verb: 'Remove',
  subject: `the webhook to ${nameOf(hook)}`,
  consequence: 'Its secret and its deliveries go with it, and those still pending are never sent.',
  role: 'owner',
  noReason: true,
  danger: true,
  send: (_, options) => admin().webhooks.remove(hook.id, options),
  done: 'The webhook is removed.',
});

export function CreationForm({ showSecret }: { showSecret: ShowSecret }): VNode {
  async function create({ url, game, format, ...ticked }: Query): Promise<void> {
    const events = WEBHOOK_EVENTS.filter((event) => ticked[event]);
    if (events.length === 0) throw new RangeError('Tick at least one event.');
    const hook = { url: url!, events, game, format: format as WebhookFormat };
    await carryOut('Create webhook', async (options) => {
      showSecret(await admin().webhooks.create(hook, options));
      return 'The webhook is created.';
    });
  }
  return (
    <Form verb="Create webhook" submit={create}>
      <Controls>
        <Field label="URL" name="url" type="url" placeholder="https://example.com/hook" required />
        <GameSelect any />
        <Select label="Format" name="format" choices={{ json: 'JSON', discord: 'Discord' }} />
      </Controls>
      <fieldset class="checks">
        <legend>Events</legend>
        {WEBHOOK_EVENTS.map((event) => (
          <Check label={event} name={event} />
        ))}
      </fieldset>
    </Form>
  );
}
