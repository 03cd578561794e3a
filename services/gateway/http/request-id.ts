import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { createParamDecorator } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';

const PLAIN_REQUEST_ID = /^[\w.:=/+-]{1,64}$/;

export function requestIdOf({ headers }: IncomingMessage): string {
  const given = headers['x-request-id'];
  return typeof given === 'string' && PLAIN_REQUEST_ID.test(given) ? given : randomUUID();
}

/** The request's id, which the events that it causes record. */
export const RequestId = createParamDecorator(
  (_, context): string => context.switchToHttp().getRequest<FastifyRequest>().id,
);
