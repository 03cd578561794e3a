/** On every public reply, asked for or not, so that a cache in between needs no `Vary`. */
export const CORS_HEADERS = {
  'access-control-allow-origin': '*',
  'access-control-expose-headers':
    'Allow, Content-Disposition, ETag, Location, Preference-Applied, RateLimit, RateLimit-Policy, Retry-After, WWW-Authenticate, X-Request-Id',
};

export const PREFLIGHT_HEADERS = {
  'access-control-allow-methods': 'GET, HEAD, POST, PATCH, DELETE',
  // Browsers do not count Authorization among the headers that * stands for.
  'access-control-allow-headers':
    'Authorization, Content-Encoding, Content-Type, Idempotency-Key, If-None-Match, Prefer, X-API-Key, X-Request-Id, *',
  'access-control-max-age': '86400',
};
