import { getSchemaPath, type OpenAPIObject } from '@nestjs/swagger';
import {
  FEED_LIMITS,
  FEED_STREAM,
  FEED_TYPES,
  PUBLIC_EVENTS,
  WEBHOOK_TYPES,
  type WebhookType,
} from '#contracts';
import { FEED_DATA, feedEventSchema, WEBHOOK_DATA } from '#dto';

const { stream, subjects } = FEED_STREAM;

const INTRODUCTION = `What Replayboard tells other systems.

The feed is the JetStream stream \`${stream}\`, which keeps ${FEED_LIMITS.keptDays} days, in the order of the log. \`GET /api/admin/feed\` gives the same events back to the start. One may come again, always with the same \`id\`. None holds a name or any other text of a person's.

Webhooks are told of the same events, with names.`;

const WHEN: Record<WebhookType, { when: string }> = {
  ...PUBLIC_EVENTS,
  'record.broken': {
    when: 'A run’s first verdict takes first place on an all-time board from another run.',
  },
  'webhook.test': { when: 'An admin asks for it.' },
};

/** The AsyncAPI document. Its schemas are those of the OpenAPI document. */
export function describeEvents({ info, components }: OpenAPIObject): object {
  const shapes = [...Object.values(FEED_DATA), ...Object.values(WEBHOOK_DATA)];
  const channels = Object.fromEntries([
    ...FEED_TYPES.map(feedChannel),
    ['webhook', webhookChannel()],
  ]);
  const operations = Object.keys(channels).map((name) => [
    name,
    { action: 'send', channel: { $ref: `#/channels/${name}` } },
  ]);
  return {
    asyncapi: '3.0.0',
    info: { title: 'Replayboard events', version: info.version, description: INTRODUCTION },
    servers: {
      nats: {
        host: '{host}',
        variables: { host: { default: '127.0.0.1:4222', description: 'Ask the operator.' } },
        protocol: 'nats',
        security: [{ type: 'userPassword', description: 'The user `feed`.' }],
      },
      receiver: {
        host: '{host}',
        variables: { host: { default: 'example.com' } },
        protocol: 'https',
      },
    },
    channels,
    operations: Object.fromEntries(operations),
    components: {
      schemas: withThoseUsed(
        shapes.map(({ name }) => name),
        components!.schemas!,
      ),
    },
  };
}

function feedChannel(type: (typeof FEED_TYPES)[number]): [string, object] {
  const contentType = 'application/cloudevents+json';
  const message = {
    name: type,
    summary: WHEN[type].when,
    contentType,
    payload: feedEventSchema(type),
  };
  const address = subjects.replace('>', type);
  return [type, { address, servers: [{ $ref: '#/servers/nats' }], messages: { [type]: message } }];
}

function webhookChannel(): object {
  const messages = WEBHOOK_TYPES.map((type) => {
    const properties = {
      type: { type: 'string', const: type },
      timestamp: { type: 'string', format: 'date-time' },
      data: { $ref: getSchemaPath(WEBHOOK_DATA[type]) },
    };
    const payload = { type: 'object', properties, required: Object.keys(properties) };
    const message = {
      name: type,
      summary: WHEN[type].when,
      contentType: 'application/json',
      payload,
    };
    return [`webhook-${type}`, message];
  });
  return {
    address: null,
    description: 'A POST to the hook’s URL, signed as Standard Webhooks specifies.',
    servers: [{ $ref: '#/servers/receiver' }],
    messages: Object.fromEntries(messages),
  };
}

/** The named schemas, and all that they refer to. */
function withThoseUsed(names: string[], all: Record<string, object>): Record<string, object> {
  const used = new Set(names);
  for (const name of used) {
    for (const [, other] of JSON.stringify(all[name]).matchAll(/components\/schemas\/(\w+)/g))
      used.add(other);
  }
  return Object.fromEntries([...used].map((name) => [name, all[name]]));
}
