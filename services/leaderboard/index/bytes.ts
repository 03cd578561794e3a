/** Some of a buffer. A load passes ten million of these, and a `subarray` for each would double its time. */
export interface Span {
  bytes: Buffer;
  start: number;
  end: number;
}

/** Below this, a number from 0 takes a byte for each seven bits. Any other number takes nine. */
const SMALL = 2 ** 49;

/** A buffer that grows as it is written. */
export class ByteWriter {
  bytes = Buffer.allocUnsafeSlow(256);
  end = 0;

  /** Sets so many bytes aside, and gives their start. It may replace `bytes`. */
  reserve(length: number): number {
    if (this.end + length > this.bytes.length) {
      const larger = Buffer.allocUnsafeSlow(2 * (this.end + length));
      this.bytes.copy(larger, 0, 0, this.end);
      this.bytes = larger;
    }
    return (this.end += length) - length;
  }

  number(value: number): void {
    let at = this.reserve(9);
    const { bytes } = this;
    if (!Number.isInteger(value) || value < 0 || value >= SMALL) {
      bytes[at] = 0;
      return void bytes.writeDoubleLE(value, at + 1);
    }
    let rest = value + 1;
    for (; rest >= 128; rest = Math.floor(rest / 128)) bytes[at++] = 128 + (rest % 128);
    bytes[at] = rest;
    this.end = at + 1;
  }

  /** Only the bytes, without their length. */
  raw({ bytes, start, end }: Span): void {
    const at = this.reserve(end - start);
    copy(bytes, start, end, this.bytes, at);
  }

  span(span: Span): void {
    this.number(span.end - span.start);
    this.raw(span);
  }

  text(text: string): void {
    const length = Buffer.byteLength(text);
    this.number(length);
    const at = this.reserve(length);
    this.bytes.write(text, at);
  }
}

/** Reads what a `ByteWriter` wrote. */
export class ByteReader {
  constructor(
    readonly bytes: Buffer,
    public at = 0,
  ) {}

  number(): number {
    const { bytes } = this;
    let byte = bytes[this.at++];
    if (byte === 0) return bytes.readDoubleLE((this.at += 8) - 8);
    let value = byte & 127;
    for (let unit = 128; byte >= 128; unit *= 128) {
      byte = bytes[this.at++];
      value += (byte & 127) * unit;
    }
    return value - 1;
  }

  /** Points a span of the same buffer at the next text or span. */
  span(into: Span): void {
    const length = this.number();
    into.start = this.at;
    into.end = this.at += length;
  }

  text(): string {
    const length = this.number();
    return this.bytes.toString('utf8', this.at, (this.at += length));
  }
}

const CHUNK_BYTES = 1024 * 1024;

/** Short strings of bytes, end to end in large buffers, which the garbage collector need not walk. */
export class ByteStore {
  private readonly chunks: Buffer[] = [];
  /** In bytes, over all chunks. */
  private end = 0;

  /** Gives the place of the copy, which is never 0. */
  add({ bytes, start, end }: Span): number {
    if (this.end + end - start >= this.chunks.length * CHUNK_BYTES) {
      this.end = this.chunks.length * CHUNK_BYTES + 1;
      this.chunks.push(Buffer.allocUnsafeSlow(CHUNK_BYTES));
    }
    const place = this.end;
    copy(bytes, start, end, this.chunks[this.chunks.length - 1], place % CHUNK_BYTES);
    this.end += end - start;
    return place;
  }

  readerAt(place: number): ByteReader {
    return new ByteReader(this.chunks[Math.floor(place / CHUNK_BYTES)], place % CHUNK_BYTES);
  }

  has(span: Span, place: number): boolean {
    const { bytes, at } = this.readerAt(place);
    return isAt(span, bytes, at);
  }
}

/** For a few dozen bytes this is quicker than `Buffer.copy`. */
function copy(from: Buffer, start: number, end: number, to: Buffer, at: number): void {
  while (start < end) to[at++] = from[start++];
}

/** False only for ASCII that, in small letters, lacks the text. It spares a search a million strings. */
export function mayHold({ bytes, start, end }: Span, text: string): boolean {
  for (let at = start; at < end; at++) {
    if (bytes[at] > 127) return true;
    let same = 0;
    while (at + same < end && toSmall(bytes[at + same]) === text.charCodeAt(same))
      if (++same === text.length) return true;
  }
  return false;
}

const toSmall = (code: number): number => (code >= 65 && code <= 90 ? code + 32 : code);

export function isAt({ bytes, start, end }: Span, other: Buffer, at: number): boolean {
  while (start < end) if (bytes[start++] !== other[at++]) return false;
  return true;
}
