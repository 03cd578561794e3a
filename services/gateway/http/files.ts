import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { NotFoundException } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { PACKAGE_ROOT } from '#runtime';
import { withLinks } from './links';
import { sendProblem } from './problem';
import type { Refused } from './refused';
import { CustomReply, etagOf, holds } from './replies';

export const WEB_FOLDER = join(PACKAGE_ROOT, 'dist', 'web');

/** The games that can be played here, each at `/<slug>`. */
export const GAME_PAGES = ['surge', 'tidehook'];

/** For all that a browser shows or runs. Nothing is inline and nothing comes from another host. */
const PAGE_HEADERS = {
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

export function staticFile(folder: string, path: string): CustomReply {
  if (!PLAIN_PATH.test(path)) throw new NotFoundException();
  return new CustomReply((reply) => reply.headers(PAGE_HEADERS).sendFile(path, folder));
}

/** `framed` are the other origins that it may show in a frame. */
export async function page(name: string, framed: string[] = []): Promise<CustomReply> {
  return text('text/html', await readFile(join(WEB_FOLDER, `${name}.html`), 'utf8'), framed);
}

export function text(mediaType: string, written: string, framed: string[] = []): CustomReply {
  const policy = `${PAGE_HEADERS['content-security-policy']}; frame-src 'self' ${framed.join(' ')}`;
  return new CustomReply((reply) => {
    const body = withLinks(mediaType, written, reply.request);
    const etag = etagOf(body);
    reply.headers(PAGE_HEADERS).header('etag', etag);
    if (framed.length > 0) reply.header('content-security-policy', policy);
    const isHeld = reply.statusCode === 200 && holds(reply.request.headers['if-none-match'], etag);
    return isHeld ? reply.code(304).send() : reply.type(`${mediaType}; charset=utf-8`).send(body);
  });
}

/** A browser that has followed a bad link gets a page, and any other caller the problem. */
export function sendLost(reply: FastifyReply, refusal: Refused): void {
  const { url, headers } = reply.request;
  const wantsPage = !/^\/+api(\/|\?|$)/.test(url) && headers.accept?.includes('text/html');
  if (!wantsPage) return sendProblem(reply, refusal);
  page('not-found').then(
    (found) => found.writeTo(reply.code(404)),
    () => sendProblem(reply, refusal),
  );
}
