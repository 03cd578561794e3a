import type { OutgoingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Gauge, Registry } from 'prom-client';
import { STREAM_LIMITS } from '#contracts';
import type { ReceivedDocument } from '#messaging';
import { Settings } from '#runtime';
import { Refused } from '../../http/refused';
import { CustomReply } from '../../http/replies';
import { whenOver } from '../../http/when-over';
import { Audience } from './audience';
import { BoardCache } from './board-cache';
import type { KeyedQuery } from './boards';
import { RoundRobin } from './round-robin';

const STREAM_HEADERS = {
  'content-type': 'text/event-stream; charset=utf-8',
  'cache-control': 'no-cache, no-transform',
  // nginx would otherwise hold events back.
  'x-accel-buffering': 'no',
  connection: 'close',
};

interface Watched {
  keyed: KeyedQuery;
  audience: Audience;
  /** When its last update ended; Infinity during one. */
  updatedAt: number;
}

/** Server-sent events. Each watched board is checked through the cache, however many watch it. */
@Injectable()
export class LiveBoards {
  private readonly watched = new Map<string, Watched>();
  private readonly rotation = new RoundRobin<Watched>();
  private openStreams = 0;
  private ticker: NodeJS.Timeout | undefined;
  private closed = false;

  constructor(
    private readonly settings: Settings,
    private readonly cache: BoardCache,
    metrics: Registry,
  ) {
    const gauge: Gauge = new Gauge({
      name: 'replayboard_open_streams',
      help: 'Live board streams that are open.',
      registers: [metrics],
      collect: () => gauge.set(this.openStreams),
    });
  }

  async stream(keyed: KeyedQuery): Promise<CustomReply> {
    const board = await this.cache.read(keyed);
    return new CustomReply((reply) => this.admit(reply, keyed, board));
  }

  /** Ends every stream. Browsers connect again by themselves. */
  close(): void {
    this.closed = true;
    for (const { audience } of this.watched.values()) audience.close();
  }

  private admit(reply: FastifyReply, keyed: KeyedQuery, board: ReceivedDocument): void {
    const { maxStreams } = this.settings;
    const { share } = reply.request;
    if (this.closed) throw new Refused('unavailable', 'This gateway is stopping');
    if (this.rotation.streamsOf(share) >= share.limits.streams) {
      const reason = `The limit is ${share.limits.streams} open streams for one client`;
      throw new Refused('rate_limited', reason);
    }
    if (this.openStreams >= maxStreams) {
      throw new Refused('unavailable', `This gateway is at its limit of ${maxStreams} streams`);
    }

    const { raw } = reply.headers(STREAM_HEADERS).hijack();
    raw.writeHead(200, reply.getHeaders() as OutgoingHttpHeaders);
    if (raw.destroyed || reply.request.method === 'HEAD') return void raw.end();

    const watched = this.watched.get(keyed.key) ?? {
      keyed,
      audience: new Audience(),
      updatedAt: 0,
    };
    this.watched.set(keyed.key, watched);
    watched.audience.join(raw, board);
    this.rotation.add(share, watched);
    this.openStreams++;
    this.ticker ??= setInterval(() => this.tick(), STREAM_LIMITS.checkMs).unref();
    whenOver(reply, () => {
      watched.audience.leave(raw);
      this.rotation.remove(share, watched);
      if (watched.audience.size === 0) this.watched.delete(keyed.key);
      if (--this.openStreams > 0) return;
      clearInterval(this.ticker);
      this.ticker = undefined;
    });
  }

  private tick(): void {
    const now = performance.now();
    const chosen = this.rotation.next();
    for (const watched of this.watched.values()) {
      const restMs = now - watched.updatedAt;
      if (restMs < (watched.audience.size / STREAM_LIMITS.eventsPerSecond) * 1000) continue;
      if (chosen.has(watched)) void this.update(watched, () => this.look(watched));
      else if (restMs >= STREAM_LIMITS.visitMs) void this.update(watched, async () => null);
    }
  }

  /** The streams of a board that is gone end, and their readers learn why as they connect again. */
  private look({ keyed, audience }: Watched): Promise<ReceivedDocument | null> {
    return this.cache.read(keyed).catch((error: unknown) => {
      if (error instanceof Refused && error.code === 'not_found') audience.close();
      return null;
    });
  }

  private async update(
    watched: Watched,
    look: () => Promise<ReceivedDocument | null>,
  ): Promise<void> {
    watched.updatedAt = Infinity;
    await watched.audience.update(look);
    watched.updatedAt = performance.now();
  }
}
