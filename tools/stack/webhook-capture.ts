import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Client, WebhookEvent } from '#client';
import type { WebhookCapture } from './kit';
import { LOOPBACK } from './ports';

const USUAL_WAIT_MS = 10_000;

export interface Capture extends Pick<WebhookCapture, 'stop'> {
  /** For a hook that is gone. */
  close(): void;
}

/** Its receiver does not keep the process alive, unless `next` is waiting. */
export async function captureWebhooks<Type extends WebhookEvent>(
  { admin }: Client,
  events: readonly Type[],
): Promise<WebhookCapture<Type> & Capture> {
  type Message = Awaited<ReturnType<WebhookCapture<Type>['next']>>;
  const messages: Message[] = [];
  const arrivals = new EventEmitter();
  const server = createServer((request, response) => {
    const take = (message: unknown): void => {
      messages.push(message as Message);
      arrivals.emit('message');
    };
    void json(request)
      .then(take, () => (response.statusCode = 400))
      .then(() => response.setHeader('connection', 'close').end());
  });
  await once(server.listen(0, LOOPBACK).unref(), 'listening');
  const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
  const { id } = await admin.webhooks.create({ url, events }).catch((error: unknown) => {
    server.close();
    throw error;
  });

  return {
    id,
    close: () => void server.close(),
    async next({ timeoutMs = USUAL_WAIT_MS } = {}) {
      const late = new Error(`No webhook came in ${timeoutMs} ms, for ${events.join(' or ')}`);
      const patience = new AbortController();
      const timer = setTimeout(() => patience.abort(), timeoutMs);
      try {
        while (messages.length === 0) await once(arrivals, 'message', patience);
        return messages.shift()!;
      } catch {
        throw late;
      } finally {
        clearTimeout(timer);
      }
    },
    async stop() {
      if (!server.listening) return;
      // It may be gone already, or its stack may be down.
      await admin.webhooks.remove(id).catch(() => undefined);
      server.close();
    },
  };
}
