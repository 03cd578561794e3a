import type { OutgoingHttpHeaders } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Gauge } from 'prom-client';
import { Host } from '#runtime';
import { Refused } from '../http/refused';
import { BoardCache } from './board-cache';
import type { KeyedQuery } from './board-query';
import { Feed } from './feed';

const CHECK_EVERY_MS = 200;
/** A larger audience is updated less often, so that a busy board costs it a bounded share of a core. */
const EVENTS_PER_SECOND = 5000;

const STREAM_HEADERS = {
  'content-type': 'text/event-stream; charset=utf-8',
  'cache-control': 'no-cache, no-transform',
  // nginx would otherwise hold events back.
  'x-accel-buffering': 'no',
  connection: 'close',
};

/** Server-sent events. Each watched board is checked through the cache, however many watch it. */
@Injectable()
export class LiveBoards {
  private readonly feeds = new Map<string, Feed>();
  private closed = false;

  constructor(
    private readonly host: Host,
    private readonly boards: BoardCache,
  ) {
    const gauge: Gauge = new Gauge({
      name: 'replayboard_open_streams',
      help: 'Live board streams that are open.',
      registers: [host.metrics],
      collect: () => gauge.set(this.openStreams),
    });
  }

  async subscribe(keyed: KeyedQuery, reply: FastifyReply): Promise<void> {
    const board = await this.boards.read(keyed);
    const { maxStreams } = this.host.settings;
    if (this.closed) throw new Refused('unavailable', 'This gateway is stopping');
    if (this.openStreams >= maxStreams) {
      throw new Refused('unavailable', `This gateway is at its limit of ${maxStreams} streams`);
    }

    const { raw } = reply.headers(STREAM_HEADERS).hijack();
    raw.writeHead(200, reply.getHeaders() as OutgoingHttpHeaders);
    if (raw.destroyed || reply.request.method === 'HEAD') return void raw.end();

    const feed = this.feeds.get(keyed.key) ?? new Feed();
    feed.join(raw, board);
    if (!this.feeds.has(keyed.key)) void this.follow(keyed, feed);
  }

  /** Ends every stream. Browsers connect again by themselves. */
  close(): void {
    this.closed = true;
    for (const feed of this.feeds.values()) feed.close();
  }

  private get openStreams(): number {
    return [...this.feeds.values()].reduce((sum, feed) => sum + feed.size, 0);
  }

  private async follow(keyed: KeyedQuery, feed: Feed): Promise<void> {
    this.feeds.set(keyed.key, feed);
    while (feed.size > 0 && !this.closed) {
      const pauseMs = Math.max(CHECK_EVERY_MS, (feed.size / EVENTS_PER_SECOND) * 1000);
      await sleep(pauseMs, undefined, { ref: false });
      await feed.update(() => this.boards.read(keyed).catch(() => null));
    }
    this.feeds.delete(keyed.key);
  }
}
