import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import type { Client } from '#client';
import { WEBHOOK_EVENTS, type WebhookMessage } from '#contracts';
import type { Random } from '#games';

/** One request to the receiver. */
export interface Post {
  id: string;
  /** Undefined if its signature was wrong. */
  message: WebhookMessage | undefined;
  accepted: boolean;
}

const FAILING_SHARE = 0.1;
/** Of one delivery. After more, its next try would come later than the audit waits. */
const MOST_FAILURES = 2;

/** A webhook's other end, on loopback. Now and then it answers 500, or hangs up. */
export class Receiver {
  readonly posts: Post[] = [];
  private readonly failures = new Map<string, number>();
  private readonly server = createServer((request, response) => {
    // A sender that is killed leaves half a request.
    text(request).then(
      (body) => this.receive(request, body, response),
      () => response.destroy(),
    );
  });
  private hook: Webhook | undefined;
  private healed = false;

  constructor(private readonly random: Random) {}

  /** Starts to listen, and makes a hook for every kind of event of the game. */
  async subscribe(client: Client, game: string): Promise<void> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/`;
    const hook = { url, game, events: [...WEBHOOK_EVENTS] };
    const { secret } = await client.admin.webhooks.create(hook, { retryForMs: 10_000 });
    this.hook = new Webhook(secret);
  }

  heal(): void {
    this.healed = true;
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private receive({ headers }: IncomingMessage, body: string, response: ServerResponse): void {
    const id = String(headers['webhook-id']);
    const failures = this.failures.get(id) ?? 0;
    const fails = !this.healed && failures < MOST_FAILURES && this.random.draw() < FAILING_SHARE;
    this.posts.push({ id, message: this.verified(body, headers), accepted: !fails });
    if (!fails) return void response.writeHead(204).end();
    this.failures.set(id, failures + 1);
    if (this.random.pick(2) === 0) response.destroy();
    else response.writeHead(500).end();
  }

  private verified(body: string, headers: object): WebhookMessage | undefined {
    try {
      return this.hook!.verify(body, headers as Record<string, string>) as WebhookMessage;
    } catch {
      return undefined;
    }
  }
}
