/** What a controller returns when the reply is more than an object to be sent as JSON. */
import { hash } from 'node:crypto';
import { pipeline, Readable } from 'node:stream';
import { promisify } from 'node:util';
import { constants, createGzip, gzip } from 'node:zlib';
import type { FastifyReply } from 'fastify';
import type { Log } from '#runtime';

/** With its charset, or Fastify would parse the header to add one. */
export const JSON_TYPE = 'application/json; charset=utf-8';

export const NDJSON = 'application/x-ndjson';

/** For an `Endpoint` whose reply has an ETag. */
export const NOT_MODIFIED = { description: 'The copy named in `If-None-Match` is still right.' };

export class CustomReply {
  constructor(readonly writeTo: (reply: FastifyReply) => unknown) {}
}

/** A JSON body that is already serialised, with its quoted hash. */
export interface TaggedBody {
  etag: string;
  body: Buffer | string;
  /** Made for the first reader who takes gzip, and kept for the others. */
  zipped?: Buffer;
}

/** JSON that is ready to be sent any number of times, to clients that take gzip and those that do not. */
export interface Compressed {
  etag: string;
  plain: Buffer;
  zipped: Buffer;
}

/** Weak, because plain and compressed bytes share it. */
export function etagOf(body: Buffer | string): string {
  return `W/"${hash('sha1', body, 'base64url')}"`;
}

export async function compress(value: object): Promise<Compressed> {
  const plain = Buffer.from(JSON.stringify(value));
  // A copy, since zlib's result holds on to a whole working buffer.
  return { etag: etagOf(plain), plain, zipped: Buffer.from(await promisify(gzip)(plain)) };
}

export function compressed({ etag, plain, zipped }: Compressed, cacheControl: string): CustomReply {
  return new CustomReply((reply) => {
    reply.header('vary', 'Accept-Encoding');
    if (answeredNotModified(reply, etag, cacheControl)) return;
    reply.type(JSON_TYPE);
    if (!takesGzip(reply.request.headers['accept-encoding'])) return reply.send(plain);
    return reply.header('content-encoding', 'gzip').send(zipped);
  });
}

/** JSON with an ETag, by default of all of it. It is serialised once, however often it is sent. */
export function tagged(value: object, { of = value, cacheControl = 'no-cache' } = {}): CustomReply {
  const json = Buffer.from(JSON.stringify(value));
  const etag = etagOf(of === value ? json : JSON.stringify(of));
  return new CustomReply(
    (reply) => answeredNotModified(reply, etag, cacheControl) || reply.type(JSON_TYPE).send(json),
  );
}

export interface Download {
  mediaType: string;
  /** With one, a browser saves it. */
  fileName?: string;
  pieces: AsyncGenerator<string>;
  /** For those who take gzip. */
  compress?: boolean;
}

/**
 * The first piece is fetched before the headers go, while a failure can still be a problem
 * document. A later failure breaks the connection, so that a cut file never looks whole.
 */
export async function download(file: Download, log: Log): Promise<CustomReply> {
  const first = await file.pieces.next();
  return new CustomReply((reply) => {
    const { id: requestId, method, headers } = reply.request;
    async function* all(): AsyncGenerator<string> {
      try {
        if (first.done || method === 'HEAD') return;
        yield first.value;
        yield* file.pieces;
      } finally {
        await file.pieces.return(undefined);
      }
    }
    const body = Readable.from(all(), { objectMode: false }).on('error', (err) =>
      log.warn({ requestId, err }, 'an export was broken off'),
    );
    if (file.fileName)
      reply.header('content-disposition', `attachment; filename="${file.fileName}"`);
    reply.type(`${file.mediaType}; charset=utf-8`);
    if (!file.compress || !takesGzip(headers['accept-encoding'])) return reply.send(body);
    const zipping = createGzip({ level: constants.Z_BEST_SPEED, flush: constants.Z_SYNC_FLUSH });
    return reply.header('content-encoding', 'gzip').send(pipeline(body, zipping, () => undefined));
  });
}

export function answeredNotModified(
  reply: FastifyReply,
  etag: string,
  cacheControl: string,
): boolean {
  reply.header('etag', etag).header('cache-control', cacheControl);
  if (!holds(reply.request.headers['if-none-match'], etag)) return false;
  void reply.code(304).send();
  return true;
}

/** The quotes delimit the tag, so this also finds it in a list, and with or without `W/`. */
export function holds(ifNoneMatch: string | undefined, etag: string): boolean {
  if (ifNoneMatch === undefined) return false;
  return ifNoneMatch === '*' || ifNoneMatch.includes(etag.slice(etag.indexOf('"')));
}

export function takesGzip(acceptEncoding = ''): boolean {
  return /(^|,)\s*gzip\s*(?!\s*;\s*q=0(\.0*)?\s*(,|$))($|[,;])/i.test(acceptEncoding);
}
