import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { createUnzip } from 'node:zlib';
import { COSTS } from '#contracts';
import { quote, Refused } from '../http/refused';
import type { Share } from './share';

/** One body on its way in, inflated if need be. */
export class Upload {
  readonly share: Share;
  /** Known beforehand, unless it is compressed or chunked. */
  readonly length: number | undefined;
  /** Received so far. */
  bytes = 0;
  /** Set once it has all arrived. */
  body: Buffer | undefined;
  private readonly content: Readable;
  private readonly chunks: Buffer[] = [];
  private refusal: unknown;
  private pauseOver = 0;
  private wake = (): void => undefined;

  /** `grew` is told of each piece of a body that has several, and may refuse it by throwing. */
  constructor(
    private readonly message: IncomingMessage,
    private readonly maxBytes: number,
    private readonly grew: (upload: Upload, bytes: number) => void,
  ) {
    this.share = message.request.share;
    const declared = Number(message.headers['content-length']);
    if (declared > maxBytes) throw tooLarge(maxBytes);
    if (message.destroyed) throw brokenOff();
    this.content = isCompressed(message) ? this.inflated() : message;
    this.length = this.content === message && declared >= 0 ? declared : undefined;
    if (this.length === 0) this.body = Buffer.alloc(0);
    message.on('error', () => this.refuse(brokenOff()));
    this.content.pause().on('data', (chunk: Buffer) => this.take(chunk));
    if (this.length === undefined) this.content.on('end', () => this.complete());
  }

  /** Reads until the body is whole, or is known to be over `most` bytes. */
  async receive(most = Infinity): Promise<void> {
    if (!this.body && !this.refusal && (this.length ?? this.bytes) <= most) {
      this.pauseOver = most;
      this.content.resume();
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    if (this.refusal) throw this.refusal;
  }

  /** The rest is read and dropped, since many clients look for the answer only after sending all. */
  refuse(refusal: unknown): void {
    if (this.body || this.refusal) return;
    this.refusal = refusal;
    this.chunks.length = 0;
    const { message, share } = this;
    if (this.content !== message) this.content.removeAllListeners('data').destroy();
    const drop = ({ length }: Buffer): void => {
      share.dropped.charge(length);
      const pauseMs = share.dropped.waitMs();
      if (pauseMs === 0) return;
      message.pause();
      setTimeout(() => message.resume(), pauseMs).unref();
    };
    message.unpipe().removeAllListeners('data').on('data', drop).resume();
    this.wake();
  }

  private inflated(): Readable {
    this.share.work.charge(COSTS.inflateMs);
    let sentBytes = 0;
    // Endless compressed bytes can inflate to nothing.
    this.message.on('data', (chunk: Buffer) => {
      if ((sentBytes += chunk.length) > this.maxBytes) this.refuse(tooLarge(this.maxBytes));
    });
    return this.message.pipe(createUnzip()).on('error', ({ message }) => {
      const reason = `The body is not the gzip or deflate that Content-Encoding says: ${message}`;
      this.refuse(new Refused('invalid_request', reason));
    });
  }

  private take(chunk: Buffer): void {
    this.bytes += chunk.length;
    if (this.bytes > this.maxBytes) return this.refuse(tooLarge(this.maxBytes));
    this.chunks.push(chunk);
    try {
      // Nearly every body comes in one piece.
      if (chunk.length !== this.length) this.grew(this, chunk.length);
    } catch (refusal) {
      return this.refuse(refusal);
    }
    if (this.bytes === this.length) return this.complete();
    if (this.refusal || this.bytes <= this.pauseOver) return;
    this.content.pause();
    this.wake();
  }

  private complete(): void {
    const chunks = this.chunks.splice(0);
    this.body = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
    this.wake();
  }
}

/** Some clients put their charset in this header, which says nothing of compression. */
function isCompressed({ headers }: IncomingMessage): boolean {
  const { 'content-encoding': encoding, 'content-length': length } = headers;
  if (length === '0') return false;
  if (!encoding || !/gzip|deflate|compress|br|zstd/i.test(encoding)) return false;
  if (/^((x-)?gzip|deflate)$/i.test(encoding)) return true;
  const reason = `Content-Encoding ${quote(encoding)} is not supported; send gzip, deflate or none`;
  throw new Refused('invalid_request', reason);
}

function tooLarge(maxBytes: number): Refused {
  const kib = maxBytes / 1024;
  const limit = kib < 1024 ? `${kib} KiB` : `${kib / 1024} MiB`;
  return new Refused('too_large', `The body is over the limit of ${limit} (${maxBytes} bytes)`);
}

function brokenOff(): Refused {
  return new Refused('invalid_request', 'The body was broken off');
}
