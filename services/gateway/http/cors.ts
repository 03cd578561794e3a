/** On every public reply, asked for or not, so that a cache in between needs no `Vary`. */
export const CORS_HEADERS = {
  'access-control-allow-origin': '*',
  'access-control-expose-headers':
    'ETag, Location, Preference-Applied, RateLimit, RateLimit-Policy, Retry-After, X-Request-Id',
};

export const PREFLIGHT_HEADERS = {
  'access-control-allow-methods': 'GET, HEAD, POST',
  'access-control-allow-headers': 'Content-Type, If-None-Match, Prefer, X-API-Key, X-Request-Id, *',
  'access-control-max-age': '86400',
};
