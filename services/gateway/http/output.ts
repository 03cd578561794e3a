/** The fields of replies. These decorators only document: nothing is checked on the way out. */
import type { Type } from '@nestjs/common';
import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';

type Kind = 'string' | 'integer' | 'number' | 'boolean' | Type;

export const NULLABLE = { nullable: true };
export const OPTIONAL = { required: false };
export const LIST = { isArray: true };
export const TIME = { format: 'date-time' };
export const UUID = { format: 'uuid' };

/** A trait that is text is the description. */
export function Is(type: Kind, ...traits: (string | object)[]): PropertyDecorator {
  const parts = traits.map((trait) => (typeof trait === 'string' ? { description: trait } : trait));
  return ApiProperty(Object.assign({ type }, ...parts) as ApiPropertyOptions);
}

/** An object whose members are a game's or an event's own. */
export function IsOpen(description: string, ...traits: object[]): PropertyDecorator {
  return Is(Object, description, ...traits);
}
