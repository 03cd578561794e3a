import { findUnknownField, isRecord, quote } from '../input';

/** Unwinds a failed check to whoever began reading the value, who turns it into a rejection. */
export class Impossible extends Error {}

/** Recurses only as deep as `expected`, however deep the caller's value is. */
export function checkSame(given: unknown, expected: unknown, path: string): void {
  if (Array.isArray(expected)) {
    const fits = Array.isArray(given) && given.length === expected.length;
    check(fits, `${path} must have the ${expected.length} entries that the seed gives here`);
    expected.forEach((item, index) => {
      if (given[index] !== item) checkSame(given[index], item, `${path}[${index}]`);
    });
  } else if (isRecord(expected)) {
    const fields = record(given, path);
    const known = Object.keys(expected);
    const unknown = findUnknownField(fields, known);
    if (unknown !== undefined) fail(`${path || 'it'} has no field ${quote(unknown)}`);
    for (const key of known) checkSame(fields[key], expected[key], path ? `${path}.${key}` : key);
  } else if (given !== expected) {
    fail(`${path} must be ${JSON.stringify(expected)}, given the seed and the other fields`);
  }
}

function fail(problem: string): never {
  throw new Impossible(problem);
}

export function check(holds: boolean, problem: string): asserts holds {
  if (!holds) fail(problem);
}

export function record(value: unknown, name: string): Record<string, unknown> {
  return isRecord(value) ? value : fail(`${name} must be an object`);
}

export function number(value: unknown, name: string, min: number, max: number): number {
  if (typeof value === 'number' && value >= min && value <= max) return value;
  return fail(`${name} must be a number from ${min} to ${max}`);
}

export function integer(value: unknown, name: string, min: number, max: number): number {
  if (Number.isInteger(value)) return number(value, name, min, max);
  return fail(`${name} must be a whole number from ${min} to ${max}`);
}
