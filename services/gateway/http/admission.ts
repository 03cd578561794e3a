import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Settings } from '#runtime';
import { acceptFirst } from './accept-first';
import type { AccessRule } from './access';
import { CORS_HEADERS, PREFLIGHT_HEADERS } from './cors';
import { Gatekeeper } from './gatekeeper';
import { sendProblem } from './problems';

/** What happens to a request before its route: the common headers, CORS, credentials and budgets. */
export function admitRequests(server: FastifyInstance, settings: Settings): void {
  const gatekeeper = new Gatekeeper(settings);
  const whenFree = acceptFirst(server.server);

  server.addHook('onRoute', ({ method, url, config }) => {
    if (!config?.access) throw new Error(`${String(method)} ${url} declares no access rule`);
  });

  server.addHook('onRequest', (request, reply, done) => {
    request.access = request.routeOptions.config.access ?? accessWithoutRoute(request);
    reply.header('x-request-id', request.id);
    reply.header('cache-control', 'no-store');
    reply.header('x-content-type-options', 'nosniff');
    if (request.access !== 'admin') {
      reply.headers(CORS_HEADERS);
      if (request.method === 'OPTIONS')
        return void reply.code(204).headers(PREFLIGHT_HEADERS).send();
    }
    const refusal = gatekeeper.check(request, reply);
    if (refusal) sendProblem(reply, refusal);
    else whenFree(done);
  });
}

function accessWithoutRoute({ url }: FastifyRequest): AccessRule {
  return url.startsWith('/api/admin/') ? 'admin' : 'reads';
}
