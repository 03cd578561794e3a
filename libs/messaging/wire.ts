/** A reply: the handler's value, or why there is none. */
export type Envelope<T> = { value: T } | { error: string; bug?: true };

export function encode(value: unknown): Buffer {
  return Buffer.from(JSON.stringify(value));
}

export function decode<T>(bytes: Uint8Array): T {
  return JSON.parse(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString()) as T;
}

/** Begins a reply whose value is bytes. No JSON text begins with it. */
const BYTES = Buffer.of(0);

export function encodeReply(reply: Envelope<unknown>): Buffer {
  const isBytes = 'value' in reply && reply.value instanceof Buffer;
  return isBytes ? Buffer.concat([BYTES, reply.value as Buffer]) : encode(reply);
}

export function decodeReply<T>(bytes: Uint8Array): Envelope<T> {
  return bytes[0] === BYTES[0] ? { value: bytes.subarray(1) as T } : decode(bytes);
}
