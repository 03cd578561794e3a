/** Values that fit a schema, and values that do not. */
import fc, { type Arbitrary } from 'fast-check';
import { type Document, resolveSchema, type Schema } from './api';
import type { Memory } from './memory';

export interface Sources {
  document: Document;
  memory: Memory;
  /** The time by the stack's clock. */
  now(): number;
}

const HOUR_MS = 3_600_000;
const USUAL_LENGTH = 24;
const USUAL_ITEMS = 4;
const CHOOSERS = ['playerId', 'subject', 'name'];

/** Text that has broken parsers, encoders and databases elsewhere. */
// prettier-ignore
const AWKWARD_TEXT = [
  '', ' ', '\0', 'a\0b', '\ud800', 'a\udfff', '\ufeffa', '\u202ea', '\u200b', 'a\r\nb', '😀', 'İ', 'ß', 'ǅ',
  '%', '%00', '%_', '\\', '\\u0000', "'", '"', ',', '.', '..', '*', '>', '{a}', '$1', '<b>', '=1+1',
  '__proto__', 'constructor', 'toString', 'null', 'true', 'NaN', '-0', '1e3', '0x10', '1.5', '٣',
  '0000-00-00', '0000-01-01T00:00:00Z', '2027-02-30', '9999-12-31T23:59:60Z', '+275760-09-13T00:00:00Z',
  '2027-W53', '0000-W01', '9999-12', '00000000-0000-0000-0000-000000000000',
];
// prettier-ignore
const AWKWARD_NUMBERS = [0, -1, 0.5, 2 ** 15, 2 ** 31 - 1, 2 ** 31, 2 ** 32, 2 ** 53 - 1, 2 ** 53, 2 ** 63, 1e21, 1e308];

const awkwardText = fc.constantFrom(...AWKWARD_TEXT);
const awkwardNumber = fc.constantFrom(...AWKWARD_NUMBERS);

export const weighted = <T>(...choices: [number, Arbitrary<T>][]): Arbitrary<T> =>
  fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));

/** Any JSON at all, but mostly what is known to hurt. */
export const junk: Arbitrary<unknown> = weighted<unknown>(
  [6, awkwardText],
  [3, awkwardNumber],
  [2, fc.constantFrom(null, true, [], {}, [null], [[]], [''], { length: 1 }, { toString: 1 })],
  [1, fc.tuple(awkwardText, fc.nat(300)).map(([text, times]) => text.repeat(times))],
  [2, fc.string({ unit: 'binary', maxLength: USUAL_LENGTH })],
  [1, fc.jsonValue({ maxDepth: 2 })],
);

/** What the document says only in words, by the name of the input. */
function described(name: string, { now }: Sources): Arbitrary<unknown> | undefined {
  const time = (fromHours: number, toHours: number) =>
    fc
      .integer({ min: fromHours * HOUR_MS, max: toHours * HOUR_MS })
      .map((ms) => new Date(now() + ms).toISOString());
  if (name === 'from' || name === 'opensAt') return time(-3, 2);
  if (name === 'to' || name === 'closesAt') return time(-1, 30);
  if (name === 'period') {
    return fc.tuple(time(-900, 30), fc.constantFrom(7, 10)).map(([at, cut]) => at.slice(0, cut));
  }
  if (name === 'timeZone') return fc.constantFrom('UTC', 'Europe/Stockholm', 'Australia/Lord_Howe');
  return undefined;
}

function byType(name: string, schema: Schema, type: string, sources: Sources): Arbitrary<unknown> {
  const { minimum: min = -Number.MAX_SAFE_INTEGER, maximum: max = Number.MAX_SAFE_INTEGER } =
    schema;
  const { minLength, maxLength = USUAL_LENGTH, maxItems = USUAL_ITEMS } = schema;
  switch (type) {
    case 'null':
      return fc.constant(null);
    case 'boolean':
      return fc.boolean();
    case 'integer':
    case 'number':
      return weighted(
        [4, fc.integer({ min: Math.max(min, 0), max: Math.max(min, 2) })],
        [1, fc.integer({ min, max })],
      );
    case 'array':
      return fc.array(fitting(name, schema.items ?? {}, sources), {
        maxLength: Math.min(maxItems, USUAL_ITEMS),
      });
    case 'object':
      return fieldsOf(schema.properties ?? {}, schema.required ?? [], sources);
    default:
      if (schema.format === 'uuid') return fc.uuid();
      if (schema.pattern) return fc.stringMatching(new RegExp(schema.pattern));
      return weighted(
        [3, fc.string({ minLength, maxLength: Math.min(maxLength, USUAL_LENGTH) })],
        [1, fc.string({ minLength, maxLength, unit: 'binary' })],
      );
  }
}

