import type { IncomingMessage, ServerResponse } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { CORS_HEADERS, PREFLIGHT_HEADERS } from '../http/cors';
import { Deadlines } from '../http/deadline';
import { sendProblem } from '../http/problem';
import { Refused } from '../http/refused';
import { isAdminRule, type AccessRule, type Admitted } from './access';
import { Gatekeeper } from './gatekeeper';
import { RequestLine } from './request-line';
import { chargeForReply } from './share';

declare module 'http' {
  interface IncomingMessage {
    /** These two lead from a body to the client who pays for it, and to its answer. */
    request: Admitted;
    response: ServerResponse;
    /** It stood in line for too long. */
    isTooLate: boolean;
  }
}

/** Answers a request ahead of Fastify, or gives false and leaves it untouched. */
export type Lane = (message: IncomingMessage, response: ServerResponse) => boolean;

/** What happens to every request, whether or not it has a route: the common headers, CORS and its access rule. */
@Injectable()
export class Admission {
  constructor(
    private readonly gatekeeper: Gatekeeper,
    private readonly deadlines: Deadlines,
  ) {}

  attachTo(server: FastifyInstance, lanes: Lane[] = []): void {
    const line = new RequestLine(server.server, this.deadlines);
    server.server.removeAllListeners('request').on('request', (message, response) =>
      line.admit((isTooLate) => {
        message.isTooLate = isTooLate;
        message.response = response;
        if (!lanes.some((lane) => lane(message, response))) server.routing(message, response);
      }),
    );

    server.decorateRequest('access', 'reads');
    server.decorateRequest('share');
    server.decorateRequest('payer');
    server.decorateRequest('waitingSince', 0);

    server.addHook('onRoute', (route) => {
      const { method, url, config, onSend = [] } = route;
      if (!config?.access) throw new Error(`${String(method)} ${url} declares no access rule`);
      if (config.expensive) route.onSend = [onSend, chargeForReply].flat();
    });

    server.addHook('onRequest', (request, reply, done) => {
      const { access, lane: isLane } = request.routeOptions.config;
      if (isLane) return done();
      request.access = access ?? accessWithoutRoute(request);
      request.waitingSince = performance.now();
      // Left unread until the guards have passed the request; InputPipe reads it.
      request.body = request.raw;
      request.raw.request = request;
      reply.header('x-request-id', request.id);
      reply.header('cache-control', 'no-store');
      reply.header('x-content-type-options', 'nosniff');
      const isForAdmins = isAdminRule(request.access);
      if (!isForAdmins) {
        reply.headers(CORS_HEADERS);
        if (request.method === 'OPTIONS') return answerPreflight(reply);
      }
      // Probes and admins get through, since they are how an overload is seen and mended.
      if (request.raw.isTooLate && request.access !== 'unlimited' && !isForAdmins) {
        return sendProblem(reply, tooBusy());
      }

      const go = (refusal?: Refused): void => (refusal ? sendProblem(reply, refusal) : done());
      const verdict = this.gatekeeper.check(request, reply);
      if (verdict instanceof Promise) verdict.then(go, done);
      else go(verdict);
    });
  }
}

export function tooBusy(): Refused {
  return new Refused('unavailable', 'The server is too busy');
}

/** Any admin may learn that a path or a method does not exist. */
function accessWithoutRoute({ url }: FastifyRequest): AccessRule {
  return /^\/+api\/+admin\//.test(url) ? 'viewer' : 'reads';
}

function answerPreflight(reply: FastifyReply): void {
  void reply.code(204).headers(PREFLIGHT_HEADERS).send();
}
