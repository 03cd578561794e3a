import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { createUnzip } from 'node:zlib';
import { Injectable } from '@nestjs/common';
import { LIMITS } from '#contracts';
import { parseFields, type Fields } from './json-body';
import { orRefuse, quote, Refused } from './refused';
import { UploadBudget, type Sender } from './upload-budget';

/** Reads request bodies, whatever their `Content-Type`, under one budget of memory. */
@Injectable()
export class BodyReader {
  private readonly budget = new UploadBudget();

  /** An ordinary, small body. */
  fields(message: IncomingMessage): Promise<Fields> {
    return this.read(message, LIMITS.otherBodyBytes, (body) => orRefuse(parseFields(body)));
  }

  /** `maxBytes` is of the inflated body, which counts against the budget until `use` is done. */
  async read<T>(
    message: IncomingMessage,
    maxBytes: number,
    use: (body: Buffer) => T | Promise<T>,
  ): Promise<T> {
    if (Number(message.headers['content-length']) > maxBytes) throw tooLarge(maxBytes);
    const arrival = new Arrival(message, maxBytes, this.budget);
    try {
      return await use(await arrival.whole());
    } finally {
      this.budget.release(arrival);
    }
  }
}

/** One body on its way in. */
class Arrival implements Sender {
  /** The message itself, or what it inflates to. */
  private readonly content: Readable;
  private chunks: Buffer[] = [];
  private bytes = 0;
  private reject: ((refusal: Refused) => void) | undefined;

  constructor(
    private readonly message: IncomingMessage,
    private readonly maxBytes: number,
    private readonly budget: UploadBudget,
  ) {
    this.content = isCompressed(message) ? this.inflated() : message;
  }

  whole(): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      this.reject = reject;
      const brokenOff = (): void =>
        this.refuse(new Refused('invalid_request', 'The body was broken off'));
      if (this.message.destroyed) return brokenOff();
      this.message.on('error', brokenOff);
      this.content.on('data', (chunk: Buffer) => this.take(chunk));
      this.content.on('end', () => {
        const chunks = this.chunks.splice(0);
        this.budget.completed(this);
        resolve(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks));
      });
    });
  }

  pause(): void {
    this.content.pause();
  }

  resume(): void {
    this.content.resume();
  }

  evict(): void {
    this.refuse(new Refused('unavailable', 'Too many large bodies are arriving at once'));
  }

  private inflated(): Readable {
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
    this.budget.received(this, chunk.length);
  }

  /** The rest is read and dropped, since many clients look for the answer only after sending all. */
  private refuse(refusal: Refused): void {
    this.chunks = [];
    if (this.content !== this.message) this.content.removeAllListeners('data').destroy();
    this.message.unpipe().removeAllListeners('data').resume();
    this.reject?.(refusal);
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
