import { withRoom } from './columns';

/** What a board shows of a run, beside its rank and score. */
export interface Listing {
  runId: string;
  name: string;
  /** Of the submission, in milliseconds since 1970. */
  at: number;
  /** The rest of the row, as the JSON text of an object that is not empty. */
  details: string;
}

const CHUNK_BYTES = 1024 * 1024;

/** A record is the id, the time, the length of the text, and then the text. */
const [AT, LENGTH, TEXT] = [16, 24, 28];

/**
 * Every run's listing, packed into large buffers at about 120 bytes each. Fetching rows from
 * Postgres costs more than all the rest of a read, and more still once they outgrow its cache.
 */
export class Listings {
  private readonly chunks: Buffer[] = [];
  private end = 0;
  /** By slot: the chunk's index times `CHUNK_BYTES`, plus the offset in it. */
  private places = new Float64Array(64);

  /** A listing that is set again leaves its old record unused until the next load. */
  set(slot: number, listing: Listing): void {
    const text = textOf(listing);
    if (this.end + TEXT + 3 * text.length > this.chunks.length * CHUNK_BYTES) {
      this.end = this.chunks.length * CHUNK_BYTES;
      this.chunks.push(Buffer.allocUnsafeSlow(CHUNK_BYTES));
    }
    const chunk = this.chunks[this.chunks.length - 1];
    const start = this.end % CHUNK_BYTES;
    const length = chunk.write(text, start + TEXT);
    chunk.write(hexOf(listing.runId), start, 'hex');
    chunk.writeDoubleLE(listing.at, start + AT);
    chunk.writeUInt32LE(length, start + LENGTH);

    this.places = withRoom(this.places, slot + 1);
    this.places[slot] = this.end;
    this.end += TEXT + length;
  }

  update(slot: number, listing: Listing): void {
    if (!this.print(slot, 0, 0).endsWith(textOf(listing))) this.set(slot, listing);
  }

  /** The JSON text of a `Row`. */
  print(slot: number, rank: number, score: number): string {
    const chunk = this.chunks[Math.floor(this.places[slot] / CHUNK_BYTES)];
    const start = this.places[slot] % CHUNK_BYTES;
    const hex = chunk.toString('hex', start, start + AT);
    const id = `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
    const at = new Date(chunk.readDoubleLE(start + AT)).toISOString();
    const text = chunk.toString(
      'utf8',
      start + TEXT,
      start + TEXT + chunk.readUInt32LE(start + LENGTH),
    );
    return `{"id":"${id}","rank":${rank},"score":${score},"createdAt":"${at}",${text}`;
  }
}

function textOf({ name, details }: Listing): string {
  return `"name":${JSON.stringify(name)},${details.slice(1)}`;
}

function hexOf(uuid: string): string {
  return (
    uuid.slice(0, 8) + uuid.slice(9, 13) + uuid.slice(14, 18) + uuid.slice(19, 23) + uuid.slice(24)
  );
}
