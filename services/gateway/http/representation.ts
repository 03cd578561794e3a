import type { FastifyReply } from 'fastify';

/** With its charset, or Fastify would parse the header to add one. */
export const JSON_TYPE = 'application/json; charset=utf-8';

/** A reply body that is already serialised, with its quoted hash. */
export interface Representation {
  etag: string;
  body: Buffer | string;
}

/** Sends the body, or 304 to a client that has it. */
export function sendTagged(
  reply: FastifyReply,
  { etag, body }: Representation,
  cacheControl: string,
): void {
  reply.header('etag', etag).header('cache-control', cacheControl);
  // The quotes delimit the tag, so this also finds it in a list or behind a proxy's `W/`.
  const held = reply.request.headers['if-none-match'];
  if (held === '*' || held?.includes(etag)) void reply.code(304).send();
  else void reply.type(JSON_TYPE).send(body);
}
