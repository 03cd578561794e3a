import { maxHeaderSize } from 'node:http';
import type { Duplex } from 'node:stream';
import fastifyStatic from '@fastify/static';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { GATEWAY_WAITS, type Problem } from '#contracts';
import type { Settings } from '#runtime';
import { trustIn } from './client-address';
import { CORS_HEADERS } from './cors';
import { sendLost } from './files';
import { linkFrom } from './links';
import { problem, PROBLEM_TYPE } from './problem';
import { Refused } from './refused';
import { CustomReply } from './replies';
import { requestIdOf } from './request-id';

/** Fastify, set so that neither it nor Node ever answers with an error of its own making. */
export class HttpAdapter extends FastifyAdapter {
  constructor({ trustedProxies, publicUrl }: Settings) {
    super({
      skipMiddie: true,
      http: { requireHostHeader: false },
      trustProxy: trustIn(trustedProxies),
      requestTimeout: GATEWAY_WAITS.uploadMs,
      return503OnClosing: false,
      routerOptions: {
        ignoreTrailingSlash: true,
        // A base URL that ends in a slash gives //api/scores.
        ignoreDuplicateSlashes: true,
        maxParamLength: maxHeaderSize,
      },
      genReqId: requestIdOf,
      frameworkErrors: refuseUrl,
      clientErrorHandler: (error, socket) => hangUp(socket, explainUnreadable(error)),
    });
    const server = this.getInstance<FastifyInstance>();
    linkFrom(publicUrl, server);
    void server.register(fastifyStatic, { serve: false, acceptRanges: false, cacheControl: false });

    // BodyReader reads the bodies instead, so that no Content-Type can be a wrong one.
    for (const method of server.supportedMethods) {
      server.addHttpMethod(method, { hasBody: false, overrideExisting: true });
    }
    server.server.on('checkExpectation', (request, response) => server.routing(request, response));
    server.server.on('connect', (_request, socket) => {
      socket.on('error', () => socket.destroy());
      hangUp(socket, problem('not_found', 'There is no route for CONNECT'));
    });
  }

  /** Nest calls this with what a controller returned. */
  override reply(reply: FastifyReply, body: unknown, status?: number): FastifyReply {
    if (!(body instanceof CustomReply)) return super.reply(reply, body, status);
    body.writeTo(reply);
    return reply;
  }
}

function refuseUrl(_error: Error, request: FastifyRequest, reply: FastifyReply): void {
  reply.headers(CORS_HEADERS).header('x-request-id', request.id);
  sendLost(reply, new Refused('invalid_request', 'The URL is malformed or badly escaped'));
}

function explainUnreadable({ code, message }: NodeJS.ErrnoException): Problem {
  switch (code) {
    case 'HPE_HEADER_OVERFLOW':
      return problem('too_large', `The URL and headers are over ${maxHeaderSize} bytes`);
    case 'ERR_HTTP_REQUEST_TIMEOUT':
      return problem('invalid_request', 'The request took too long to arrive');
    default:
      return problem('invalid_request', `The request is not valid HTTP: ${message}`);
  }
}

/** Answers on a connection that has no request to reply to. */
function hangUp(socket: Duplex, refusal: Problem): void {
  const body = JSON.stringify(refusal);
  const head = [
    `HTTP/1.1 ${refusal.status} ${refusal.title}`,
    `content-type: ${PROBLEM_TYPE}`,
    `content-length: ${Buffer.byteLength(body)}`,
    'access-control-allow-origin: *',
    'connection: close',
  ];
  if (socket.writable) socket.write(`${head.join('\r\n')}\r\n\r\n${body}`);
  socket.destroy();
}
