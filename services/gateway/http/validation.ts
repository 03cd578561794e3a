/** Turns a query or a body into its DTO, or refuses it by the name of the wrong field. */
import type { Type } from '@nestjs/common';
import { plainToInstance } from 'class-transformer';
import { getMetadataStorage, validateSync, type ValidationError } from 'class-validator';
import { isRecord } from '#games';
import { isEmpty, type Fields } from './json-body';
import { quote, Refused } from './refused';

/** One of class-validator's decorators on a field. */
export type Rule = ReturnType<
  ReturnType<typeof getMetadataStorage>['getTargetValidationMetadatas']
>[number];

const storage = getMetadataStorage();
const findRules = storage.getTargetValidationMetadatas.bind(storage);
const rulesByShape = new WeakMap<object, Rule[]>();
// class-validator would search every DTO for a class's parents at each validation. We use no groups.
storage.getTargetValidationMetadatas = (shape) => {
  if (!rulesByShape.has(shape)) rulesByShape.set(shape, findRules(shape, '', false, false));
  return rulesByShape.get(shape)!;
};

const rulesByField = new Map<Type, Record<string, Rule[]>>();

/** By field. */
export function rulesOf(shape: Type): Record<string, Rule[]> {
  if (!rulesByField.has(shape))
    rulesByField.set(shape, storage.groupByPropertyName(findRules(shape, '', false, false)));
  return rulesByField.get(shape)!;
}

/** Unknown parameters, such as a cache-buster, are ignored, and an empty one counts as absent. */
export function readQuery<T extends object>(shape: Type<T>, query: unknown): T {
  const given: Fields = {};
  for (const [name, rules] of Object.entries(rulesOf(shape))) {
    const value = (query as Record<string, string | string[] | undefined>)[name];
    if (value === undefined) continue;
    // An empty list stays one: a player without friends must not be shown everyone.
    if (takesList(rules))
      given[name] = String(value)
        .split(',')
        .filter((item) => item.trim());
    else if (Array.isArray(value)) throw invalid(`${name} is given more than once`);
    else if (value) given[name] = value;
  }
  return validated(plainToInstance(shape, given));
}

/**
 * A null that its field does not take counts as absent. With `allowsEmpty`, so does an empty value.
 * Neither does in a nested object: that may be a filter, which would then match more than was meant.
 */
export function readBody<T extends object>(shape: Type<T>, body: Fields, allowsEmpty: boolean): T {
  const given = declaredFields(shape, body);
  // No field of a public route has "" for a value, though it may take any other text.
  if (allowsEmpty) for (const name in given) if (given[name] === '') delete given[name];
  const input = plainToInstance(shape, given);
  const errors = validateSync(input, { forbidUnknownValues: false });
  for (const { property } of errors) {
    const value = given[property];
    if (value === null || (allowsEmpty && isEmpty(value))) delete input[property as keyof T];
  }
  return errors.length === 0 ? input : validated(input);
}

export function validated<T extends object>(input: T, skipUndefinedProperties = false): T {
  const [error] = validateSync(input, { forbidUnknownValues: false, skipUndefinedProperties });
  if (error) throw invalid(explain(error));
  return input;
}

export function refuseUnknownFields(body: Fields, known: readonly string[]): void {
  const unknown = Object.keys(body).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  const hint = known.length > 0 ? `the fields are ${known.join(', ')}` : 'this route takes none';
  throw invalid(`Unknown field ${quote(unknown)}; ${hint}`);
}

/** For fields that stand in for each other. */
export function requireOneOf<T extends object>(input: T, names: (keyof T & string)[]): void {
  const given = names.filter((name) => input[name] !== undefined);
  if (given.length === 1) return;
  const [first, ...others] = names;
  throw invalid(
    given.length === 0
      ? `${first} is required, or else ${others.join(' or ')}`
      : `Send only one of ${given.join(' and ')}`,
  );
}

/** For a list whose cursor is a position in the log. */
export function positionIn(cursor: string | undefined): number | undefined {
  if (cursor === undefined) return undefined;
  if (/^\d{1,15}$/.test(cursor)) return Number(cursor);
  throw invalid('cursor must be a nextCursor of the same list');
}

/** class-transformer would walk all of an object and trust its keys, so it is shown no unknown one. */
function declaredFields(shape: Type, body: Fields): Fields {
  const rules = rulesOf(shape);
  refuseUnknownFields(body, Object.keys(rules));
  const emptied = (item: unknown): unknown => (item instanceof Object ? {} : item);
  const fields: Fields = {};
  for (const name in rules) {
    const value = body[name];
    if (isRecord(value) && rules[name].some(({ type }) => type === 'nestedValidation')) {
      fields[name] = declaredFields(
        Reflect.getMetadata('design:type', shape.prototype, name),
        value,
      );
    } else if (value !== undefined) {
      const isList = Array.isArray(value) && (value.length === 0 || takesList(rules[name]));
      fields[name] = isList ? value.map(emptied) : emptied(value);
    }
  }
  return fields;
}

function takesList(rules: Rule[]): boolean {
  return rules.some(({ each }) => each);
}

function explain({ property, value, constraints = {}, children }: ValidationError): string {
  // A value of the wrong type breaks every other rule too.
  const { isArray, isObject, isString, isInt } = constraints;
  const fault = isArray ?? isObject ?? isString ?? isInt ?? Object.values(constraints).at(0);
  if (!fault) return `${property}.${explain(children![0])}`;
  if (value === undefined) return `${property} is required`;
  if (value === null) return `${property} is null; leave it out or give it a value`;
  return typeof value === 'string' ? `${fault}, not ${quote(value)}` : fault;
}

function invalid(reason: string): Refused {
  return new Refused('invalid_request', reason);
}
