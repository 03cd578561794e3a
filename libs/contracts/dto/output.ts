/** The fields of replies. These decorators only document: nothing is checked on the way out. */
import type { Type } from '@nestjs/common';
import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';

type Kind = 'string' | 'integer' | 'number' | 'boolean' | Type;

export const NULLABLE = { nullable: true };
export const OPTIONAL = { required: false };
export const LIST = { isArray: true };
export const TIME = { format: 'date-time' };
export const UUID = { format: 'uuid' };
/** Generated clients make less of a schema that is empty. */
export const ANY_JSON = {
  anyOf: [
    { type: 'array', items: {} },
    ...['object', 'string', 'number', 'boolean', 'null'].map((type) => ({ type })),
  ],
};
export const MODE = { description: 'Absent for a game without modes.', ...OPTIONAL };
export const PLAYER = { description: 'The account. Null for an anonymous player.', ...NULLABLE };
export const COPIED_FROM = {
  description: 'With the flag `copied`: the earlier run whose log is the same, or nearly.',
  ...UUID,
  ...OPTIONAL,
};
export const NEXT_BEFORE = {
  description: 'Send it as `before` for the next page. Null on the last.',
  ...NULLABLE,
};
export const NEXT_CURSOR = {
  description: 'Send it as `cursor` for the next page. Null on the last.',
  ...NULLABLE,
};

/** A trait that is text is the description. */
export function Is(type: Kind, ...traits: (string | object)[]): PropertyDecorator {
  const parts = traits.map((trait) => (typeof trait === 'string' ? { description: trait } : trait));
  return ApiProperty(Object.assign({ type }, ...parts) as ApiPropertyOptions);
}

/** An object whose members are a game's or an event's own. */
export function IsOpen(description: string, ...traits: object[]): PropertyDecorator {
  return Is(Object, description, ...traits);
}
