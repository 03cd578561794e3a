import type { IncomingMessage } from 'node:http';
import { Injectable, type ArgumentMetadata, type PipeTransform } from '@nestjs/common';
import { LIMITS } from '#contracts';
import { parseFields } from '../http/json-body';
import { orRefuse } from '../http/refused';
import { readBody, readQuery } from '../http/validation';
import { isAdminRule } from './access';
import { BodyReader } from './body-reader';

/** Nest's `ValidationPipe` needs the body read beforehand. Here it is read only once the guards have passed. */
@Injectable()
export class InputPipe implements PipeTransform {
  constructor(private readonly bodies: BodyReader) {}

  transform(value: unknown, { type, metatype }: ArgumentMetadata): unknown {
    if (metatype && type === 'query') return readQuery(metatype, value);
    if (!metatype || type !== 'body') return value;
    const message = value as IncomingMessage;
    // In an admin's body, a filter that was dropped for being empty would widen an act.
    const allowsEmpty = !isAdminRule(message.request.access);
    return this.bodies.read(message, LIMITS.otherBodyBytes, (body) =>
      readBody(metatype, orRefuse(parseFields(body, allowsEmpty)), allowsEmpty),
    );
  }
}
