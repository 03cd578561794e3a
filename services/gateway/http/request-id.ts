import { createParamDecorator } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';

/** The request's id, which the events that it causes record. */
export const RequestId = createParamDecorator(
  (_, context): string => context.switchToHttp().getRequest<FastifyRequest>().id,
);
