import type { Type } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { LIMITS } from '#contracts';
import { parseFields } from '../http/json-body';
import { orRefuse, Refused } from '../http/refused';
import { readBody } from '../http/validation';
import type { BodyReader } from './body-reader';

/** JSON.parse has rounded such a number, as it would a Steam id. */
const exactIn = (field: string) => (_key: string, value: unknown) => {
  if (typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  throw new Refused(
    'invalid_request',
    `${field} has a number that is too large to be exact; send it as text`,
  );
};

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
    const json = JSON.stringify(value, exactIn(field)) as string | undefined;
    if (json && Buffer.byteLength(json) > maxBytes)
      throw new Refused('too_large', `${field} may take at most ${maxBytes / 1024} KiB as JSON`);
    return { body: readBody(shape, others, false), json };
  });
}
