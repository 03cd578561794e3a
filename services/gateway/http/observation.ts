import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Histogram } from 'prom-client';
import type { Problem } from '#contracts';
import { LATENCY_BUCKETS_S, type Host } from '#runtime';
import type { AccessRule } from './access';

declare module 'fastify' {
  interface FastifyRequest {
    access: AccessRule;
    /** The run that the request is about, and why it was refused, for its log line. */
    runId: string | undefined;
    refusal: Problem | undefined;
  }
}

/**
 * What happens as a reply leaves, whether or not its client is still there. Only the route's
 * pattern is logged, never the URL, so nothing that a caller typed reaches the log by accident.
 */
export function observeReplies(server: FastifyInstance, host: Host): void {
  const durations = new Histogram({
    name: 'replayboard_http_request_duration_seconds',
    help: 'Time from a request’s headers to its reply’s. Live streams are not counted.',
    labelNames: ['method', 'route', 'status'],
    buckets: LATENCY_BUCKETS_S,
    registers: [host.metrics],
  });
  server.decorateRequest('access', 'reads');
  server.decorateRequest('runId', undefined);
  server.decorateRequest('refusal', undefined);

  server.addHook('onSend', (request, reply, payload, done) => {
    // A client that is told to go sends its next request to a gateway that is staying.
    if (host.stopping) reply.header('connection', 'close');

    const { method, refusal, runId } = request;
    const { statusCode: status, elapsedTime } = reply;
    const route = request.routeOptions.url ?? 'unmatched';
    durations.observe({ method, route, status }, elapsedTime / 1000);

    const level = isWrite(request) || status >= 500 ? 'info' : 'debug';
    if (host.log.isLevelEnabled(level)) {
      const ms = Math.round(elapsedTime * 10) / 10;
      const cause = status >= 500 ? refusal?.detail : undefined;
      const line = { requestId: request.id, runId, status, ms, code: refusal?.code, cause };
      host.log[level](line, `${method} ${route}`);
    }
    done(null, payload);
  });
}

function isWrite({ access, method }: FastifyRequest): boolean {
  return access === 'writes' || (access === 'admin' && method === 'POST');
}