/** A value of the schema: one that a reply gave under this name, its example, or a new one. */
export function fitting(name: string, given: Schema, sources: Sources): Arbitrary<unknown> {
  const schema = resolveSchema(sources.document, given);
  const types = [schema.type ?? 'string'].flat();
  if (schema.enum)
    return fc.constantFrom(...schema.enum, ...(types.includes('null') ? [null] : []));
  const made = fc.oneof(...types.map((type) => byType(name, schema, type, sources)));
  const known = described(name, sources) ?? (schema.example && fc.constant(schema.example));
  const fresh = known ? weighted([3, known as Arbitrary<unknown>], [1, made]) : made;
  if (types.includes('array') || schema.properties || described(name, sources)) return fresh;

  const wanted = types[0] === 'integer' ? 'number' : types[0];
  const recalled = weighted([1, fc.constant(0)], [1, fc.nat(20)]).chain((age) => {
    const value = sources.memory.recall(name, age);
    return typeof value === wanted ? fc.constant(value) : fresh;
  });
  return weighted([4, recalled], [1, fresh]);
}

/** The required fields and a few of the others. With half of them, most requests would conflict. */
export function fieldsOf(
  schemas: Record<string, Schema>,
  required: string[],
  sources: Sources,
): Arbitrary<Record<string, unknown>> {
  const names = Object.keys(schemas);
  const values = new Map(names.map((name) => [name, fitting(name, schemas[name], sources)]));
  const optional = names.filter((name) => !required.includes(name));
  const chosen = weighted(
    [5, fc.subarray(optional, { maxLength: Math.min(2, optional.length) })],
    [1, fc.subarray(optional)],
  );
  // The document cannot say that most operations which take these need just one of them.
  const choosers = optional.includes('playerId')
    ? optional.filter((name) => CHOOSERS.includes(name))
    : [];
  const chooser = fc.subarray(choosers, { maxLength: Math.min(1, choosers.length) });
  return fc.tuple(chosen, chooser).chain(([others, one]) => {
    const some = new Set([...others, ...one]);
    const present = [...required, ...some];
    return fc
      .tuple(...present.map((name) => values.get(name)!))
      .map((made) => Object.fromEntries(present.map((name, index) => [name, made[index]])));
  });
}

/** A value just outside the schema's bounds or on them, a known one that is damaged, or junk. */
export function unfitting(name: string, given: Schema, sources: Sources): Arbitrary<unknown> {
  const schema = resolveSchema(sources.document, given);
  const { minimum, maximum, maxLength, maxItems, items, properties } = schema;
  const fit = fitting(name, schema, sources);
  const damaged = fc
    .tuple(fit, fc.nat(60), awkwardText, fc.nat(2))
    .map(([value, at, text, cut]) => {
      const whole = typeof value === 'string' ? value : JSON.stringify(value);
      return (
        whole.slice(0, at % (whole.length + 1)) +
        text +
        whole.slice((at % (whole.length + 1)) + cut)
      );
    });
  const edges: Arbitrary<unknown>[] = [damaged];
  if (minimum !== undefined) edges.push(fc.constant(minimum - 1));
  if (maximum !== undefined) edges.push(fc.constantFrom(maximum, maximum + 1));
  if (maxLength !== undefined) {
    edges.push(fc.constantFrom('é'.repeat(maxLength), 'a'.repeat(maxLength + 1)));
  }
  if (items) edges.push(fc.array(unfitting(name, items, sources), { minLength: 1, maxLength: 3 }));
  if (maxItems !== undefined) {
    const count = fc.constantFrom(maxItems, maxItems + 1);
    const item = fitting(name, items ?? {}, sources);
    edges.push(fc.tuple(count, item).map(([length, value]) => Array(length).fill(value)));
  }
  for (const [field, inner] of Object.entries(properties ?? {})) {
    edges.push(unfitting(field, inner, sources).map((value) => ({ [field]: value })));
  }
  return fc.oneof(junk, fc.oneof(...edges));
}
