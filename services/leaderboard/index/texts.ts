import { ByteStore, ByteWriter, type Span } from './bytes';
import { withRoom } from './columns';

/** Short texts by number. As strings they would take several times the memory. */
export class Texts {
  private readonly store = new ByteStore();
  private readonly writer = new ByteWriter();
  private places = new Uint32Array(64);

  get(index: number): string | undefined {
    return this.places[index] ? this.store.readerAt(this.places[index]).text() : undefined;
  }

  bytesOf(index: number): Span | undefined {
    if (!this.places[index]) return undefined;
    const reader = this.store.readerAt(this.places[index]);
    const length = reader.number();
    return { bytes: reader.bytes, start: reader.at, end: reader.at + length };
  }

  /** A text that is replaced leaves its old bytes unused until the next load. */
  set(index: number, text: string): void {
    if (this.get(index) === text) return;
    const { writer } = this;
    writer.end = 0;
    writer.text(text);
    this.places = withRoom(this.places, index + 1);
    this.places[index] = this.store.add({ bytes: writer.bytes, start: 0, end: writer.end });
  }

  delete(index: number): void {
    if (this.places[index]) this.places[index] = 0;
  }
}
