import type { Type } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { LIMITS } from '#contracts';
import { parseFields } from '../http/json-body';
import { orRefuse, Refused } from '../http/refused';
import { readBody } from '../http/validation';
import type { BodyReader } from './body-reader';

/** JSON.parse has rounded such a number, as it would a Steam id. */
function hasInexactNumber(value: unknown): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === 'object' && value !== null && Object.values(value).some(hasInexactNumber);
}

/**
 * Reads an admin's body with one field that takes any JSON, and gives that as text. A DTO cannot hold
 * it, since class-transformer would walk it and trust its keys.
 */
export function readOpenBody<T extends object>(
  bodies: BodyReader,
  { raw }: FastifyRequest,
  shape: Type<T>,
  field: keyof T & string,
  maxBytes: number,
): Promise<{ body: T; json: string | undefined }> {
  // The limit does not count white space, and an editor's file may be mostly that.
  return bodies.read(raw, LIMITS.otherBodyBytes + 8 * maxBytes, (bytes) => {
    const { [field]: value, ...others } = orRefuse(parseFields(bytes, false));
    if (hasInexactNumber(value)) {
      const reason = `${field} has a number that is too large to be exact; send it as text`;
      throw new Refused('invalid_request', reason);
    }
    const json = JSON.stringify(value) as string | undefined;
    if (json && Buffer.byteLength(json) > maxBytes)
      throw new Refused('too_large', `${field} may take at most ${maxBytes / 1024} KiB as JSON`);
    return { body: readBody(shape, others, false), json };
  });
}
