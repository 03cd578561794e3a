/** From the spellings that clients send. What cannot be converted is left for a validator to refuse. */
import { Transform } from 'class-transformer';
import { isISO8601 } from 'class-validator';

/** Converts a field, or each item of a list. */
function Convert(convert: (value: unknown) => unknown): PropertyDecorator {
  return Transform(({ value }) => (Array.isArray(value) ? value.map(convert) : convert(value)));
}

export function FromText(convert: (text: string) => unknown): PropertyDecorator {
  return Convert((value) => (typeof value === 'string' ? convert(value) : value));
}

/** An engine that has only floats prints 10 as `10.0`. */
const WHOLE = /^-?\d+(\.0+)?$/;

export const ToIntAtMost = (most: number): PropertyDecorator =>
  FromText((text) => (WHOLE.test(text) ? Math.min(Number(text), most) : text));
export const ToInt = ToIntAtMost(Infinity);

export const ToBoolean = FromText((text) =>
  /^(true|false)$/i.test(text) ? /^t/i.test(text) : text,
);

/** A level or a user id is often a number in the client's own code. */
export const toText = (value: unknown): unknown =>
  Number.isSafeInteger(value) ? String(value) : value;
export const ToText = Convert(toText);

export const ToLowerCase = FromText((text) => text.trim().toLowerCase());

/** For the log: Postgres can store neither NUL nor half a surrogate pair. */
export const ToStorableText = FromText((text) =>
  text
    .replace(/\p{Cs}/gu, '\ufffd')
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n]/gu, ' ')
    .trim(),
);

export const isTime = (value: unknown): boolean =>
  isISO8601(value, { strict: true }) && !Number.isNaN(Date.parse(value as string));

/** A time without an offset is taken to be in UTC. */
function inUtc(text: string): string | undefined {
  const zoned = text.replace(/[T ][\d:.]+$/, '$&Z');
  return isTime(zoned) ? new Date(zoned).toISOString() : undefined;
}

/** A query turns the + of an offset into a space. */
export const ToUtc = FromText((text) => inUtc(text.replace(/(T[\d:.]+) (?=\d)/, '$1+')) ?? text);

/** In full, and in UTC if it has an offset. Otherwise it stays local, and so has no `Z`. */
export const ToUtcOrLocal = FromText(
  (text) => (/[T ][\d:.]+[Zz+-]/.test(text) ? inUtc(text) : inUtc(text)?.slice(0, -1)) ?? text,
);
