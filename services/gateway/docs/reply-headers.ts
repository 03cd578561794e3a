const HEADERS = {
  'X-Request-Id': 'The request’s own, if it sent a short and plain one; otherwise a new one.',
  RateLimit:
    'What is left of the budget of the API key, the signed-in player or else the address, and the seconds until it is full: `"reads";r=5999;t=60`.',
  'RateLimit-Policy': 'The budget and its window in seconds: `"reads";q=6000;w=60`.',
  'Retry-After': 'Seconds to wait before trying again.',
  Location: 'Where to ask how the run stands.',
  ETag: 'A hash of the body. Send it back in `If-None-Match`.',
};

export type ReplyHeader = keyof typeof HEADERS;

export const HEADER_COMPONENTS = Object.fromEntries(
  Object.entries(HEADERS).map(([name, description]) => [
    name,
    { description, schema: { type: 'string' } },
  ]),
);

export function replyHeaders(names: ReplyHeader[]): Record<string, object> {
  return Object.fromEntries(
    [...names, 'X-Request-Id'].map((name) => [name, { $ref: `#/components/headers/${name}` }]),
  );
}
