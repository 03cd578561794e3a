import { Agent, type IncomingHttpHeaders, request as httpRequest } from 'node:http';
import type { Request } from './requests';

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  body: string;
}

/** Well past the time in which the gateway promises some answer. */
const PATIENCE_MS = 30_000;

/** Sends requests exactly as they are spelled, which `fetch` would tidy or refuse. */
export class Connection {
  private readonly agent = new Agent({ keepAlive: true, timeout: PATIENCE_MS });
  private readonly origin: URL;

  constructor(url: string) {
    this.origin = new URL(url);
  }

  /** A stream is left after its first event. */
  send({ method, target: path, headers, body }: Request): Promise<Reply> {
    const { hostname, port } = this.origin;
    return new Promise((resolve, reject) => {
      const request = httpRequest({ agent: this.agent, hostname, port, method, path, headers });
      request.on('error', reject).on('timeout', () => request.destroy(new Error('no reply')));
      request.on('response', (response) => {
        const reply = { status: response.statusCode!, headers: response.headers, body: '' };
        const endless = response.headers['content-type']?.startsWith('text/event-stream');
        response.setEncoding('utf8').on('error', reject);
        response.on('end', () => resolve(reply));
        response.on('data', (text: string) => {
          reply.body += text;
          if (!endless || !reply.body.includes('\n\n')) return;
          resolve(reply);
          request.destroy();
        });
      });
      if (body !== undefined) request.setHeader('Content-Length', Buffer.byteLength(body));
      request.end(body);
    });
  }

  close(): void {
    this.agent.destroy();
  }
}
