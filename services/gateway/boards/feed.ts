import type { Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CachedBoard } from './board-cache';

export const HEARTBEAT_MS = 15_000;
/** A reader that has taken nothing for this long is cut off. */
export const STALLED_MS = 60_000;
/** Writes between two turns of the event loop, so that a large audience holds up no request. */
const WRITES_PER_TURN = 200;

const HEARTBEAT = Buffer.from(': heartbeat\n\n');

interface Reader {
  etag: string;
  wroteAt: number;
}

/**
 * The readers of one board's stream. Nothing is queued for a reader whose connection is full: it
 * gets the board as it then stands once it has room, so the server holds little more than one event.
 */
export class Feed {
  private readonly readers = new Map<Writable, Reader>();
  private latest: { etag: string; event: Buffer } | undefined;

  get size(): number {
    return this.readers.size;
  }

  join(stream: Writable, board: CachedBoard, now = performance.now()): void {
    this.readers.set(stream, { etag: board.etag, wroteAt: now });
    stream.once('close', () => this.readers.delete(stream));
    stream.write(this.eventOf(board));
  }

  /** `look` gives null while the board is out of reach; heartbeats go on. */
  async update(look: () => Promise<CachedBoard | null>, now = performance.now()): Promise<void> {
    // Whoever joins during the look may already have a newer board than it will find.
    const audience = [...this.readers];
    const board = await look();
    let writes = 0;
    for (const [stream, reader] of audience) {
      if (stream.destroyed || stream.writableEnded) continue;
      const quietMs = now - reader.wroteAt;
      if (stream.writableNeedDrain) {
        if (quietMs >= STALLED_MS) stream.destroy();
        continue;
      }
      const changed = board !== null && board.etag !== reader.etag;
      if (!changed && quietMs < HEARTBEAT_MS) continue;
      stream.write(changed ? this.eventOf(board) : HEARTBEAT);
      if (changed) reader.etag = board.etag;
      reader.wroteAt = now;
      if (++writes % WRITES_PER_TURN === 0) await nextTurn();
    }
  }

  close(): void {
    for (const stream of this.readers.keys()) {
      if (stream.writableNeedDrain) stream.destroy();
      else stream.end();
    }
  }

  private eventOf({ etag, body }: CachedBoard): Buffer {
    if (this.latest?.etag !== etag) {
      this.latest = { etag, event: Buffer.from(`event: board\ndata: ${body.toString()}\n\n`) };
    }
    return this.latest.event;
  }
}
