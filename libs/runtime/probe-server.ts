import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { Registry } from 'prom-client';
import { explainListenError } from './settings';

/** The port that is not public: `/metrics` for Prometheus, `/live` and `/ready` for a supervisor. */
export async function serveProbes(
  host: string,
  port: number,
  metrics: Registry,
  obstacle: () => string | undefined,
): Promise<Server> {
  const server = createServer((request, response) => {
    switch (request.url?.split('?')[0]) {
      case '/metrics':
        return void metrics.metrics().then(
          (text) => response.writeHead(200, { 'content-type': metrics.contentType }).end(text),
          (error: Error) => response.writeHead(503).end(error.message),
        );
      case '/live':
        return response.end('live\n');
      case '/ready': {
        const reason = obstacle();
        return response
          .writeHead(reason ? 503 : 200)
          .end(reason ? `not ready: ${reason}\n` : 'ready\n');
      }
      default:
        return response.writeHead(404).end();
    }
  });
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw explainListenError(error, 'METRICS_', host, port);
  });
  return server;
}
