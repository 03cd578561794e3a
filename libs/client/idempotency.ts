import type { CallOptions } from './retries';

export interface ActOptions extends CallOptions {
  /**
   * The same act with the same key happens once, however often it is sent. Each call makes its own
   * key and keeps it through its retries; give one to repeat a call whose outcome is unknown.
   */
  idempotencyKey?: string;
}

export function newIdempotencyKey(): string {
  // A page that is served without TLS has no `crypto.randomUUID`.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export function keyHeader(key = newIdempotencyKey()): Record<string, string> {
  return { 'idempotency-key': key };
}
