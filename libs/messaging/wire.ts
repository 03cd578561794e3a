/** A reply: the handler's value, or why there is none. */
export type Envelope<T> = { value: T } | { error: string; bug?: true };

/** The JSON text of a `T`, for a handler that would otherwise parse it only to have it printed. */
export class Printed<T> {
  declare readonly prints: T;

  constructor(readonly json: string) {}
}

export function encodeReply(value: unknown): Buffer {
  return value instanceof Printed ? Buffer.from(`{"value":${value.json}}`) : encode({ value });
}

export function encode(value: unknown): Buffer {
  return Buffer.from(JSON.stringify(value));
}

export function decode<T>(bytes: Uint8Array): T {
  return JSON.parse(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString()) as T;
}
