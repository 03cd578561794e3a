import { withRoom } from './columns';

const CHUNK_BYTES = 1024 * 1024;
/** Records start at multiples of this, so that a 32-bit place reaches 16 GB. */
const ALIGNMENT = 4;
/** Each record starts with its text's length. */
const LENGTH_BYTES = 2;

/**
 * Short texts by number, packed into large buffers. As strings they would take several times the
 * memory, all of it for the garbage collector to walk.
 */
export class PackedTexts {
  private readonly chunks: Buffer[] = [];
  /** In bytes, over all chunks. Place 0 is left unused, to stand for no text. */
  private end = 0;
  private places = new Uint32Array(64);

  get(index: number): string | undefined {
    if (!this.places[index]) return undefined;
    const place = this.places[index] * ALIGNMENT;
    const chunk = this.chunks[Math.floor(place / CHUNK_BYTES)];
    const start = (place % CHUNK_BYTES) + LENGTH_BYTES;
    return chunk.toString('utf8', start, start + chunk.readUInt16LE(start - LENGTH_BYTES));
  }

  /** A text that is replaced leaves its old record unused until the next load. */
  set(index: number, text: string): void {
    if (this.get(index) === text) return;
    if (this.end + LENGTH_BYTES + 3 * text.length >= this.chunks.length * CHUNK_BYTES) {
      this.end = this.chunks.length * CHUNK_BYTES + ALIGNMENT;
      this.chunks.push(Buffer.allocUnsafeSlow(CHUNK_BYTES));
    }
    const chunk = this.chunks[this.chunks.length - 1];
    const start = this.end % CHUNK_BYTES;
    const length = chunk.write(text, start + LENGTH_BYTES);
    chunk.writeUInt16LE(length, start);

    this.places = withRoom(this.places, index + 1);
    this.places[index] = this.end / ALIGNMENT;
    this.end += Math.ceil((LENGTH_BYTES + length) / ALIGNMENT) * ALIGNMENT;
  }

  delete(index: number): void {
    if (this.places[index]) this.places[index] = 0;
  }
}
