import type { OutgoingHttpHeaders } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Gauge, Registry } from 'prom-client';
import { STREAM_LIMITS } from '#contracts';
import { Settings } from '#runtime';
import { Refused } from '../http/refused';
import { CustomReply } from '../http/replies';
import { Audience } from './audience';
import { BoardCache, type CachedBoard } from './board-cache';
import type { KeyedQuery } from './boards';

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
  private readonly audiences = new Map<string, Audience>();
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
    for (const audience of this.audiences.values()) audience.close();
  }

  private get openStreams(): number {
    return [...this.audiences.values()].reduce((sum, audience) => sum + audience.size, 0);
  }

  private admit(reply: FastifyReply, keyed: KeyedQuery, board: CachedBoard): void {
    const { maxStreams } = this.settings;
    if (this.closed) throw new Refused('unavailable', 'This gateway is stopping');
    if (this.openStreams >= maxStreams) {
      throw new Refused('unavailable', `This gateway is at its limit of ${maxStreams} streams`);
    }

    const { raw } = reply.headers(STREAM_HEADERS).hijack();
    raw.writeHead(200, reply.getHeaders() as OutgoingHttpHeaders);
    if (raw.destroyed || reply.request.method === 'HEAD') return void raw.end();

    const audience = this.audiences.get(keyed.key) ?? new Audience();
    audience.join(raw, board);
    if (!this.audiences.has(keyed.key)) void this.follow(keyed, audience);
  }

  private async follow(keyed: KeyedQuery, audience: Audience): Promise<void> {
    const { checkMs, eventsPerSecond } = STREAM_LIMITS;
    this.audiences.set(keyed.key, audience);
    while (audience.size > 0 && !this.closed) {
      const pauseMs = Math.max(checkMs, (audience.size / eventsPerSecond) * 1000);
      await sleep(pauseMs, undefined, { ref: false });
      await audience.update(() => this.cache.read(keyed).catch(() => null));
    }
    this.audiences.delete(keyed.key);
  }
}
