import { NotFoundException } from '@nestjs/common';
import type { FastifyReply } from 'fastify';

/** For all that a browser shows or runs. Nothing is inline and nothing comes from another host. */
export const PAGE_HEADERS = {
  'content-security-policy': [
    "default-src 'self'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-frame-options': 'DENY',
  // File names stay the same from one release to the next.
  'cache-control': 'no-cache',
};

/** Names of letters, digits, `_`, `-` and inner dots: no way up, and no hidden file. */
const PLAIN_PATH = /^(?:[\w-][\w.-]{0,99}\/){0,8}[\w-][\w.-]{0,99}$/;

export function sendFile(reply: FastifyReply, folder: string, path: string): void {
  if (!PLAIN_PATH.test(path)) throw new NotFoundException();
  void reply.headers(PAGE_HEADERS).sendFile(path, folder);
}
