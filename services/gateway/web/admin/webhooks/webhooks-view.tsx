import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ActOptions, CreatedWebhook, Webhook, WebhookDelivery } from '#client';
import { offer } from '../acts/dialog';
import { actAtOnce } from '../acts/outcomes';
import { badges } from '../labels';
import { admin, may } from '../session';
import { Button } from '../ui/forms';
import { Actions, Badge, Facts, Folded, Note, Panel, type Children } from '../ui/layout';
import { link, moment, shortId, usersText } from '../ui/text';
import { Loaded, usePages, useRead } from '../ui/reads';
import { PagedTable, Table, type Columns } from '../ui/table';
import { CreationForm, nameOf, remove, rotate } from './webhook-acts';

type Hook = Webhook & { failure: string };

const focus = (element: HTMLElement | null): void => element?.focus();

/** A hook is failing while its last attempt has failed. */
async function withFailure(hook: Webhook): Promise<Hook> {
  // Another admin may just have removed it.
  const page = await admin()
    .webhooks.deliveries(hook.id)
    .catch(() => undefined);
  const triedAt = ({ lastAttemptAt }: WebhookDelivery): string => lastAttemptAt ?? '';
  const last = page?.deliveries.sort((a, b) => triedAt(b).localeCompare(triedAt(a))).at(0);
  return { ...hook, failure: last?.lastError ?? '' };
}

const readHooks = async (): Promise<Hook[]> =>
  Promise.all((await admin().webhooks.list()).webhooks.map(withFailure));

const FACTS: Columns<Hook> = {
  Host: (hook) => usersText(nameOf(hook)),
  Status: ({ disabledAt, failure }) => [
    <Badge of={disabledAt ? 'disabled' : failure ? 'failing' : 'enabled'} />,
    ' ',
    usersText(failure),
  ],
  Events: ({ events }) => badges(events),
  Game: ({ game }) => game ?? 'any',
  Format: ({ format }) => format,
  Created: ({ createdAt }) => moment(createdAt),
};

export function WebhooksView(): VNode {
  const [secrets, setSecrets] = useState<CreatedWebhook[]>([]);
  const showSecret = (hook: CreatedWebhook): void => setSecrets((shown) => [hook, ...shown]);
  const Manage = (hook: Webhook): VNode => (
    <Actions>
      {link(`#webhooks/${hook.id}`, 'Deliveries', 'button')}
      {offer(rotate(hook, showSecret), 'Rotate secret')}
      {offer(remove(hook))}
    </Actions>
  );
  return (
    <>
      {secrets.map((hook) => (
        <Panel key={hook.secret} title="Signing secret">
          <Note>
            Copy it now, since it is not shown again. {nameOf(hook)} needs it to check deliveries.
          </Note>
          <pre class="secret" tabIndex={0} ref={focus}>
            {hook.secret}
          </pre>
          <Actions>
            <Button
              label="I have copied it"
              onClick={() => setSecrets(secrets.filter((each) => each !== hook))}
            />
          </Actions>
        </Panel>
      ))}
      {may('owner') && (
        <Folded key={secrets.length} title="New webhook">
          <CreationForm showSecret={showSecret} />
        </Folded>
      )}
      <Panel title="All webhooks">
        <Loaded read={useRead(['webhooks'], readHooks)}>
          {(hooks) => (
            <Table
              items={hooks}
              columns={{ ...FACTS, Manage }}
              by="id"
              empty="There are none yet."
            />
          )}
        </Loaded>
      </Panel>
    </>
  );
}

const sender = (label: string, send: (options: ActOptions) => Promise<unknown>): Children => {
  const act = (options: ActOptions) => send(options).then(() => 'It is on its way.');
  return may('owner') && <Button label={label} onClick={() => void actAtOnce(label, act)} />;
};

export function WebhookView({ id }: { id: string }): VNode {
  const hook = useRead(['webhooks'], readHooks).data?.find((each) => each.id === id);
  const deliveries = usePages(['deliveries', id], async (before?: number) => {
    const page = await admin().webhooks.deliveries(id, { before });
    return { items: page.deliveries, next: page.nextBefore };
  });
  const columns: Columns<WebhookDelivery> = {
    Event: ({ type }) => type,
    Id: (each) => <code title={each.id}>{shortId(each.id)}</code>,
    Status: ({ status }) => <Badge of={status} />,
    Attempts: ({ attempts }) => attempts,
    Answer: ({ lastStatus, lastError }) => usersText(lastError ?? String(lastStatus ?? '–')),
    When: ({ createdAt }) => moment(createdAt),
    'Next attempt': ({ nextAttemptAt }) => nextAttemptAt && moment(nextAttemptAt),
    Resend: (each) =>
      sender('Send again', (options) => admin().webhooks.resend(id, each.id, options)),
  };
  const gone = 'It is disabled, since its receiver said that it is gone. A test enables it again.';
  return (
    <>
      {hook && (
        <Panel title={`To ${new URL(hook.url).host}`} note={hook.disabledAt && gone}>
          <Facts
            of={Object.fromEntries(Object.entries(FACTS).map(([name, of]) => [name, of(hook)]))}
          />
          <Actions>
            {sender('Send a test', (options) => admin().webhooks.test(id, options))}
          </Actions>
        </Panel>
      )}
      <Panel title="Deliveries">
        <PagedTable
          read={deliveries}
          columns={columns}
          by="id"
          empty="Nothing has been sent yet."
        />
      </Panel>
    </>
  );
}
