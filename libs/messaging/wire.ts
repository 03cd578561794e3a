/** A reply: the handler's value, or why there is none. */
export type Envelope<T> = { value: T } | { error: string; bug?: true };

export function encode(value: unknown): Buffer {
  return Buffer.from(JSON.stringify(value));
}

export function decode<T>(bytes: Uint8Array): T {
  return JSON.parse(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString()) as T;
}
