/** The fields of queries and small bodies. Each decorator both checks a field and documents it. */
import { applyDecorators, type Type } from '@nestjs/common';
import { ApiProperty, type ApiPropertyOptions, type ApiQueryOptions } from '@nestjs/swagger';
import { Transform, plainToInstance } from 'class-transformer';
import { IsOptional, ValidateBy, validateSync } from 'class-validator';
import type { Fields } from './json-body';
import { quote, Refused } from './refused';

interface About {
  description: string;
  required?: boolean;
  default?: unknown;
  example?: unknown;
}

type Field = About & { name: string };

/** By the prototype of the class that declares them. */
const declared = new Map<object, Field[]>();

function Input(
  schema: About & ApiPropertyOptions,
  mustBe: string,
  validate: (value: unknown) => boolean,
  convert: (text: string) => unknown = (text) => text,
): PropertyDecorator {
  const { required = false } = schema;
  return applyDecorators(
    (target: object, key?: string | symbol) =>
      void declared.set(target, [
        ...(declared.get(target) ?? []),
        { ...schema, name: String(key) },
      ]),
    ApiProperty({ ...schema, required } as ApiPropertyOptions),
    Transform(({ value }) => (typeof value === 'string' ? convert(value) : value)),
    ValidateBy({ name: 'input', validator: { validate } }, { message: mustBe }),
    ...(required ? [] : [IsOptional()]),
  );
}

export function OneOf(choices: readonly string[], about: About): PropertyDecorator {
  return Input(
    { ...about, type: 'string', enum: [...choices] },
    `one of ${choices.join(', ')}`,
    (value) => choices.includes(value as string),
  );
}

export function Whole(minimum: number, maximum: number, about: About): PropertyDecorator {
  return Input(
    { ...about, type: 'integer', minimum, maximum },
    `a whole number from ${minimum} to ${maximum}`,
    (value) => typeof value === 'number' && value >= minimum && value <= maximum,
    (text) => (/^\d+$/.test(text) ? Number(text) : text),
  );
}

/** How many to give. Asking for more than `most` gives `most`. */
export function Count(most: number, about: About): PropertyDecorator {
  const description = `${about.description} More than ${most} means ${most}.`;
  return Input(
    { ...about, description, type: 'integer', minimum: 1 },
    'a whole number of 1 or more',
    (value) => typeof value === 'number' && value >= 1,
    (text) => (/^\d+$/.test(text) ? Math.min(Number(text), most) : text),
  );
}

export function Switch(about: About): PropertyDecorator {
  return Input(
    { ...about, type: 'boolean' },
    'true or false',
    (value) => typeof value === 'boolean',
    (text) => (/^(true|false)$/i.test(text) ? text.toLowerCase() === 'true' : text),
  );
}

/** Any text, for a field that is looked up or tidied before it goes anywhere. */
export function Text(about: About & { enum?: string[] }): PropertyDecorator {
  return Input({ ...about, type: 'string' }, 'text', (value) => typeof value === 'string');
}

/** An identifier that another service makes sense of. */
export function Code(maxLength: number, about: About): PropertyDecorator {
  return Input(
    { ...about, type: 'string', maxLength },
    `at most ${maxLength} printable ASCII characters, without spaces`,
    (value) => typeof value === 'string' && value.length <= maxLength && /^[!-~]+$/.test(value),
  );
}

/** Words for the log. Postgres can store neither NUL nor half a surrogate pair. */
export function Prose(maxLength: number, about: About): PropertyDecorator {
  return Input(
    { ...about, type: 'string', minLength: 1, maxLength },
    `text of 1 to ${maxLength} characters`,
    (value) => typeof value === 'string' && value !== '' && [...value].length <= maxLength,
    (text) =>
      text
        .toWellFormed()
        .replace(/\r\n?/g, '\n')
        .replace(/[^\P{Cc}\n]/gu, ' ')
        .trim(),
  );
}

/** Unknown parameters, such as a cache-buster, are ignored, and an empty one counts as absent. */
export function readQuery<T extends object>(shape: Type<T>, query: unknown): T {
  const given: Fields = {};
  for (const { name: key } of fieldsOf(shape.prototype)) {
    const value = (query as Fields)[key];
    if (Array.isArray(value))
      throw new Refused('invalid_request', `${key} is given more than once`);
    if (value) given[key] = value;
  }
  return validated(shape, given);
}

/** Null counts as absent. */
export function readBody<T extends object>(shape: Type<T>, body: Fields): T {
  const known = fieldsOf(shape.prototype).map(({ name }) => name);
  refuseUnknownFields(body, known);
  const given: Fields = {};
  for (const [key, value] of Object.entries(body)) {
    // No field takes an object, and class-transformer would walk all of one and trust its keys.
    if (value !== null) given[key] = typeof value === 'object' ? {} : value;
  }
  return validated(shape, given);
}

export function refuseUnknownFields(body: Fields, known: readonly string[]): void {
  const unknown = Object.keys(body).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  const hint = known.length > 0 ? `the fields are ${known.join(', ')}` : 'this route takes none';
  throw new Refused('invalid_request', `Unknown field ${quote(unknown)}; ${hint}`);
}

/** Given the class itself, @nestjs/swagger would drop each parameter's `enum`. */
export function queryParameters(shape: Type): ApiQueryOptions[] {
  return fieldsOf(shape.prototype).map(({ name, description, required = false, ...schema }) => ({
    name,
    description,
    required,
    schema,
  }));
}

function fieldsOf(prototype: object | null): Field[] {
  if (!prototype) return [];
  return [...fieldsOf(Object.getPrototypeOf(prototype)), ...(declared.get(prototype) ?? [])];
}

function validated<T extends object>(shape: Type<T>, given: Fields): T {
  const input = plainToInstance(shape, given);
  const [error] = validateSync(input);
  if (!error) return input;
  const value = given[error.property];
  const mustBe = `must be ${error.constraints?.input}`;
  const reason =
    value === undefined
      ? `is required, and ${mustBe}`
      : `${mustBe}${typeof value === 'string' ? `, not ${quote(value)}` : ''}`;
  throw new Refused('invalid_request', `${error.property} ${reason}`);
}
