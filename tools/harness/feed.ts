/** Reading the feed as an outside team would. */
import { jetstream } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import type { Client, FeedEvent } from '#client';
import { FEED_STREAM } from '#contracts';
import { serverOptions } from '../../libs/messaging/connection';

/** NATS cuts off a client for which 64 MiB wait. */
const PULL_MESSAGES = 2000;

/** All that the stream holds now, through an ordered consumer. */
export async function streamedEvents(feedUrl: string, caFile?: string): Promise<FeedEvent[]> {
  const options = serverOptions(feedUrl);
  const connection = await connect({ ...options, tls: options.tls && { ...options.tls, caFile } });
  try {
    const consumer = await jetstream(connection).consumers.get(FEED_STREAM.stream);
    const { num_pending: count } = await consumer.info();
    const events: FeedEvent[] = [];
    for (let left = count; left > 0; left -= PULL_MESSAGES) {
      const pull = { max_messages: Math.min(left, PULL_MESSAGES), expires: 5000 };
      for await (const message of await consumer.fetch(pull)) events.push(message.json());
    }
    await consumer.delete();
    return events;
  } finally {
    await connection.close();
  }
}

/** All that `GET /api/admin/feed` gives now. */
export async function servedEvents(
  client: Client,
  after: string | number = 0,
): Promise<FeedEvent[]> {
  const events: FeedEvent[] = [];
  for await (const event of client.admin.feed({ after, wait: 0 }, { retryForMs: 10_000 }))
    events.push(event);
  return events;
}
