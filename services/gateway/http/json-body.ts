import { accept, refuse, type Answer, type Refusal } from '#contracts';

export type Fields = Record<string, unknown>;

/** No request needs more than a few levels, and code that walks a value may recurse. */
const MAX_DEPTH = 64;
/**
 * The longest action list has just under a million. Only a finish body has room for more, and 16 MiB
 * of `{},` would take JSON.parse seconds and half a gigabyte.
 */
const MAX_VALUES = 1_250_000;

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\,[]{}');

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Reads a body as a JSON object. An empty one is `{}`. */
export function parseFields(bytes: Uint8Array): Answer<Fields> {
  const excess = findExcess(bytes);
  if (excess) return excess;
  let value: unknown;
  try {
    value = JSON.parse(utf8.decode(bytes).trimEnd() || '{}');
  } catch (error) {
    const cause = error instanceof SyntaxError ? error.message : 'it is not UTF-8 text';
    return refuse('invalid_request', `The body is not valid JSON: ${cause}`);
  }
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) {
    return accept(value as Fields);
  }
  return refuse('invalid_request', 'The body must be a JSON object');
}

/** Bounds the work of parsing, in one pass that allocates nothing. */
function findExcess(bytes: Uint8Array): Refusal | undefined {
  let depth = 0;
  let values = 0;
  for (let at = 0; at < bytes.length && values <= MAX_VALUES; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (byte === COMMA) {
      values++;
    } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      values++;
      if (++depth > MAX_DEPTH) {
        return refuse('invalid_request', `The body nests deeper than ${MAX_DEPTH} levels`);
      }
    } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
      depth--;
    }
  }
  if (values <= MAX_VALUES) return undefined;
  return refuse(
    'invalid_log',
    `Too many actions: the body holds over ${MAX_VALUES} JSON values, more than any game allows`,
  );
}
