import type { Parsed, Rejection } from './game';

const QUOTED_LENGTH = 40;

export function reject(code: Rejection['code'], reason: string): Rejection {
  return { ok: false, code, reason };
}

/** For input that has been checked before, where a rejection is a bug. */
export function unwrap<T>(parsed: Parsed<T>): T {
  if (!parsed.ok) throw new Error(parsed.reason);
  return parsed.value;
}

/** A user's text made fit for a reason: short, with control characters and lone surrogates escaped. */
export function quote(text: string): string {
  return JSON.stringify(text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function findUnknownField(fields: object, known: readonly string[]): string | undefined {
  for (const field in fields) if (!known.includes(field)) return field;
  return undefined;
}
