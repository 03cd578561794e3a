/** The server's own links, which must hold behind a proxy that serves it under a path. */
import type { FastifyInstance, FastifyRequest } from 'fastify';

declare module 'fastify' {
  interface FastifyInstance {
    /** The setting. */
    publicUrl: string;
  }
}

export function linkFrom(publicUrl: string, server: FastifyInstance): void {
  server.decorate('publicUrl', publicUrl);
  if (!publicUrl) return;
  server.addHook('onSend', (_request, reply, _payload, done) => {
    const location = reply.getHeader('location');
    if (typeof location === 'string') reply.header('location', publicUrl + location);
    done();
  });
}

/** Mends the links of HTML or Markdown that start at the server's root. */
export function withLinks(mediaType: string, text: string, request: FastifyRequest): string {
  if (mediaType === 'text/html') return text.replace(/(?<= (href|src)=")\//g, rootFor(request));
  return text.replaceAll('](/', `](${request.server.publicUrl}/`);
}

/** At any other address than the public one, as through a tunnel, only a relative link is right. */
function rootFor({ server: { publicUrl }, host, url }: FastifyRequest): string {
  if (!publicUrl) return '/';
  const site = new URL(`${publicUrl}/`);
  if (host === site.host) return site.pathname;
  return '../'.repeat(url.split('?')[0].split('/').length - 2) || './';
}
