import type { IncomingMessage } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { LIMITS } from '#contracts';
import { parseFields, type Fields } from './json-body';
import { quote, Refused, unwrap } from './refused';
import { UploadBudget, type Sender } from './upload-budget';

/** Reads request bodies, whatever their `Content-Type`, under one budget of memory. */
@Injectable()
export class BodyReader {
  private readonly budget = new UploadBudget();

  /** An ordinary, small body. */
  fields(request: FastifyRequest): Promise<Fields> {
    return this.read(request, LIMITS.otherBodyBytes, (body) => unwrap(parseFields(body)));
  }

  /** The body counts against the budget until `use` is done with it. */
  async read<T>(
    { raw }: FastifyRequest,
    maxBytes: number,
    use: (body: Buffer) => T | Promise<T>,
  ): Promise<T> {
    const { 'content-length': length, 'content-encoding': encoding } = raw.headers;
    if (Number(length) > maxBytes) throw tooLarge(maxBytes);
    if (encoding && /gzip|deflate|compress|br|zstd/i.test(encoding)) {
      throw new Refused('invalid_request', `Content-Encoding ${quote(encoding)} is not supported`);
    }
    const arrival = new Arrival(raw, maxBytes, this.budget);
    try {
      return await use(await arrival.whole());
    } finally {
      this.budget.release(arrival);
    }
  }
}

/** One body on its way in. */
class Arrival implements Sender {
  private chunks: Buffer[] = [];
  private bytes = 0;
  private reject: ((refusal: Refused) => void) | undefined;

  constructor(
    private readonly message: IncomingMessage,
    private readonly maxBytes: number,
    private readonly budget: UploadBudget,
  ) {}

  whole(): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      this.reject = reject;
      const brokenOff = (): void =>
        this.refuse(new Refused('invalid_request', 'The body was broken off'));
      if (this.message.destroyed) return brokenOff();
      this.message.on('data', (chunk: Buffer) => this.take(chunk));
      this.message.on('error', brokenOff);
      this.message.on('end', () => {
        const chunks = this.chunks.splice(0);
        this.budget.completed(this);
        resolve(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks));
      });
    });
  }

  pause(): void {
    this.message.pause();
  }

  resume(): void {
    this.message.resume();
  }

  evict(): void {
    this.refuse(new Refused('unavailable', 'Too many large bodies are arriving at once'));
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
    this.message.removeAllListeners('data').resume();
    this.reject?.(refusal);
  }
}

function tooLarge(maxBytes: number): Refused {
  const kib = maxBytes / 1024;
  const limit = kib < 1024 ? `${kib} KiB` : `${kib / 1024} MiB`;
  return new Refused('too_large', `The body is over the limit of ${limit} (${maxBytes} bytes)`);
}
