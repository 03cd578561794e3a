import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { acceptFirst } from './accept-first';
import type { AccessRule } from './access';
import { CORS_HEADERS, PREFLIGHT_HEADERS } from './cors';
import { Gatekeeper } from './gatekeeper';
import { sendProblem } from './problem';

/** What happens to every request, whether or not it has a route: the common headers and CORS. */
@Injectable()
export class Admission {
  constructor(private readonly gatekeeper: Gatekeeper) {}

  attachTo(server: FastifyInstance): void {
    const whenFree = acceptFirst(server.server);
    server.decorateRequest('access', 'reads');

    server.addHook('onRoute', ({ method, url, config }) => {
      if (!config?.access) throw new Error(`${String(method)} ${url} declares no access rule`);
    });

    server.addHook('onRequest', (request, reply, done) => {
      const { access, shortcut } = request.routeOptions.config;
      request.access = access ?? accessWithoutRoute(request);
      // Left unread until the guards have passed the request; InputPipe reads it.
      request.body = request.raw;
      reply.header('x-request-id', request.id);
      reply.header('cache-control', 'no-store');
      reply.header('x-content-type-options', 'nosniff');
      if (request.access !== 'admin') {
        reply.headers(CORS_HEADERS);
        if (request.method === 'OPTIONS') return answerPreflight(reply);
      }
      const guarded = access !== undefined && !shortcut;
      const refusal = guarded ? undefined : this.gatekeeper.check(request, reply);
      if (refusal) sendProblem(reply, refusal);
      else whenFree(done);
    });
  }
}

function accessWithoutRoute({ url }: FastifyRequest): AccessRule {
  return /^\/+api\/+admin\//.test(url) ? 'admin' : 'reads';
}

function answerPreflight(reply: FastifyReply): void {
  void reply.code(204).headers(PREFLIGHT_HEADERS).send();
}
