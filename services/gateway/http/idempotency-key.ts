import { ApiHeader } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { onMethod } from './on-method';

export function idempotencyKeyOf({ headers }: FastifyRequest): string | undefined {
  return headers['idempotency-key']?.toString() || undefined;
}

/** Puts the header in the OpenAPI document, for a parameter's decorator that reads it. */
export function describeIdempotencyKey(description: string): ParameterDecorator {
  return onMethod(ApiHeader({ name: 'Idempotency-Key', required: false, description }));
}
